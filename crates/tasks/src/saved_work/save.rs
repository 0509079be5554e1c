//! Saves the changed files of a checkout.

use std::time::Duration;

use wtk_artifacts::{Files, own_text};
use wtk_model::limits::{SAVE_BYTES, SAVED_FILE_BYTES};
use wtk_model::saved_work::{Holds, Save, SavedFile};
use wtk_model::{Change, Checkout, RepoPath, TaskId, words};
use wtk_store::{Lock, Store, is_save_of};

use super::disk::{Found, Spot};
use crate::{Project, ProjectView, Result};

const LOCK_PATIENCE: Duration = Duration::from_secs(2);
/// The most files that a notice names.
const NAMED: usize = 12;

/// A save, and the files that it lacks, each with why.
#[derive(Debug)]
pub struct SavedWork {
    save: Save,
    skipped: Vec<String>,
}

impl SavedWork {
    /// The files that go to a remote. A successor gets each block through Git, with the offer in it.
    pub fn portable_files(&self) -> impl Iterator<Item = &SavedFile> {
        self.save.files.iter().filter(|file| !file.has_block)
    }

    /// The changed paths that it lacks.
    pub fn left_out(&self) -> &[RepoPath] {
        &self.save.left_out
    }

    /// The sentence that names the files that were not `what`.
    pub fn notice(&self, what: &str) -> Option<String> {
        let skipped = Some(words::some_of(&self.skipped, NAMED)).filter(|list| !list.is_empty())?;
        Some(format!("Not {what}: {skipped}."))
    }
}

impl ProjectView<'_> {
    /// Saves the uncommitted work for `task`. It gives nothing outside Git, or where there is none.
    pub fn save_work(&self, task: Option<&TaskId>) -> Result<Option<SavedWork>> {
        let (project, Some(now)) = (self.project, self.git.checkout()?) else { return Ok(None) };
        let mut changes = now.content.changes.clone();
        for path in &now.planning {
            changes.extend(self.change_of_plan(path)?);
        }
        if changes.is_empty() {
            return Ok(None);
        }
        project.mirror_saved_work(LOCK_PATIENCE);
        let (store, lock) = match project.mirror.as_ref().map(|it| (it, it.lock(LOCK_PATIENCE))) {
            Some((mirror, Ok(lock))) => (mirror, lock),
            // A checkout with nothing of ours gets no folder for this.
            Some((_, Err(error))) if !project.store.exists() => return Err(error.into()),
            _ => (&project.store, project.store.lock(LOCK_PATIENCE)?),
        };

        let mut saver = Saver { project, now, shelf: store, lock: &lock, room: SAVE_BYTES };
        let (mut files, mut skipped, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
        for change in changes {
            let path = change.path.clone();
            match saver.file(change)? {
                Ok(file) => files.push(file),
                Err(why) => {
                    skipped.push(format!("{} ({why})", path.seen_from(&project.prefix)));
                    left_out.push(path);
                }
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));

        let save = Save {
            checkout: now.place.id,
            branch: now.branch.clone(),
            fingerprint: now.content.fingerprint.clone(),
            project: project.prefix.clone(),
            task: task.cloned(),
            files,
            left_out,
        };
        if project.saves(|name| is_save_of(name, now.place.id)).next().as_ref() != Some(&save) {
            lock.add_save(&save)?;
            lock.prune_saves(|save| project.is_for_unfinished_task(save));
        }
        Ok(Some(SavedWork { save, skipped }))
    }

    /// Nothing for a file in which only blocks have changed. They change at every write, and `restore`
    /// brings them back.
    fn change_of_plan(&self, path: &RepoPath) -> Result<Option<Change>> {
        let base = self.git.repo.as_ref().map(|repo| repo.committed(path)).transpose()?.flatten();
        if base.is_some() && self.differs_in_blocks_alone(path) {
            return Ok(None);
        }
        Ok(Some(Change { path: path.clone(), base, work: None }))
    }

    /// Whether the planning file at `path` has the text that HEAD has, our blocks aside.
    pub(super) fn differs_in_blocks_alone(&self, path: &RepoPath) -> bool {
        let path = path.seen_from(&self.project.prefix);
        let own = |files: &dyn Files| Some(own_text(files.text(&path).ok()??.as_str()));
        let Ok(Some(head)) = self.git.head() else { return false };
        own(self.project).is_some_and(|now| Some(now) == own(&self.git.files_at(head)))
    }
}

fn has_block(bytes: &[u8]) -> bool {
    !wtk_render::block::headers_in(&String::from_utf8_lossy(bytes)).is_empty()
}

struct Saver<'a> {
    project: &'a Project,
    now: &'a Checkout,
    shelf: &'a Store,
    lock: &'a Lock<'a>,
    /// The bytes that may still be saved.
    room: u64,
}

impl Saver<'_> {
    /// Puts the content of one path on the shelf, or says why not.
    fn file(&mut self, Change { path, base, work }: Change) -> Result<Result<SavedFile, String>> {
        let Some(spot) = Spot::new(self.project.root(), &path) else {
            return Ok(Err("it is private state".into()));
        };
        let (holds, bytes) = match spot.read() {
            Ok(Found::Plain(holds, bytes)) => (holds, bytes),
            Ok(Found::Folder) if work.is_some() => {
                return Ok(Err("it is a repository of its own".into()));
            }
            Ok(Found::Folder | Found::Barred) => (Holds::Nothing, Vec::new()),
            Ok(Found::TooLarge) => {
                return Ok(Err(format!("it is over {} MiB", SAVED_FILE_BYTES >> 20)));
            }
            Err(error) => return Ok(Err(error.kind().to_string())),
        };
        let Some(room) = self.room.checked_sub(bytes.len() as u64) else {
            return Ok(Err(format!("one save holds at most {} MiB", SAVE_BYTES >> 20)));
        };
        if let Some(id) = holds.content().filter(|id| !self.shelf.has_content(id)) {
            if let Some(credential) = wtk_secrets::find(&String::from_utf8_lossy(&bytes)) {
                return Ok(Err(format!("it holds what looks like {}", credential.kind)));
            }
            self.lock.add_content(id, &bytes)?;
        }

        self.room = room;
        let is_plan = self.now.planning.binary_search(&path).is_ok();
        let has_block = is_plan && has_block(&bytes);
        let staged = self.now.staged.get(&path).cloned();
        Ok(Ok(SavedFile { path, holds, base, staged, work, has_block }))
    }
}

impl Project {
    /// A task of which nothing is known counts as unfinished.
    fn is_for_unfinished_task(&self, save: &Save) -> bool {
        let Some(task) = &save.task else { return false };
        let roots = [self.root()].into_iter().chain(self.other_worktrees());
        let mut projects = roots.filter_map(|root| self.neighbour(&root.join(&save.project)).ok());
        let project = projects.find(|project| project.checkout_id == Some(save.checkout));
        let last = project.as_ref().unwrap_or(self).last_revision(task);
        !last.and_then(|it| it.kept).is_some_and(|kept| kept.outline.is_done)
    }
}
