//! Every copy of a task's record that can be seen, as plain values.

use std::collections::BTreeSet;
use std::fmt;

use wtk_model::{Digest, Ledger, ObjectId, Outline, Reading, TaskId};

use super::{Identity, Link};
use crate::Damage;
use crate::masking::mask_ledger;

/// What [`resolve`](super::resolve) works from.
#[derive(Clone, Debug)]
pub struct Copies {
    /// The task.
    pub task: TaskId,
    /// The digest of the objective that its files now state.
    pub objective: Option<Digest>,
    /// What is where its block belongs.
    pub file: InFile,
    /// The ids of other tasks whose blocks came along when its file was copied.
    pub copied_from: BTreeSet<Digest>,
    /// The ledgers that were seen elsewhere: history first, and newest first within each place.
    pub ledgers: Vec<LedgerCopy>,
    /// The revisions elsewhere that the position could come from.
    pub revisions: Vec<RevisionCopy>,
    /// The copies that had to be passed over, a phrase each.
    pub unreadable: Vec<String>,
}

/// What a file has where a task's block belongs.
#[derive(Clone, Debug)]
pub enum InFile {
    /// Nothing.
    Nothing,
    /// One whole block.
    Intact(Box<Reading>),
    /// Something that cannot be trusted, and each block that can be made out in it: ours first.
    Damaged(Damage, Vec<Reading>),
}

/// A ledger that was seen outside the task's file.
#[derive(Clone, Debug)]
pub struct LedgerCopy {
    /// Where.
    pub origin: Origin,
    /// The name that the task had there.
    pub name: String,
    /// How the work stood there.
    pub outline: Outline,
    /// What ties it to the task's files.
    pub link: Link,
    /// The facts.
    pub ledger: Ledger,
}

/// Where a ledger was seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// In the state file, although the task's checklist has a block too.
    StateFile,
    /// In this commit, which leads to HEAD.
    Commit(ObjectId),
    /// In the history of a merge that is not committed yet. What loosens does not count from there.
    Merging,
    /// In this checkout's journal.
    Journal,
    /// In the mirror of the repository's journals.
    Mirror,
    /// In the journal of the worktree with this name.
    Worktree(String),
    /// On the remote, by a step that it refused.
    Remote,
}

/// A whole revision that was seen outside the task's file.
#[derive(Clone, Debug)]
pub struct RevisionCopy {
    /// Its block.
    pub reading: Reading,
    /// How it stands to this checkout.
    pub lineage: Lineage,
    /// What ties it to the task's files.
    pub link: Link,
}

/// How a revision stands to this checkout. The order is from least claim to the position to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lineage {
    /// Another worktree wrote it, on another branch.
    OtherWorktree,
    /// This checkout wrote it, on another branch.
    OtherBranch,
    /// It is the last that was written on this branch, or that its history has.
    ThisBranch,
    /// It is the last that was written on this branch, and descends from the block in the file.
    Descendant,
}

impl Copies {
    /// The copies of `task` before any but its file has been looked at.
    pub fn new(task: TaskId, objective: Option<Digest>, file: InFile) -> Self {
        let (ledgers, revisions, unreadable) = Default::default();
        Self { task, objective, file, copied_from: BTreeSet::new(), ledgers, revisions, unreadable }
    }

    /// What the file alone says of which task this is.
    pub fn identity(&self) -> Identity {
        let mut identity = Identity::new(&self.task, self.objective, self.copied_from.clone());
        for reading in self.file.readings() {
            identity.take_in(&reading.ledger, &reading.record.outline());
        }
        identity
    }
}

impl InFile {
    /// Each block that it holds.
    pub fn readings(&self) -> &[Reading] {
        match self {
            Self::Nothing => &[],
            Self::Intact(reading) => std::slice::from_ref(reading),
            Self::Damaged(_, sides) => sides,
        }
    }

    /// All that its blocks seal, and what was typed into them.
    pub(super) fn ledger(&self) -> Ledger {
        let mut ledger = Ledger::default();
        for reading in self.readings() {
            ledger.join(&reading.ledger);
            ledger.join(&reading.typed);
        }
        mask_ledger(&mut ledger);
        ledger
    }
}

impl Origin {
    /// Whether a command in this repository stored it.
    pub(super) fn is_journal(&self) -> bool {
        matches!(self, Self::Journal | Self::Mirror | Self::Worktree(_) | Self::Remote)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StateFile => f.write_str("the state file"),
            Self::Commit(commit) => write!(f, "commit {}", commit.short()),
            Self::Merging => f.write_str("the branch that is being merged"),
            Self::Journal => f.write_str("this checkout's journal"),
            Self::Mirror => f.write_str("the repository's journal"),
            Self::Worktree(name) => write!(f, "the journal of worktree {name}"),
            Self::Remote => f.write_str("the remote"),
        }
    }
}
