//! The copies of a record in the journals.

use wtk_artifacts::agentit::STATE_FILE;
use wtk_artifacts::{has_checklist, is_planned};
use wtk_model::{Ledger, Outline, Revision};
use wtk_reconcile::{InFile, Lineage, Link, Origin, RevisionCopy};
use wtk_store::JournalEntry;

use super::Gatherer;
use crate::Result;
use crate::stored::journals::{self, JournalLedger, TaskJournal};

impl Gatherer<'_> {
    pub(super) fn read_ledgers(&mut self, journal: &TaskJournal) -> Result<()> {
        let on_disk = self.on_disk().map(|revision| revision.id);
        let project = self.sources.git.project;
        let is_sound =
            journal.read_ledgers(project, on_disk, |JournalLedger { kept, origin, is_own }| {
                let link =
                    self.journal_link(&kept.task.name, (&kept.ledger, &kept.outline), is_own)?;
                Ok(self.offer(origin, (&kept.task.name, kept.outline, kept.ledger), link))
            })?;
        let name = journal.origin.to_string();
        if !is_sound && !self.copies.unreadable.contains(&name) {
            self.copies.unreadable.push(name);
        }
        Ok(())
    }

    /// Adds the revisions that the position could come from, and those that know of later failures.
    pub(super) fn read_positions(&mut self, journals: &[TaskJournal]) -> Result<()> {
        let is_usable = |it: &&TaskJournal| {
            let is_of_a_checklist = is_planned(&self.task.id) && has_checklist(&it.task);
            matches!(it.origin, Origin::Journal | Origin::Mirror) && !is_of_a_checklist
        };
        let journals: Vec<&TaskJournal> = journals.iter().filter(is_usable).collect();
        if let InFile::Intact(reading) = &mut self.copies.file {
            let entry = journals.iter().find_map(|journal| journal.recent(reading.revision.id));
            if let Some(entry) = entry.filter(|entry| !entry.runs.is_empty()) {
                reading.record.books.runs = entry.runs;
            }
        }

        let on_disk = self.on_disk();
        for journal in journals {
            let is_own_journal = journal.origin == Origin::Journal;
            let is_own = |entry: &JournalEntry| {
                is_own_journal || entry.checkout == self.sources.git.project.checkout_id
            };
            let is_ours = |entry: &JournalEntry| {
                entry.kept.as_ref().is_none_or(|it| !self.identity.excludes(&it.ledger))
            };
            let is_here = |entry: &JournalEntry| {
                is_ours(entry) && self.is_on_this_branch(entry, is_own(entry))
            };
            let revisions = || journal.revisions(on_disk.map(|it| it.id)).filter(is_ours);

            let last = revisions().next();
            if last.as_ref().map(|it| it.id) == on_disk.map(|it| it.id) {
                continue;
            }
            let last = last.map(|last| {
                (if is_own(&last) { Lineage::OtherBranch } else { Lineage::OtherWorktree }, last)
            });
            let here = match on_disk {
                Some(on_disk) => {
                    journal.descendant(on_disk, is_here).map(|it| (Lineage::Descendant, it))
                }
                None => revisions().find(is_here).map(|entry| (Lineage::ThisBranch, entry)),
            };
            let found = [here, last].into_iter().flatten();
            let found: Vec<_> =
                found.map(|(lineage, entry)| (lineage, is_own(&entry), entry)).collect();
            for (lineage, is_own, entry) in found {
                let Some(reading) = journals::reading(entry) else { continue };
                let link = self.journal_link(
                    &reading.task,
                    (&reading.ledger, &reading.record.outline()),
                    is_own,
                )?;
                self.copies.revisions.push(RevisionCopy { reading, lineage, link });
            }
        }
        Ok(())
    }

    fn on_disk(&self) -> Option<Revision> {
        match &self.copies.file {
            InFile::Intact(reading) => Some(reading.revision),
            InFile::Nothing | InFile::Damaged(..) => None,
        }
    }

    /// Whether Git never sees the task's file, so that each checkout has one for all its branches.
    fn is_per_checkout(&self) -> bool {
        self.task.id.is_private() || self.task.handoff == STATE_FILE
    }

    fn is_on_this_branch(&self, entry: &JournalEntry, is_own: bool) -> bool {
        let branch = &self.sources.git.branch;
        if self.is_per_checkout() {
            return is_own || self.on_disk().is_some();
        }
        entry.branch == *branch && (branch.is_some() || is_own)
    }

    fn journal_link(
        &self,
        name: &str,
        (ledger, outline): (&Ledger, &Outline),
        is_own: bool,
    ) -> Result<Link> {
        match (self.is_per_checkout(), is_own) {
            (true, true) => Ok(Link::SameFile),
            (true, false) => Ok(Link::None),
            (false, _) => self.link(name, ledger, outline),
        }
    }
}
