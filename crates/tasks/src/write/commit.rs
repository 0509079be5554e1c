//! Puts a draft on disk, under the lock.

use wtk_artifacts::Files as _;
use wtk_artifacts::agentit::STATE_FILE;
use wtk_model::Task;
use wtk_render::block;
use wtk_store::{Access, Journal, JournalEntry, Lock, Saved, Store, UserFile};

use super::draft::{Draft, NewFile};
use crate::project::CACHE;
use crate::stored::{StoredRecord, extras};
use crate::{LoadedTask, Project, ProjectView, Result};

impl Project {
    /// Opens the file that holds the block of `task`, or refuses one that we may not write.
    pub(super) fn open_handoff(&self, task: &Task) -> Result<UserFile> {
        let (boundary, access) = if task.id.is_private() {
            (self.root(), Access::Private)
        } else {
            (self.dir(), Access::Shared)
        };
        Ok(UserFile::open(boundary, &self.dir().join(&task.handoff), access)?)
    }

    /// Whether the file of `task` is still as it was when `stored` was read from it.
    pub(crate) fn still_has(&self, task: &Task, stored: &StoredRecord) -> Result<bool> {
        Ok(self.text(&task.handoff)? == stored.file)
    }
}

impl Draft {
    pub(super) fn commit(
        &mut self,
        view: &ProjectView<'_>,
        loaded: &mut LoadedTask,
        lock: &Lock<'_>,
    ) -> Result<Saved> {
        let (project, task) = (view.project, &loaded.task);
        if loaded.has_lost_its_file() {
            lock.record(
                &project.store.journal(&project.prefix, &task.id)?,
                self.file_change.entry.clone(),
            )?;
            return Ok(Saved::Written);
        }
        if self.file_change.commit(view, task, &loaded.stored, lock)? == Saved::Overtaken {
            return Ok(Saved::Overtaken);
        }

        // The revision stands. Nothing below is needed to read it, so nothing below may fail it.
        if let (Some(pointer), Some((task, stored))) =
            (&self.pointer, loaded.stored.former.as_deref())
        {
            let _ = pointer.commit(view, task, stored, lock);
        }
        extras::save(project, &task.id, &mut loaded.stored.record, std::mem::take(&mut self.terms));
        let _ = std::fs::create_dir(project.store.path(CACHE));
        Ok(Saved::Written)
    }
}

impl NewFile {
    fn commit(
        &self,
        view: &ProjectView<'_>,
        task: &Task,
        stored: &StoredRecord,
        lock: &Lock<'_>,
    ) -> Result<Saved> {
        let project = view.project;
        let file = project.open_handoff(task)?;
        if !project.still_has(task, stored)? {
            return Ok(Saved::Overtaken);
        }
        let path = project.dir().join(&task.handoff);
        if let (STATE_FILE, Some(folder)) = (task.handoff.as_str(), path.parent()) {
            Store::hide(folder)?;
        }

        let journal = project.store.journal(&project.prefix, &task.id)?;
        if let Some(block) = stored.intact() {
            self.settle(&journal, block, lock)?;
        }
        let bytes = match &stored.file {
            Some(old) => old.encode(&self.text),
            None => self.text.clone().into_bytes(),
        };
        let saved = lock.commit(&journal, self.entry.clone(), &file, &bytes)?;
        if saved == Saved::Written {
            project.keep_copy(&task.handoff, &bytes);
        }
        Ok(saved)
    }

    /// Makes sure that the journal has the block that is about to be replaced.
    fn settle(&self, journal: &Journal, block: &str, lock: &Lock<'_>) -> Result<()> {
        let Ok(on_disk) = block::revision_of(block) else { return Ok(()) };
        let mut revisions = journal.revisions(Some(on_disk.id));
        let known = revisions.find(|entry| entry.as_ref().map_or(true, |it| it.id == on_disk.id));
        let found = known.transpose()?.is_none().then(|| JournalEntry {
            branch: self.entry.branch.clone(),
            ..crate::revisions::unjournalled(block, on_disk, self.entry.at)
        });
        Ok(lock.settle(journal, on_disk.id, found)?)
    }
}
