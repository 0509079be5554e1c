//! The numbered things that a record carries forward until they are ended by id.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Digest, Timestamp};

/// What an item is. Each kind counts its own ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    /// A live server, job or process.
    Runtime,
    /// A pull request, an artifact or a boundary of ownership.
    Ref,
    /// A private task's check.
    Check,
}

impl ItemKind {
    /// Every kind, in the order in which a block lists them.
    pub const ALL: [Self; 9] = [
        Self::Constraint,
        Self::Limit,
        Self::Approval,
        Self::Blocker,
        Self::Cleanup,
        Self::Decision,
        Self::Runtime,
        Self::Ref,
        Self::Check,
    ];

    /// The letter that starts its ids.
    pub fn letter(self) -> char {
        self.spelling().0
    }

    /// What people call it.
    pub fn label(self) -> &'static str {
        self.spelling().1
    }

    fn spelling(self) -> (char, &'static str) {
        match self {
            Self::Constraint => ('K', "Constraint"),
            Self::Limit => ('L', "Limit"),
            Self::Approval => ('A', "Approval"),
            Self::Blocker => ('B', "Blocker"),
            Self::Cleanup => ('M', "Cleanup"),
            Self::Decision => ('D', "Decision"),
            Self::Runtime => ('R', "Runtime"),
            Self::Ref => ('F', "Ref"),
            Self::Check => ('C', "Check"),
        }
    }

    /// Whether items of this kind bind the agent, so that no hand edit can take them away.
    pub fn binds(self) -> bool {
        matches!(
            self,
            Self::Constraint | Self::Limit | Self::Approval | Self::Blocker | Self::Cleanup
        )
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
        let (letter, digits) = id.split_at_checked(1).ok_or(())?;
        let kind = ItemKind::ALL
            .into_iter()
            .find(|kind| letter.to_ascii_uppercase().starts_with(kind.letter()))
            .ok_or(())?;
        Ok(Self { kind, number: digits.parse().map_err(drop)? })
    }
}

/// One numbered entry of a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    /// Its number among the items of its kind.
    pub number: u32,
    /// The user's text, on one line.
    pub text: String,
    /// Its kind, with what only that kind needs.
    pub detail: Detail,
}

impl Item {
    /// Its id.
    pub fn id(&self) -> ItemId {
        ItemId { kind: self.detail.kind(), number: self.number }
    }
}

/// An item's kind, with what only that kind needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Detail {
    /// See [`ItemKind::Constraint`].
    Constraint,
    /// See [`ItemKind::Limit`].
    Limit,
    /// See [`ItemKind::Approval`]. The text is the scope.
    Approval(Answer),
    /// See [`ItemKind::Blocker`].
    Blocker {
        /// The condition that releases it.
        until: String,
    },
    /// See [`ItemKind::Cleanup`]. The text is the server's name.
    Cleanup,
    /// See [`ItemKind::Decision`].
    Decision,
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
    },
}

impl Detail {
    /// The kind alone.
    pub fn kind(&self) -> ItemKind {
        match self {
            Self::Constraint => ItemKind::Constraint,
            Self::Limit => ItemKind::Limit,
            Self::Approval(_) => ItemKind::Approval,
            Self::Blocker { .. } => ItemKind::Blocker,
            Self::Cleanup => ItemKind::Cleanup,
            Self::Decision => ItemKind::Decision,
            Self::Runtime { .. } => ItemKind::Runtime,
            Self::Ref { .. } => ItemKind::Ref,
            Self::Check { .. } => ItemKind::Check,
        }
    }
}

/// What has been said to a request for approval.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Nothing yet.
    Pending,
    /// A person said yes.
    Granted {
        /// Where they said it.
        source: String,
        /// The files that they said it of.
        covers: Vec<Cover>,
    },
    /// A person said no.
    Denied {
        /// Where they said it.
        source: String,
    },
    /// The request was dropped. It holds nothing and authorizes nothing.
    Withdrawn {
        /// Why.
        because: String,
    },
}

/// A file or folder as it was when an approval was granted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cover {
    /// Its path from the project's folder.
    pub path: String,
    /// What must all still be there: each term of a contract file, or any other content as one.
    pub holds: BTreeSet<Digest>,
}
