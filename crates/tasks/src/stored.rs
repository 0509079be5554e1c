//! The record that stands for a task. Every copy of it is loaded here, and `reconcile` resolves them.

mod block_file;
pub(crate) mod extras;
mod gather;
mod history;
mod journals;

use wtk_artifacts::Catalog;
use wtk_model::{Digest, Ledger, Record, Repair, Task, TaskId};
use wtk_reconcile::{Block, Resolved, resolve, show_ledger};

pub(crate) use self::block_file::BlockFile;
pub(crate) use self::history::Histories;
pub(crate) use self::journals::JournalSizes;
use crate::{GitView, Result};

/// Where the copies of a project's records are looked for.
#[derive(Clone, Copy)]
pub(crate) struct Sources<'a> {
    pub(crate) git: &'a GitView<'a>,
    pub(crate) catalog: &'a Catalog,
    pub(crate) histories: &'a Histories,
    /// The names of the tasks that have a block in the state file.
    pub(crate) in_state_file: &'a [String],
}

/// A task's record, and the files that it was read from.
#[derive(Debug)]
pub struct StoredRecord {
    /// The record that stands.
    pub record: Record,
    /// The state of its block.
    pub block: Block,
    /// The facts that count on every branch of this repository.
    pub(crate) kept: Ledger,
    /// The file that its block belongs in.
    pub(crate) file: BlockFile,
    /// The state file, while that still has a block of a feature with a checklist.
    pub(crate) former: Option<BlockFile>,
    /// The ids that the task is journalled under: its own, then those of earlier names and layouts.
    pub(crate) aliases: Vec<TaskId>,
    /// For a feature with no checklist, the one that its history shows it to have had.
    pub(crate) lost_checklist: Option<TaskId>,
    /// How long each journal was when it was read.
    pub(crate) journal_sizes: JournalSizes,
    /// Whether a remote has told it of facts that no copy here has.
    pub(crate) has_learned: bool,
}

impl StoredRecord {
    /// `objective` is what the task's files now state, and `former_names` what it is known to have
    /// been called.
    pub(crate) fn read(
        sources: Sources<'_>,
        task: &Task,
        objective: Option<Digest>,
        former_names: &[&str],
    ) -> Result<Self> {
        let gathered = gather::gather(sources, task, objective, former_names)?;
        let Resolved { record, block, kept } = resolve(gathered.copies);
        let mut stored = Self {
            record,
            block,
            kept,
            file: gathered.file,
            former: gathered.former,
            aliases: gathered.aliases,
            lost_checklist: gathered.lost_checklist,
            journal_sizes: gathered.journal_sizes,
            has_learned: false,
        };
        (stored.block.path, stored.block.line) =
            (stored.holder().path.clone(), stored.holder().line());
        stored.follow_rename(&task.id.name);
        extras::list_all_changes(sources.git.project, &task.id, &mut stored.record);
        Ok(stored)
    }

    /// The file that has the block now. That is the state file until the record's next write.
    pub(crate) fn holder(&self) -> &BlockFile {
        self.former.as_ref().filter(|_| self.file.is_empty()).unwrap_or(&self.file)
    }

    /// The text of the task's own file; empty if it is not there.
    pub fn text(&self) -> &str {
        self.file.text()
    }

    /// The refusal to write over damage, if there is some. A mender is refused only what it cannot
    /// mend.
    pub fn refuse_damage(&self, mending: bool, restore: &Repair) -> Result<()> {
        self.holder().refuse_damage(mending, restore)
    }

    /// Joins the facts that a remote holds. Clones agree on those, so they count on every branch.
    pub(crate) fn learn(&mut self, facts: &Ledger) {
        let before = self.record.books.ownership.clone();
        self.record.ledger.join(facts);
        self.kept.join(facts);
        show_ledger(&mut self.record);
        self.has_learned |= before != self.record.books.ownership;
    }

    /// What `path` has become, if it is one of the task's files under a former name.
    pub(crate) fn path_now(&self, path: &str, name: &str) -> String {
        let mut former_names = self.record.ledger.names.iter().filter(|former| *former != name);
        let renamed = former_names.find_map(|former| wtk_artifacts::renamed(path, former, name));
        renamed.unwrap_or_else(|| path.to_owned())
    }

    fn follow_rename(&mut self, name: &str) {
        let Some(mut baseline) = self.record.books.baseline.take() else { return };
        baseline.files = baseline.files.iter().map(|path| self.path_now(path, name)).collect();
        self.record.books.baseline = Some(baseline);
    }
}
