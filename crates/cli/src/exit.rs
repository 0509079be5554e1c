//! The exit codes. Scripts rely on them.

use std::process::ExitCode;

use wtk_model::{ErrorClass, Verdict};

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// Success; the verdict `ready` or `done`.
    Success = 0,
    /// The disk or Git failed, or state cannot be written. Nothing was lost.
    Failed = 1,
    /// Bad input. Nothing was written.
    Invalid = 2,
    /// The verdict `stale`; a proof or an audit did not pass.
    Stale = 3,
    /// The verdict `blocked`.
    Blocked = 4,
    /// No task could be chosen.
    NoTask = 5,
    /// Another revision, another owner, a frozen task, or a lock held too long.
    Conflict = 6,
    /// `prove` was asked to stop. The results already earned were kept.
    Interrupted = 130,
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Ready | Verdict::Done | Verdict::Unrecorded => Self::Success,
            Verdict::Stale => Self::Stale,
            Verdict::Blocked => Self::Blocked,
            Verdict::Ambiguous | Verdict::Empty => Self::NoTask,
        }
    }
}

impl From<ErrorClass> for Exit {
    fn from(class: ErrorClass) -> Self {
        match class {
            ErrorClass::Failed => Self::Failed,
            ErrorClass::Invalid => Self::Invalid,
            ErrorClass::Blocked => Self::Blocked,
            ErrorClass::NoTask => Self::NoTask,
            ErrorClass::Conflict => Self::Conflict,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
