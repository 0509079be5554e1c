//! Puts saved work back in the working tree. The index, the stash and the branches stay as they are.

use std::collections::{HashMap, HashSet};
use std::{fmt, io};

use schemars::JsonSchema;
use serde::Serialize;
use wtk_git::Repository;
use wtk_model::saved_work::{ContentId, Holds, Save, SavedFile};
use wtk_model::{Blob, Checkout, ErrorCode, GitBaseline, RepoPath, words};
use wtk_reconcile::saved_work::{Fate, PathNow, fate};

use super::Parcel;
use super::disk::{Found, Spot};
use crate::{Error, LoadedTask, ProjectView, Result};

/// Where the work is to come from.
#[derive(Clone, Copy, Debug)]
pub enum WorkSource<'a> {
    /// The latest save, and those with work that the task's record misses.
    Latest,
    /// The save of the code that one checkpoint saw.
    Checkpoint(&'a GitBaseline),
    /// The save with this number, counted from the latest as 1.
    Numbered(usize),
    /// What an offer sent to this remote.
    Remote(&'a str),
}

/// What became of each saved file.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct RestoredWork {
    /// The paths that were brought back; on a dry run, those that would be.
    pub restored: Vec<String>,
    /// The paths that were left alone, because they have other edits.
    pub kept: Vec<String>,
    /// The paths whose work is gone, and of which there is no saved copy.
    pub unsaved: Vec<String>,
    /// The other saves with work that is gone, newest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<EarlierSave>,
}

/// A save that `restore --work --save N` brings back.
#[derive(Debug, Serialize, JsonSchema)]
pub struct EarlierSave {
    /// Its number, counted from the latest as 1.
    pub save: usize,
    /// The branch that it was made on.
    pub branch: Option<String>,
    /// The paths that it would bring back, and no later save has.
    pub paths: Vec<String>,
}

impl fmt::Display for EarlierSave {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let branch = self.branch.as_deref().unwrap_or("a detached HEAD");
        write!(
            f,
            "`--save {}`, made on {branch}, has {}",
            self.save,
            words::some_of(&self.paths, 6)
        )
    }
}

/// How many saves are looked through for work that is gone.
const EARLIER_SAVES: usize = 20;

impl ProjectView<'_> {
    /// Brings back the saved work of `task`, whose claims must have been examined.
    pub fn restore_work(
        &self,
        task: Option<&LoadedTask>,
        source: WorkSource<'_>,
        is_dry_run: bool,
    ) -> Result<RestoredWork> {
        let project = self.project;
        let (Some(repo), Some(now)) = (&self.git.repo, self.git.checkout()?) else {
            let help = "work is saved only in a Git checkout";
            return Err(Error::new(ErrorCode::NoGit, "--work needs a Git repository", help));
        };
        let mut sent = HashMap::new();
        let whole = |save: Save| (save.files, save.left_out);
        let found = match (source, task) {
            (WorkSource::Latest, _) => project.work_to_restore(task, now),
            (WorkSource::Checkpoint(seen), _) => project.work_of(seen).map(whole),
            (WorkSource::Numbered(number), _) => {
                project.saves_within_reach(now).nth(number.saturating_sub(1)).map(whole)
            }
            (WorkSource::Remote(_), None) => None,
            (WorkSource::Remote(remote), Some(task)) => {
                let Parcel { files, contents } = Parcel::fetch(self, repo, remote, task)?;
                sent = contents;
                Some((files, Vec::new()))
            }
        };
        let Some((mut files, left_out)) = found else {
            let help = match words::some_of(self.earlier_saves(repo, now, &[])?, 3) {
                none if none.is_empty() => {
                    "changed files are saved by each checkpoint, and before each compaction".into()
                }
                saves => format!("there are other saves: {saves}"),
            };
            return Err(Error::new(ErrorCode::NoSavedWork, "no work is saved for this here", help));
        };
        // What is removed may stand in the place of what comes back.
        files.sort_by_key(|file| file.holds != Holds::Nothing);
        let content = |id: &ContentId| sent.get(id).cloned().or_else(|| project.saved_content(id));
        let mut restorer = Restorer { view: self, repo, now, is_dry_run, removed: HashSet::new() };
        let mut outcome = RestoredWork::default();
        if matches!(source, WorkSource::Latest) {
            outcome.earlier = self.earlier_saves(repo, now, &files)?;
        }
        for file in &files {
            let list = match restorer.put_back(file, content)? {
                Some(Fate::InPlace) => continue,
                Some(Fate::Restore) => &mut outcome.restored,
                Some(Fate::Keep) => &mut outcome.kept,
                None => &mut outcome.unsaved,
            };
            list.push(file.path.seen_from(&project.prefix));
        }

        let saved: HashSet<_> = files.iter().map(|file| &file.path).collect();
        let missed = task.iter().flat_map(|task| &task.observed.gone).flat_map(|gone| &gone.paths);
        let is_gone =
            |path: &&RepoPath| now.content.changes.iter().all(|change| change.path != **path);
        let unsaved = missed
            .map(|it| &it.path)
            .chain(left_out.iter().filter(is_gone))
            .filter(|path| !saved.contains(path));
        outcome.unsaved.extend(unsaved.map(|path| path.seen_from(&project.prefix)));
        for list in [&mut outcome.restored, &mut outcome.kept, &mut outcome.unsaved] {
            list.sort();
            list.dedup();
        }
        Ok(outcome)
    }

    /// The saves with work that is gone from the checkout, and that is not among `files`.
    fn earlier_saves(
        &self,
        repo: &Repository,
        now: &Checkout,
        files: &[SavedFile],
    ) -> Result<Vec<EarlierSave>> {
        let project = self.project;
        let mut seen: HashSet<RepoPath> = files.iter().map(|file| file.path.clone()).collect();
        let mut restorer =
            Restorer { view: self, repo, now, is_dry_run: true, removed: HashSet::new() };
        let mut earlier = Vec::new();
        for (number, save) in (1..).zip(project.saves_within_reach(now).take(EARLIER_SAVES)) {
            let mut paths = Vec::new();
            for file in save.files.iter().filter(|file| seen.insert(file.path.clone())) {
                if restorer.put_back(file, |id| project.saved_content(id))? == Some(Fate::Restore) {
                    paths.push(file.path.seen_from(&project.prefix));
                }
            }
            if !paths.is_empty() {
                earlier.push(EarlierSave { save: number, branch: save.branch, paths });
            }
        }
        Ok(earlier)
    }
}

