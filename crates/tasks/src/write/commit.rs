//! Puts a draft on disk, under the lock.

use wtk_artifacts::agentit::STATE_FILE;
use wtk_artifacts::{has_checklist, is_planned};
use wtk_model::{KeptLedger, Task};
use wtk_render::block;
use wtk_store::{Access, JournalEntry, Lock, Saved, Store, UserFile};

use super::draft::Draft;
use crate::project::CACHE;
use crate::revisions::unjournalled;
use crate::stored::{BlockFile, StoredRecord, extras};
use crate::{LoadedTask, Project, Result};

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
}

impl StoredRecord {
    /// Whether all that the record was resolved from is still as it was.
    pub(super) fn is_current(&self, project: &Project) -> Result<bool> {
        Ok(self.journal_sizes.are_unchanged()
            && self.file.is_unchanged(project)?
            && self.former.as_ref().map_or(Ok(true), |former| former.is_unchanged(project))?)
    }
}

impl Draft {
    pub(super) fn commit(
        &mut self,
        project: &Project,
        loaded: &mut LoadedTask,
        lock: &Lock<'_>,
    ) -> Result<Saved> {
        let (task, stored) = (&loaded.task, &loaded.stored);
        if loaded.has_lost_its_file() {
            lock.record(&project.journal(&task.id)?, self.entry.clone())?;
        } else if self.write_file(project, loaded, lock)? == Saved::Overtaken {
            return Ok(Saved::Overtaken);
        }

        // The revision stands. Nothing below is needed to read it, so nothing below may fail it.
        project.mirror_journal(lock, &task.id, true);
        project.keep_private_copies(&task.id);
        if stored.record.items.iter().any(|item| !item.guards.is_empty()) {
            project.note_guarded_package();
        }
        if let (Some(former), Some(text), false) =
            (&stored.former, &self.state_text, loaded.has_lost_its_file())
        {
            let _ = leave(project, former, text, lock);
        }
        self.forward_aliases(project, loaded, lock);
        extras::save(project, &task.id, &mut loaded.stored.record, std::mem::take(&mut self.terms));
        let _ = std::fs::create_dir(project.store.path(CACHE));
        Ok(Saved::Written)
    }

    fn write_file(&self, project: &Project, loaded: &LoadedTask, lock: &Lock<'_>) -> Result<Saved> {
        let (task, read) = (&loaded.task, &loaded.stored.file);
        let file = project.open_handoff(task)?;
        if !read.is_unchanged(project)? {
            return Ok(Saved::Overtaken);
        }
        let path = project.dir().join(&task.handoff);
        if let (STATE_FILE, Some(folder)) = (task.handoff.as_str(), path.parent()) {
            Store::hide(folder)?;
        }
        self.settle(project, loaded.stored.holder(), lock)?;
        let bytes = match &read.content {
            Some(old) => old.encode(&self.text),
            None => self.text.clone().into_bytes(),
        };
        Ok(lock.commit(&project.journal(&task.id)?, self.entry.clone(), &file, &bytes)?)
    }

    /// Makes sure that the journal has the block that is about to be replaced.
    fn settle(&self, project: &Project, holder: &BlockFile, lock: &Lock<'_>) -> Result<()> {
        let Some(block) = holder.intact() else { return Ok(()) };
        let Ok(on_disk) = block::revision_of(block) else { return Ok(()) };
        let journal = project.journal(&holder.task)?;
        let mut revisions = journal.revisions(Some(on_disk.id));
        let known = revisions.find(|entry| entry.as_ref().map_or(true, |it| it.id == on_disk.id));
        let found = match known.transpose()? {
            Some(_) => None,
            None => Some(JournalEntry {
                branch: self.entry.branch.clone(),
                checkout: self.entry.checkout,
                ..unjournalled(block, on_disk, self.entry.at)
            }),
        };
        Ok(lock.settle(&journal, on_disk.id, found)?)
    }

    /// Leaves word of the task's present id in the journals of its earlier ones. A branch on which
    /// it still has an old name finds the new facts by that.
    fn forward_aliases(&self, project: &Project, loaded: &LoadedTask, lock: &Lock<'_>) {
        let (own, Some(kept)) = (&loaded.task.id, &self.entry.kept) else { return };
        for alias in loaded.stored.aliases.iter().filter(|alias| *alias != own) {
            let is_unforwarded = || project.last_revision(alias).is_some();
            let has_no_journal = || project.journal(alias).is_ok_and(|journal| journal.size() == 0);
            let needs_word = if is_planned(own) && has_checklist(alias) {
                false
            } else {
                is_unforwarded() || (alias.layout == own.layout && has_no_journal())
            };
            if needs_word {
                let word = KeptLedger {
                    ledger: kept.ledger.filtered(|_| false),
                    is_whole: false,
                    ..kept.clone()
                };
                let _ = project.note_ledger(lock, alias, word);
            }
        }
    }
}

/// Takes the block out of the state file, whose text is then `text`. No pointer is left: two
/// features that each left one would conflict in every merge.
fn leave(project: &Project, former: &BlockFile, text: &str, lock: &Lock<'_>) -> Result<Saved> {
    let file = UserFile::open(project.dir(), &project.dir().join(&former.path), Access::Shared)?;
    match &former.content {
        Some(old) if former.is_unchanged(project)? => Ok(lock.replace(&file, &old.encode(text))?),
        _ => Ok(Saved::Overtaken),
    }
}
