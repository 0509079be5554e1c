//! Who owns a task, and what work they have sent out.

use std::collections::BTreeSet;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Digest, RepoPath, Timestamp, is_default};

/// Who is calling. All of it is a convention between agents, not authentication.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Caller {
    /// The name given with `--as`.
    pub name: Option<String>,
    /// A digest of the host's id for the agent session.
    pub session: Option<Digest>,
    /// Whether the command was typed at a terminal that is no agent's.
    pub is_person: bool,
}

/// The ownership of a task. It has no owner until its first offer or dispatch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ownership {
    /// Rises with every change of ownership, and never falls.
    pub epoch: u64,
    /// The owner's name.
    pub owner: Option<String>,
    /// The offer that is out. While there is one, the task is frozen.
    #[serde(skip_serializing_if = "is_default")]
    pub offer: Option<Offer>,
    /// How the owner came by the task.
    #[serde(skip_serializing_if = "is_default")]
    pub handover: Option<Handover>,
    /// The names that have handed the task over.
    #[serde(skip_serializing_if = "is_default")]
    pub fenced_names: BTreeSet<String>,
    /// The agent sessions that have.
    #[serde(skip_serializing_if = "is_default")]
    pub fenced_sessions: BTreeSet<Digest>,
    /// The dispatches that are live.
    #[serde(skip_serializing_if = "is_default")]
    pub dispatches: Vec<Dispatch>,
    /// The last dispatch number given out.
    #[serde(skip_serializing_if = "is_default")]
    pub dispatched: u32,
    /// Identifies the last step that was made on a remote too.
    #[serde(skip_serializing_if = "is_default")]
    pub shared: Option<Digest>,
    /// The remote that steps must go through, by the name that it had where the last one was made.
    #[serde(skip_serializing_if = "is_default")]
    pub remote: Option<String>,
    /// Others who own it just as much, by steps that neither saw the owner's nor were seen by it.
    #[serde(skip)]
    pub rivals: BTreeSet<String>,
}

impl Ownership {
    /// What a step of ownership records: all but the dispatches, which are facts of their own.
    pub fn step(&self) -> Self {
        Self { dispatches: Vec::new(), dispatched: 0, rivals: BTreeSet::new(), ..self.clone() }
    }
}

/// A task that waits for a successor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    /// The role that it is offered to.
    pub to: String,
    /// Why.
    pub reason: String,
    /// The slices that are handed over as finished.
    #[serde(default, skip_serializing_if = "is_default")]
    pub slices: Vec<String>,
    /// The provider that the successor is to run on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub provider: Option<String>,
    /// When it was made.
    pub at: Timestamp,
    /// The code and the contract that were offered.
    pub content: Digest,
    /// The agent session that made it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub session: Option<Digest>,
    /// Whether the uncommitted work was sent to the remote with it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_work: bool,
    /// The changed paths that were held back from that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unsent: Vec<RepoPath>,
}

/// The acknowledgement of a change of owner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handover {
    /// The former owner.
    pub from: Option<String>,
    /// When.
    pub at: Timestamp,
    /// On what grounds.
    pub grounds: Grounds,
}

/// Why a task has a new owner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grounds {
    /// They accepted an offer to this role.
    Accepted(String),
    /// A person said, at this source, that the owner is gone.
    Taken(String),
}

/// Work that the owner sent to another agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Dispatch {
    /// Its id, such as `W1`.
    pub id: String,
    /// The slices, checks or other work that it covers.
    pub work: String,
    /// The role that it went to.
    pub role: String,
    /// What was last known of it.
    pub state: DispatchState,
    /// The host's own id for the agent.
    pub agent: Option<String>,
}

impl Dispatch {
    /// The letter that starts its id.
    pub const LETTER: char = 'W';

    /// The number in the id of a dispatch.
    pub fn number(id: &str) -> Option<u32> {
        id.strip_prefix(Self::LETTER)?.parse().ok()
    }
}

/// What was last known of a dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DispatchState {
    /// It is on record and may not have been sent.
    Pending,
    /// The host took it.
    Sent,
    /// Nobody can tell whether an agent has it.
    Unverifiable,
    /// It could not be sent.
    Failed,
    /// The agent reported back.
    Returned,
    /// The agent was stopped.
    Terminated,
}

impl DispatchState {
    /// Whether an agent may still be doing the work.
    pub fn is_live(self) -> bool {
        matches!(self, Self::Pending | Self::Sent | Self::Unverifiable)
    }
}

impl fmt::Display for DispatchState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Dispatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}: {} to {}", self.id, self.state, self.work, self.role)?;
        self.agent.iter().try_for_each(|agent| write!(f, ", agent {agent}"))
    }
}