struct Restorer<'a> {
    view: &'a ProjectView<'a>,
    repo: &'a Repository,
    now: &'a Checkout,
    is_dry_run: bool,
    /// The paths that a dry run would have removed by now.
    removed: HashSet<String>,
}

impl Restorer<'_> {
    /// Nothing if the saved content is gone or damaged.
    fn put_back(
        &mut self,
        file: &SavedFile,
        content: impl Fn(&ContentId) -> Option<Vec<u8>>,
    ) -> Result<Option<Fate>> {
        let spot = Spot::new(self.repo.root(), &file.path);
        let Some(spot) = spot.filter(|spot| !spot.is_under(self.repo.common_dir())) else {
            return Ok(Some(Fate::Keep));
        };
        let failed = |cause: io::Error| {
            let help = "mend that, and run the command again; what is restored already stays";
            Error::new(ErrorCode::Io, format!("cannot restore {}: {cause}", file.path), help)
        };

        let holds = match spot.read().map_err(failed)? {
            Found::Plain(holds, _) => Some(holds),
            Found::TooLarge => None,
            Found::Folder | Found::Barred if file.holds == Holds::Nothing => {
                return Ok(Some(Fate::InPlace));
            }
            Found::Folder | Found::Barred if self.would_be_cleared(&file.path) => {
                Some(Holds::Nothing)
            }
            Found::Folder if !self.is_dry_run && file.base.is_none() && spot.clear_folder() => {
                Some(Holds::Nothing)
            }

            Found::Folder | Found::Barred => return Ok(Some(Fate::Keep)),
        };
        let blob = self.blob(&file.path)?.filter(|_| holds != Some(Holds::Nothing));
        let fate = fate(file, PathNow { holds: holds.as_ref(), blob: blob.as_ref() });
        if fate != Fate::Restore {
            return Ok(Some(fate));
        }

        let Some(bytes) = file.holds.content().map_or(Some(Vec::new()), content) else {
            return Ok(None);
        };
        if !self.is_dry_run {
            spot.write(&file.holds, &bytes).map_err(failed)?;
        } else if file.holds == Holds::Nothing {
            self.removed.insert(file.path.to_string());
        }
        Ok(Some(fate))
    }

    /// Whether a dry run has removed a file above `path`, or files below it.
    fn would_be_cleared(&self, path: &RepoPath) -> bool {
        let is_below = |inner: &str, outer: &str| {
            inner.strip_prefix(outer).is_some_and(|it| it.starts_with('/'))
        };
        self.removed
            .iter()
            .any(|removed| is_below(path.as_str(), removed) || is_below(removed, path.as_str()))
    }

    /// What Git would store for `path`. That of a changed planning file is not known.
    fn blob(&self, path: &RepoPath) -> Result<Option<Blob>> {
        let changes = &self.now.content.changes;
        Ok(match changes.binary_search_by(|change| change.path.cmp(path)) {
            Ok(index) => changes[index].work.clone(),
            Err(_)
                if self.now.planning.binary_search(path).is_ok()
                    && !self.view.differs_in_blocks_alone(path) =>
            {
                None
            }
            Err(_) => self.repo.committed(path)?,
        })
    }
}
