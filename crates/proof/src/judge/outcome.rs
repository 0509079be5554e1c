//! What a run proves.

use crate::Termination;
use crate::runners::Summary;

/// What a run proves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The command succeeded, and if it is a test runner, a test passed.
    Passed,
    /// The command, or a test that it ran, did not succeed.
    Failed,
    /// Nothing failed, but no test ran, or not the expected one, or the run was interrupted.
    ProvedNothing,
}

/// An outcome and its ground.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    /// What the run proves.
    pub outcome: Outcome,
    /// A short phrase, such as "no test ran". It quotes no output, so it is safe to store.
    pub reason: String,
}

impl Outcome {
    pub(super) fn because(self, reason: impl Into<String>) -> Judgement {
        Judgement { outcome: self, reason: reason.into() }
    }
}

impl Judgement {
    pub(super) fn of(termination: Termination, summary: Summary) -> Self {
        use Outcome::{Failed, Passed, ProvedNothing};
        match (termination, summary) {
            (Termination::Interrupted, _) => ProvedNothing.because(termination.to_string()),
            (Termination::Exited(0), Summary::NoRunner) => Passed.because(termination.to_string()),
            (Termination::Exited(0), Summary::Passed) => Passed.because("tests passed"),
            (Termination::Exited(0), Summary::NoTest) => ProvedNothing.because("no test ran"),
            (Termination::Exited(0), Summary::NoProgram) => {
                ProvedNothing.because("exit code 0, but a program was not found")
            }
            (Termination::Exited(0), Summary::Failed) => {
                Failed.because("exit code 0, but the output reports a failure")
            }
            (Termination::Exited(_), Summary::NoTest) => {
                Failed.because(format!("{termination}; no test ran"))
            }
            _ => Failed.because(termination.to_string()),
        }
    }
}
