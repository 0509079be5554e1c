//! The record: all that we keep about a task.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    CheckId, Content, Detail, Digest, Ending, Fact, Following, Fork, Item, ItemId, ItemKind,
    Ledger, Outline, Ownership, Place, Run, TaskId, Timestamp, Witness, is_default,
};

/// The state of one task. A block holds exactly one.
///
/// Its position comes from one revision. The items that bind, the endings and the ownership are
/// what its ledger shows: a command changes them here, and the write turns that into new facts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// The one next action.
    pub next: Option<String>,
    /// The phase of the work.
    pub phase: Option<String>,
    /// What the work is for, where the contract does not say.
    pub objective: Option<String>,
    /// The live items, in the order of their ids.
    pub items: Vec<Item>,
    /// How the agent said that it would go about the work.
    pub approach: Approach,
    /// What was selected earlier. It is history, never an activation.
    pub used: Vec<Selection>,
    /// Lines that somebody typed into the block and that we do not know.
    pub remarks: Vec<String>,
    /// The part that no hand edit can change.
    pub books: Bookkeeping,
    /// What was dropped, oldest first.
    pub ended: Vec<Ending>,
    /// Every fact that is known.
    pub ledger: Ledger,
    /// For each id of an item, an ending or a dispatch, the facts behind it. The first is shown.
    pub shown: BTreeMap<String, Vec<Digest>>,
}

impl Record {
    /// The item with this id.
    pub fn item(&self, id: ItemId) -> Option<&Item> {
        self.items.binary_search_by_key(&id, Item::id).ok().map(|at| &self.items[at])
    }

    /// The item with this id, to be changed.
    pub fn item_mut(&mut self, id: ItemId) -> Option<&mut Item> {
        self.items.binary_search_by_key(&id, Item::id).ok().map(|at| &mut self.items[at])
    }

    /// The items of one kind.
    pub fn items_of(&self, kind: ItemKind) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(move |item| item.detail.kind() == kind)
    }

    /// The facts that nothing replaces behind the item, ending or dispatch `id`.
    pub fn facts_behind(&self, id: &str) -> impl Iterator<Item = &Fact> + use<'_> {
        self.shown.get(id).into_iter().flatten().filter_map(|fact| self.ledger.fact(*fact))
    }

    /// What tells this work from other work of the same name.
    pub fn outline(&self) -> Outline {
        let baseline = self.books.baseline.as_ref();
        let git = baseline.and_then(|baseline| baseline.git.as_ref());
        Outline {
            objective: baseline.and_then(|it| it.terms.get(Baseline::OBJECTIVE).copied()),
            head: git.and_then(|git| git.content.head.clone()),
            branch: git.and_then(|git| git.branch.clone()),
            is_done: self.books.done.is_some(),
            is_waiting: self.items.iter().any(|item| match &item.detail {
                Detail::Approval(answer) => answer.is_open(),
                detail => detail.kind() == ItemKind::Blocker,
            }),
        }
    }

    /// Adds `item`. It keeps its number unless that was ever used, and then takes the next one.
    pub fn add(&mut self, mut item: Item) -> ItemId {
        let last = self.books.counters.entry(item.detail.kind().letter()).or_default();
        item.number = item.number.max(last.saturating_add(1));
        *last = item.number;
        self.insert(item)
    }

    /// Puts `item` in its place under the id that it has, replacing any item with that id.
    pub fn insert(&mut self, item: Item) -> ItemId {
        let id = item.id();
        match self.items.binary_search_by_key(&id, Item::id) {
            Ok(at) => self.items[at] = item,
            Err(at) => self.items.insert(at, item),
        }
        id
    }
}

/// What we observed or counted ourselves.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bookkeeping {
    /// The last number given out for each id letter.
    #[serde(skip_serializing_if = "is_default")]
    pub counters: BTreeMap<char, u32>,
    /// What the next action waits for.
    #[serde(skip_serializing_if = "is_default")]
    pub conditions: Conditions,
    /// What the last checkpoint saw; none before the first.
    #[serde(skip_serializing_if = "is_default")]
    pub baseline: Option<Baseline>,
    /// The checkout when stock was last taken, if later checkpoints only added or dropped items.
    /// The work that went on since then may be the next action.
    #[serde(skip_serializing_if = "is_default")]
    pub stock_taken_on: Option<GitBaseline>,
    /// What other checkpoints saw, whose uncommitted work is still missed if it is not here.
    #[serde(skip_serializing_if = "is_default")]
    pub watched: Vec<GitBaseline>,
    /// For each request that was answered, the content and the next action at that time.
    #[serde(skip_serializing_if = "is_default")]
    pub answered: BTreeMap<ItemId, Digest>,
    /// The id that each request has now which was asked again.
    #[serde(skip_serializing_if = "is_default")]
    pub asked_again: BTreeMap<ItemId, ItemId>,
    /// Whether a next action was given after the task's own files had called it finished.
    #[serde(skip_serializing_if = "is_default")]
    pub is_reopened: bool,
    /// The results of proofs, newest first.
    #[serde(skip_serializing_if = "is_default")]
    pub runs: Vec<Run>,
    /// What the contract's own approval receipt covers.
    #[serde(skip_serializing_if = "is_default")]
    pub receipt: Option<ReceiptCover>,
    /// The decisions and approach that the last review saw.
    #[serde(skip_serializing_if = "is_default")]
    pub reviewed: Option<Digest>,
    /// Who owns the task, and what has been sent out.
    #[serde(rename = "custody", skip_serializing_if = "is_default")]
    pub ownership: Ownership,
    /// On a private task: the plan that is its contract.
    #[serde(skip_serializing_if = "is_default")]
    pub following: Option<Following>,
    /// On the project's own record: the feature that is being worked on.
    #[serde(skip_serializing_if = "is_default")]
    pub active: Option<TaskId>,
    /// Set when the task is finished.
    #[serde(skip_serializing_if = "is_default")]
    pub done: Option<Completion>,
    /// Format 1 only: the file that the record has moved to. What is left here is a pointer.
    #[serde(skip_serializing_if = "is_default")]
    pub moved_to: Option<String>,
}

