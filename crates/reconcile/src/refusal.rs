//! Why a rule says no.

/// A change that the rules do not allow. Nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    /// What sort of no it is.
    pub objection: Objection,
    /// A stable name for the cause.
    pub code: &'static str,
    /// The cause.
    pub message: String,
    /// What to do next.
    pub help: String,
}

/// What sort of no a [`Refusal`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objection {
    /// The request itself is wrong.
    Invalid,
    /// Something open or unproven stands in its way.
    Blocked,
    /// Somebody else has changed or owns the task.
    Conflict,
}

impl Objection {
    /// A refusal of this sort.
    pub fn because(
        self,
        code: &'static str,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Refusal {
        Refusal { objection: self, code, message: message.into(), help: help.into() }
    }
}
