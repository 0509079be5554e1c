//! Why a rule says no.

use wtk_model::{ErrorCode, HasCode};

/// A change that the rules do not allow. Nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, miette::Diagnostic)]
#[error("{message}")]
pub struct Refusal {
    /// The stable name of the cause.
    pub code: ErrorCode,
    /// The cause.
    pub message: String,
    /// What to do next.
    #[help]
    pub help: String,
}

impl Refusal {
    pub(crate) fn new(
        code: ErrorCode,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { code, message: message.into(), help: help.into() }
    }
}

impl HasCode for Refusal {
    fn error_code(&self) -> ErrorCode {
        self.code
    }
}