/// What one next action waits for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conditions {
    /// Checks that must be passed on the content as it is now.
    #[serde(skip_serializing_if = "is_default")]
    pub needs: Vec<CheckId>,
    /// Checks that must pass once.
    #[serde(skip_serializing_if = "is_default")]
    pub after: Vec<CheckId>,
    /// Those of `after` that have.
    #[serde(skip_serializing_if = "is_default")]
    pub met: BTreeSet<CheckId>,
    /// The approvals and blockers that do not concern it, each with a digest of its text: a
    /// contract's questions are numbered by position, so an id alone could come to mean another.
    #[serde(skip_serializing_if = "is_default")]
    pub independent_of: BTreeMap<String, Digest>,
}

/// What a checkpoint saw.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Baseline {
    /// When.
    pub at: Timestamp,
    /// The checkout; none outside Git.
    pub git: Option<GitBaseline>,
    /// The contract's files.
    #[serde(default, skip_serializing_if = "is_default")]
    pub files: Vec<String>,
    /// The contract's terms, by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub terms: BTreeMap<String, Digest>,
    /// The project decisions that were cited and in force.
    #[serde(default, skip_serializing_if = "is_default")]
    pub decisions: BTreeSet<String>,
    /// The hand-written notes.
    pub notes: Digest,
    /// The frozen route's snapshot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub route: Option<Digest>,
}

impl Baseline {
    /// The name of the term that is the objective.
    pub const OBJECTIVE: &str = "objective";
}

/// The checkout that a checkpoint saw.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GitBaseline {
    /// Which checkout it was.
    pub place: Place,
    /// Its branch.
    pub branch: Option<String>,
    /// Its code.
    pub content: Content,
    /// The contract's files that were uncommitted, but for the one that holds the block.
    #[serde(default, skip_serializing_if = "is_default")]
    pub plans: Vec<String>,
    /// Where its branch had left the default one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fork: Option<Fork>,
}

/// The contract as it stood when its approval receipt was first seen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReceiptCover {
    /// Which receipt it was.
    pub wording: Digest,
    /// The terms that it approved; none while it is pending.
    pub terms: BTreeSet<Digest>,
    /// Where a person approved the contract, if the receipt itself does not say.
    #[serde(default, skip_serializing_if = "is_default")]
    pub renewed: Option<String>,
    /// What shows that they did.
    #[serde(default, skip_serializing_if = "is_default")]
    pub witness: Option<Witness>,
}

/// The end of a task.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completion {
    /// Why it ended with something unproven or owed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub because: Option<String>,
}

/// How the agent said that it would go about the work. We store it and never judge it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Approach {
    /// `trivial`, `bounded`, `substantial` or `structural`.
    pub complexity: Option<String>,
    /// What could go wrong.
    pub risk: Option<String>,
    /// How the work is split among agents.
    pub topology: Option<String>,
    /// The last review of all this and of the decisions.
    pub review: Option<String>,
}

impl Approach {
    /// Each part that was stated, with its label.
    pub fn stated(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let parts = [
            ("Complexity", &self.complexity),
            ("Risk", &self.risk),
            ("Topology", &self.topology),
            ("Review", &self.review),
        ];
        parts.into_iter().filter_map(|(label, text)| Some((label, text.as_deref()?)))
    }
}

/// A pack, skill, tool, reference, worker or MCP server that was chosen earlier.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Selection {
    /// Which of those it is.
    pub kind: String,
    /// Its name.
    pub name: String,
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.name)
    }
}

/// Where a record stands in its history. Branches and clones each count, so numbers repeat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision {
    /// Its number, from 1.
    pub number: u64,
    /// Its id.
    pub id: Digest,
    /// The id of the revision that it was made from.
    pub parent: Option<Digest>,
}

/// A record as read back from a block.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// The name of the task that it was written for.
    pub task: String,
    /// The position and the items as the block has them, with the hand edits that are allowed.
    pub record: Record,
    /// The facts that it seals.
    pub ledger: Ledger,
    /// The facts that were typed into it. They count from the working file alone.
    pub typed: Ledger,
    /// The fact that each item's line spells.
    pub spelled: BTreeMap<ItemId, Digest>,
    /// Which revision it is.
    pub revision: Revision,
    /// What somebody did to the block by hand.
    pub edits: HandEdits,
    /// The line of each item, counted from the block's first line as 0.
    pub lines: BTreeMap<ItemId, usize>,
}

impl Reading {
    /// Whether the block is in format 1.
    pub fn is_format_1(&self) -> bool {
        self.ledger.ids.contains(&Ledger::format_1_id())
    }

    /// The identity of the item that the block calls `id`.
    pub fn subject_of(&self, id: ItemId) -> Option<Digest> {
        let fact = *self.spelled.get(&id)?;
        Some(self.ledger.fact(fact).or(self.typed.fact(fact))?.subject)
    }
}

/// What somebody did to a block by hand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HandEdits {
    /// Whether its text differs at all from what we wrote.
    pub touched: bool,
    /// The binding lines that were deleted or reworded, by name. They stand all the same.
    pub loosened: Vec<String>,
    /// The approvals that were typed as granted.
    pub grants: BTreeSet<ItemId>,
    /// The items whose endings were typed or reworded.
    pub endings: BTreeSet<ItemId>,
    /// The checks that an edited line calls passed.
    pub passes: BTreeSet<CheckId>,
}
