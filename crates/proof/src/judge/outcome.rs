//! What a run proves.

use wtk_model::Counts;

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
    /// The runners' own count of the whole run. Without one, the basis is the exit code.
    pub counts: Option<Counts>,
}

impl Outcome {
    pub(super) fn because(self, reason: impl Into<String>) -> Judgement {
        Judgement { outcome: self, reason: reason.into(), counts: None }
    }
}
