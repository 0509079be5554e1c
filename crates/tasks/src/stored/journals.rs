//! The journals that may have a task: this checkout's, the mirror, and those of other worktrees.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use wtk_model::{Digest, KeptLedger, Ledger, Outline, Reading, Revision, TaskId};
use wtk_reconcile::{Format1Revision, Origin, replay_format_1};
use wtk_render::block;
use wtk_store::{Journal, JournalEntry, Past};

use crate::{Project, Result};

/// How far back to look for a revision, or for the wording of a line that was deleted by hand.
const RECENT_REVISIONS: usize = 50;

/// One journal of one of a task's ids.
pub(super) struct TaskJournal {
    pub(super) task: TaskId,
    pub(super) origin: Origin,
    /// None if it is another's, and cannot be opened.
    pub(super) journal: Option<Journal>,
}

/// The length of each journal that a record was resolved from.
#[derive(Debug, Default)]
pub(crate) struct JournalSizes(Vec<(PathBuf, u64)>);

impl JournalSizes {
    pub(super) fn of(journals: &[TaskJournal]) -> Self {
        let opened = journals.iter().filter_map(|it| it.journal.as_ref());
        Self(opened.map(|journal| (journal.path().to_owned(), journal.size())).collect())
    }

    /// Whether no worktree has written since.
    pub(crate) fn are_unchanged(&self) -> bool {
        self.0.iter().all(|(path, size)| path.metadata().map_or(0, |found| found.len()) == *size)
    }
}

/// What a journal of format 1 keeps. That part of a journal never changes.
#[derive(Serialize, Deserialize)]
struct Replayed {
    /// Its last revision.
    last: Digest,
    kept: Option<(Ledger, Outline)>,
}

/// Opens the journals of `task`. Those of other worktrees matter only while the mirror is behind.
pub(super) fn open(project: &Project, task: &TaskId) -> Result<Vec<TaskJournal>> {
    let own = Some(project.journal(task)?);
    let mut journals =
        vec![TaskJournal { task: task.clone(), origin: Origin::Journal, journal: own }];
    let mirror = project.mirror.iter().map(|store| (Origin::Mirror, store));
    let others = project.other_checkouts().iter().filter(|_| !task.is_private());
    let others = others.map(|other| (Origin::Worktree(other.name.clone()), &other.store));
    for (origin, store) in mirror.chain(others) {
        let journal = store.journal(&project.prefix, task).ok();
        journals.push(TaskJournal { task: task.clone(), origin, journal });
    }
    Ok(journals)
}

/// A ledger that a journal keeps.
pub(super) struct JournalLedger {
    pub(super) kept: KeptLedger,
    pub(super) origin: Origin,
    /// Whether this checkout wrote it.
    pub(super) is_own: bool,
}

impl TaskJournal {
    /// The revisions, newest first, as far as they can be read.
    pub(super) fn revisions(&self, on_disk: Option<Digest>) -> impl Iterator<Item = JournalEntry> {
        self.journal
            .iter()
            .flat_map(move |journal| journal.revisions(on_disk).map_while(Result::ok))
    }

    /// Offers each ledger to `wants`, newest first, until it has taken one that is whole.
    ///
    /// Says whether all that it passed could be read. A fault in this checkout's own journal is an
    /// error, since a write would go on top of it.
    pub(super) fn read_ledgers(
        &self,
        project: &Project,
        on_disk: Option<Digest>,
        mut wants: impl FnMut(JournalLedger) -> Result<bool>,
    ) -> Result<bool> {
        let Some(journal) = &self.journal else { return Ok(false) };
        let is_own_journal = self.origin == Origin::Journal;
        let mut is_sound = true;
        for past in journal.past(on_disk) {
            let (kept, origin, checkout) = match past {
                Err(error) if is_own_journal => return Err(error.into()),
                Err(_) => return Ok(false),
                Ok(Past::Mirrored) => continue,
                Ok(Past::Garbled) => {
                    // A crash may cut a line of our own short, and that lost nothing.
                    is_sound = is_own_journal;
                    continue;
                }
                Ok(Past::Noted(kept)) if kept.task == self.task => {
                    (Some(*kept), Origin::Remote, None)
                }
                Ok(Past::Noted(kept)) => (Some(*kept), self.origin.clone(), None),
                Ok(Past::Revision(entry)) if entry.is_format_1 => {
                    if let Some(kept) = self.format_1(project, entry.id, on_disk) {
                        wants(JournalLedger {
                            kept,
                            origin: self.origin.clone(),
                            is_own: is_own_journal,
                        })?;
                    }
                    break;
                }
                Ok(Past::Revision(entry)) => (entry.kept, self.origin.clone(), entry.checkout),
            };
            let Some(kept) = kept else { continue };
            let (is_whole, is_own) =
                (kept.is_whole, is_own_journal || checkout == project.checkout_id);
            if wants(JournalLedger { kept, origin, is_own })? && is_whole {
                break;
            }
        }
        Ok(is_sound)
    }

