//! The numbered things that a record carries forward until they are ended by id.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use strum::VariantArray as _;

use crate::{Answer, Timestamp};

/// What an item is. Each kind counts its own ids, and a block lists them in this order.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
pub enum ItemKind {
    /// A binding architecture or construction rule.
    Constraint,
    /// Something that the agent is not authorized to do.
    Limit,
    /// A question that only a person can answer.
    Approval,
    /// Blocked work.
    Blocker,
    /// An MCP server that the task turned on and must turn off.
    Cleanup,
    /// Something settled.
    Decision,
    /// An approach that failed, and why.
    Tried,
    /// A live server, job or process.
    Runtime,
    /// A pull request, an artifact or a boundary of ownership.
    Ref,
    /// A private task's check.
    Check,
}

/// What an item has beside its text. Each is a variant of [`Detail`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`Detail` describes each")]
pub enum Shape {
    Plain,
    Approval,
    Blocker,
    Runtime,
    Ref,
    Check,
}

/// How firmly a record keeps an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Hold {
    /// Only a recorded ending takes it away.
    Binds,
    /// Only a recorded ending takes it away, but a hand edit may reword it.
    Lasts,
    /// It is part of the position: it moves with the branch, and a hand edit may change it.
    Loose,
}

/// All that the rest of the program knows of one kind.
struct Row {
    letter: char,
    label: &'static str,
    flag: &'static str,
    shape: Shape,
    hold: Hold,
}

impl ItemKind {
    fn row(self) -> Row {
        use Hold::{Binds, Lasts, Loose};

        let row = |letter, label, flag, shape, hold| Row { letter, label, flag, shape, hold };
        match self {
            Self::Constraint => row('K', "Constraint", "constraint", Shape::Plain, Binds),
            Self::Limit => row('L', "Limit", "limit", Shape::Plain, Binds),
            Self::Approval => row('A', "Approval", "ask", Shape::Approval, Binds),
            Self::Blocker => row('B', "Blocker", "blocker", Shape::Blocker, Binds),
            Self::Cleanup => row('M', "Cleanup", "enabled-mcp", Shape::Plain, Binds),
            Self::Decision => row('D', "Decision", "decision", Shape::Plain, Lasts),
            Self::Tried => row('T', "Tried", "tried", Shape::Plain, Lasts),
            Self::Runtime => row('R', "Runtime", "runtime", Shape::Runtime, Loose),
            Self::Ref => row('F', "Ref", "ref", Shape::Ref, Loose),
            Self::Check => row('C', "Check", "check", Shape::Check, Loose),
        }
    }

    /// The kind that people call `label`, in any letter case.
    pub fn labelled(label: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|kind| kind.label().eq_ignore_ascii_case(label))
    }

    /// The kind whose ids start with `letter`.
    pub fn lettered(letter: char) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|kind| kind.letter() == letter)
    }

    /// The letter that starts its ids.
    pub fn letter(self) -> char {
        self.row().letter
    }

    /// What people call it.
    pub fn label(self) -> &'static str {
        self.row().label
    }

    /// The flag of `checkpoint` that adds one, without its hyphens.
    pub fn flag(self) -> &'static str {
        self.row().flag
    }

    /// What its items have beside their text.
    pub fn shape(self) -> Shape {
        self.row().shape
    }

    /// Whether items of this kind are part of the ledger, and not of the position.
    pub fn is_in_ledger(self) -> bool {
        self.row().hold != Hold::Loose
    }

    /// Whether an item of this kind can have guards.
    pub fn takes_guards(self) -> bool {
        self.binds() && self != Self::Cleanup
    }

    /// Whether items of this kind bind the agent, so that no hand edit can change them.
    pub fn binds(self) -> bool {
        self.row().hold == Hold::Binds
    }
}

/// An item's id, such as `K1`. An id is never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId {
    /// What the item is.
    pub kind: ItemKind,
    /// Its number, from 1.
    pub number: u32,
}

impl fmt::Display for ItemId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.kind.letter(), self.number)
    }
}

impl FromStr for ItemId {
    type Err = ();

    fn from_str(id: &str) -> Result<Self, ()> {
        let mut chars = id.chars();
        let letter = chars.next().ok_or(())?.to_ascii_uppercase();
        let (kind, digits) = (ItemKind::lettered(letter).ok_or(())?, chars.as_str());
        Ok(Self { kind, number: digits.parse().map_err(drop)? })
    }
}

impl Serialize for ItemId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for ItemId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let id = String::deserialize(deserializer)?;
        id.parse().map_err(|()| serde::de::Error::custom("not an item's id"))
    }
}

/// One numbered entry of a record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// Its number among the items of its kind.
    pub number: u32,
    /// The user's text, on one line.
    pub text: String,
    /// Its kind, with what only that kind needs.
    pub detail: Detail,
    /// The patterns of the calls that it stops. They are only ever added to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guards: Vec<String>,
}

impl Item {
    /// An item that has no number and no guard yet.
    pub fn new(text: impl Into<String>, detail: Detail) -> Self {
        Self { number: 0, text: text.into(), detail, guards: Vec::new() }
    }

    /// Adds those of `guards` that it lacks.
    pub fn add_guards(&mut self, guards: &[String]) {
        for guard in guards {
            if !self.guards.contains(guard) {
                self.guards.push(guard.clone());
            }
        }
    }

    /// Its id.
    pub fn id(&self) -> ItemId {
        ItemId { kind: self.detail.kind(), number: self.number }
    }
}

/// An item's kind, with what only that kind needs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Detail {
    /// An item of a kind that has nothing but its text.
    Plain(ItemKind),
    /// See [`ItemKind::Approval`]. The text is the scope.
    Approval(Answer),
    /// See [`ItemKind::Blocker`].
    Blocker {
        /// The condition that releases it.
        until: String,
    },
    /// See [`ItemKind::Runtime`].
    Runtime {
        /// When it was last said to be running; unknown for a line added by hand.
        seen: Option<Timestamp>,
    },
    /// See [`ItemKind::Ref`].
    Ref {
        /// What it refers to, such as `pr`.
        kind: String,
    },
    /// See [`ItemKind::Check`]. The text is the claim.
    Check {
        /// The command that proves it.
        proof: String,
        /// The globs of its inputs.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        inputs: Vec<String>,
    },
}

impl Detail {
    /// The kind alone.
    pub fn kind(&self) -> ItemKind {
        match self {
            Self::Plain(kind) => *kind,
            Self::Approval(_) => ItemKind::Approval,
            Self::Blocker { .. } => ItemKind::Blocker,
            Self::Runtime { .. } => ItemKind::Runtime,
            Self::Ref { .. } => ItemKind::Ref,
            Self::Check { .. } => ItemKind::Check,
        }
    }
}
