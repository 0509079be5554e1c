//! The steps that can be asked for.

use wtk_model::{Digest, DispatchState, ErrorCode, Ownership, RepoPath, words};

use crate::Refusal;
use crate::text::{clean, clean_optional};

/// One step of a transfer or a dispatch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// The owner offers the task, which freezes it.
    Offer {
        /// The successor's role.
        to: String,
        /// Why.
        reason: String,
        /// The slices that are handed over.
        slices: Vec<String>,
        /// The provider that the successor is to run on.
        provider: Option<String>,
        /// The slices are not finished, and a blocker is to say so.
        incomplete: bool,
        /// The uncommitted work goes to the remote too.
        with_work: bool,
        /// The changed paths that are held back from that.
        unsent: Vec<RepoPath>,
    },
    /// A successor takes the offer.
    Accept {
        /// What `recover` gave.
        token: String,
    },
    /// The owner takes the offer back.
    Abort {
        /// Why.
        reason: String,
    },
    /// The owner is gone, and a person said so.
    Take {
        /// Where they said it.
        source: String,
    },
    /// The owner is about to send out work.
    Dispatch {
        /// The slices, checks or other work.
        work: String,
        /// The role that it goes to.
        role: String,
    },
    /// Something has become known about a dispatch.
    Update {
        /// Which one.
        id: String,
        /// Its state now.
        state: DispatchState,
        /// The host's own id for the agent.
        agent: Option<String>,
    },
}

impl Step {
    /// This step with its texts checked and put on one line.
    pub fn cleaned(self) -> Result<Self, Refusal> {
        Ok(match self {
            Self::Offer { to, reason, slices, provider, incomplete, with_work, unsent } => {
                Self::Offer {
                    to: clean("--to", &to)?,
                    reason: clean("--reason", &reason)?,
                    slices: crate::Many(slices).ids().map(str::to_uppercase).collect(),
                    provider: clean_optional("--provider", provider.as_deref())?,
                    incomplete,
                    with_work,
                    unsent,
                }
            }
            Self::Accept { token } => Self::Accept { token: token.trim().to_owned() },
            Self::Abort { reason } => Self::Abort { reason: clean("--reason", &reason)? },
            Self::Take { source } => Self::Take { source: clean("--source", &source)? },
            Self::Dispatch { work, role } => {
                Self::Dispatch { work: clean("--work", &work)?, role: clean("--role", &role)? }
            }
            Self::Update { state: DispatchState::Pending, .. } => {
                let help = "use sent, unverifiable, failed, returned or terminated";
                return Err(Refusal::new(ErrorCode::Usage, "only a new dispatch is pending", help));
            }
            Self::Update { id, state, agent } => {
                let agent = clean_optional("--agent", agent.as_deref())?;
                Self::Update { id: clean("--id", &id)?.to_uppercase(), state, agent }
            }
        })
    }

    /// The command that asks for it.
    pub fn command(&self) -> &'static str {
        match self {
            Self::Offer { .. } => "transfer offer",
            Self::Accept { .. } => "transfer accept",
            Self::Abort { .. } => "transfer abort",
            Self::Take { .. } => "transfer take",
            Self::Dispatch { .. } => "dispatch start",
            Self::Update { .. } => "dispatch update",
        }
    }

    /// Identifies this step as taken `by` one agent in one checkout `from` one state.
    ///
    /// A process that died after its remote step finds this key there when it is run again.
    pub(super) fn key(&self, from: &Ownership, by: [&str; 2]) -> Digest {
        let what = match self {
            Self::Accept { token } => token.clone(),
            Self::Offer { slices, provider, incomplete, .. } => {
                let (slices, provider) = (words::list(slices), words::list(provider));
                format!("{incomplete} {slices} {provider} {}", self.describe(from))
            }
            step => step.describe(from),
        };
        let from = format!("{} {} {}", from.epoch, from.dispatched, words::list(from.shared));
        Digest::of([&what, by[0], by[1], &from])
    }

    /// What happened, for the journal. `ownership` is what the step led to.
    pub(super) fn describe(&self, ownership: &Ownership) -> String {
        let owner = ownership.owner.as_deref().unwrap_or_default();
        match self {
            Self::Offer { to, reason, .. } => format!("{owner} offered the task to {to}: {reason}"),
            Self::Accept { .. } => format!("{owner} accepted the task"),
            Self::Abort { reason } => format!("{owner} took the offer back: {reason}"),
            Self::Take { source } => format!("{owner} took the task over: {source}"),
            Self::Dispatch { work, role } => {
                format!("W{} pending: {work} to {role}", ownership.dispatched)
            }
            Self::Update { id, state, agent: Some(agent) } => {
                format!("{id} {state}, agent {agent}")
            }
            Self::Update { id, state, agent: None } => format!("{id} {state}"),
        }
    }
}
