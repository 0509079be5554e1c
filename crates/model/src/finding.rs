//! What a recovery found, and what that means for the next action.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::Repair;

/// Whether the next action may start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It may. The agent continues and asks nothing.
    Ready,
    /// Something must be repaired first, and the agent can do that alone.
    Stale,
    /// Dependent work stops.
    Blocked,
    /// The task is finished.
    Done,
    /// Several tasks could be meant.
    Ambiguous,
    /// There is no unfinished task, and the log of an agent session is all that there is.
    Unrecorded,
    /// There is no unfinished task.
    #[default]
    Empty,
}

/// What a finding does to the verdict. The order is from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    /// Nothing; it is worth knowing.
    Info,
    /// The verdict is at least `stale`.
    Stale,
    /// The verdict is `blocked`.
    Blocked,
}

impl From<Effect> for Verdict {
    fn from(worst: Effect) -> Self {
        match worst {
            Effect::Info => Self::Ready,
            Effect::Stale => Self::Stale,
            Effect::Blocked => Self::Blocked,
        }
    }
}

/// The kinds of finding. The reference describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Code")]
#[allow(missing_docs, reason = "the reference has the table")]
pub enum FindingCode {
    WorktreeChanged,
    HeadAdvanced,
    HeadRewritten,
    HeadDiverged,
    HeadUnknown,
    BranchChanged,
    WorkLost,
    WorkElsewhere,
    WorkLanded,
    RefMissing,
    OperationInProgress,
    CheckStale,
    CheckFailed,
    CheckUnsupported,
    CheckOpen,
    CheckWeakened,
    TestsShrunk,
    VerificationFailed,
    BuildNotPassed,
    ChecksUnreadable,
    ApprovalOpen,
    BlockerOpen,
    ContractMissing,
    ContractChanged,
    ContractProblem,
    FileUnreadable,
    DecisionSuperseded,
    ReviewStale,
    NoCheckpoint,
    BlockMissing,
    BlockIncomplete,
    CopyUnreadable,
    BindingEdited,
    BlockDamaged,
    NotesChanged,
    EditedByHand,
    RouteConfigChanged,
    RouteChanged,
    TransferOpen,
    NotOwner,
    OwnershipConflict,
    NoGit,
    UnrecordedTurns,
    Credential,
    PrivateStateTracked,
    DispatchLive,
    CleanupOwed,
}

/// Who can settle a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Actor {
    /// The agent, alone.
    Agent,
    /// Only a person's word. The agent asks the `question`, and the `repair` records a yes.
    Person,
}

/// One difference between the record and the world.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Finding {
    /// Its kind.
    pub code: FindingCode,
    /// What it does to the verdict.
    pub effect: Effect,
    /// What was found, in whole sentences.
    pub message: String,
    /// Who can settle it.
    pub actor: Actor,
    /// What to ask, where only a person can settle it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// The command that deals with it.
    #[schemars(with = "String")]
    pub repair: Repair,
    /// The texts in `repair` that you must fill in; none if it runs as printed.
    pub placeholders: Vec<String>,
    /// The check, approval, blocker or decision that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// More about it: a diff, or the refs of records.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub detail: Vec<String>,
}

impl Finding {
    /// A finding that the agent can settle, with no subject or detail.
    pub fn new(
        code: FindingCode,
        effect: Effect,
        message: impl Into<String>,
        repair: impl Into<Repair>,
    ) -> Self {
        let repair = repair.into();
        Self {
            code,
            effect,
            message: message.into(),
            actor: Actor::Agent,
            question: None,
            placeholders: repair.placeholders(),
            repair,
            subject: None,
            detail: Vec::new(),
        }
    }

    /// Leaves it to a person, who is to be asked `question`.
    pub fn asking(self, question: impl Into<String>) -> Self {
        Self { actor: Actor::Person, question: Some(question.into()), ..self }
    }

    /// Gives it another repair.
    pub fn set_repair(&mut self, repair: Repair) {
        (self.placeholders, self.repair) = (repair.placeholders(), repair);
    }

    /// Names what it is about.
    pub fn about(self, subject: &impl ToString) -> Self {
        Self { subject: Some(subject.to_string()), ..self }
    }

    /// Adds more about it.
    pub fn with_detail(self, detail: Vec<String>) -> Self {
        Self { detail, ..self }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for FindingCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