    /// What the revisions of format 1 keep, of which `last` is the newest.
    fn format_1(
        &self,
        project: &Project,
        last: Digest,
        on_disk: Option<Digest>,
    ) -> Option<KeptLedger> {
        let path = self.journal.as_ref()?.path().to_string_lossy();
        let question = ["format 1", &path];
        let replayed = project
            .recall::<Replayed>(question)
            .filter(|it| it.last == last)
            .unwrap_or_else(|| {
                let entries = self.revisions(on_disk).filter(|entry| entry.is_format_1);
                let entries: Vec<_> =
                    entries.map(|it| (it.block, it.command, it.changes)).collect();
                let is_long = entries.len() > RECENT_REVISIONS;
                let revisions = entries.into_iter().rev().filter_map(|(text, command, changes)| {
                    let changes = Some(changes).filter(|_| command != JournalEntry::FOUND);
                    Some(Format1Revision { reading: block::decode(&text, Vec::new).ok()?, changes })
                });
                let replayed = Replayed { last, kept: replay_format_1(revisions) };
                if is_long {
                    project.remember(question, &replayed);
                }
                replayed
            });
        let (ledger, outline) = replayed.kept?;
        Some(KeptLedger { task: self.task.clone(), outline, ledger, is_whole: true })
    }

    /// The last revision for which `is_here` holds, if it descends from `on_disk`.
    pub(super) fn descendant(
        &self,
        on_disk: Revision,
        is_here: impl Fn(&JournalEntry) -> bool,
    ) -> Option<JournalEntry> {
        let (mut last, mut sought) = (None::<JournalEntry>, None);
        // Every descendant was journalled after its ancestor.
        for entry in self.revisions(Some(on_disk.id)).take_while(|entry| entry.id != on_disk.id) {
            let on_the_line =
                if last.is_none() { is_here(&entry) } else { Some(entry.id) == sought };
            if !on_the_line {
                continue;
            }
            if entry.revision <= on_disk.number {
                break;
            }
            sought = entry.parent;
            last = last.or(Some(entry));
            if sought == Some(on_disk.id) {
                return last;
            }
        }
        None
    }

    /// The entry of the revision `id`, if it is among the latest.
    pub(super) fn recent(&self, id: Digest) -> Option<JournalEntry> {
        self.revisions(Some(id)).take(RECENT_REVISIONS).find(|entry| entry.id == id)
    }

    /// The latest blocks, and that of the revision `id` however old it is.
    pub(super) fn blocks(&self, id: Option<Digest>) -> Vec<String> {
        let mut revisions = self.revisions(id);
        let mut entries: Vec<_> = revisions.by_ref().take(RECENT_REVISIONS).collect();
        if id.is_some() && !entries.iter().any(|entry| Some(entry.id) == id) {
            entries.extend(revisions.find(|entry| Some(entry.id) == id));
        }
        entries.into_iter().map(|entry| entry.block).collect()
    }
}

/// The record of a journalled revision, with the results that its block has no room for.
pub(super) fn reading(entry: JournalEntry) -> Option<Reading> {
    let mut reading = block::decode(&entry.block, Vec::new).ok()?;
    if !entry.runs.is_empty() {
        reading.record.books.runs = entry.runs;
    }
    Some(reading).filter(|reading| reading.record.books.moved_to.is_none())
}
