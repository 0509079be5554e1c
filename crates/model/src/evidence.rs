//! The results of proofs, each bound to the content and the wording that it was earned on.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{CheckId, Content, Counts, Digest, Fingerprint, RepoPath, Timestamp};

/// How a check's proofs went. The order is from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// A proof did not pass.
    Fail,
    /// A command succeeded but ran no test.
    NoTest,
    /// Every command passed; a proof in prose has yet to be observed.
    Unobserved,
    /// Every proof passed.
    Pass,
}

/// How the commands of a run were judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// By their exit codes alone.
    ExitCode,
    /// By a runner's own count too.
    Tests(Counts),
}

/// What came of proving one check.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    /// How it went.
    pub outcome: Outcome,
    /// The check's wording at the time.
    pub wording: Digest,
    /// When.
    pub at: Timestamp,
    /// What was seen, when the result was observed rather than run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed: Option<String>,
    /// Why a run did not pass, in our words. A command's output is never kept here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Some of the paths that changed while the proofs ran. Such a result never counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub disturbed: Option<Vec<RepoPath>>,
    /// How its commands were judged; none if it has none, and in format 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
    /// What its declared inputs held. The result then counts wherever they hold the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Digest>,
}

impl Evidence {
    /// A result of which nothing more is known.
    pub fn new(outcome: Outcome, wording: Digest, at: Timestamp) -> Self {
        let (observed, reason, disturbed, basis, inputs) = Default::default();
        Self { outcome, wording, at, observed, reason, disturbed, basis, inputs }
    }

    /// The runners' own count, if there was one.
    pub fn counts(&self) -> Option<Counts> {
        match self.basis? {
            Basis::Tests(counts) => Some(counts),
            Basis::ExitCode => None,
        }
    }
}

/// The results earned on one state of the code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// That state; unknown outside Git.
    pub content: Option<Content>,
    /// The last result of each check on it.
    pub results: BTreeMap<CheckId, Evidence>,
}

impl Run {
    /// The fingerprint of the code that the results were earned on; none outside Git.
    pub fn fingerprint(&self) -> Option<&Fingerprint> {
        self.content.as_ref().map(|content| &content.fingerprint)
    }
}

/// What is known of a check for the content as it is now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CheckStatus {
    /// Every proof passed on this very content and wording.
    Passed,
    /// A proof did not pass on this very content and wording.
    Failed,
    /// It has a result, for other content or other wording.
    Stale,
    /// It is claimed with no evidence, or its command ran no test.
    Unsupported,
    /// Nothing is known.
    Open,
}

impl CheckStatus {
    /// Every status.
    pub const ALL: [Self; 5] =
        [Self::Passed, Self::Failed, Self::Stale, Self::Unsupported, Self::Open];
}

impl fmt::Display for CheckStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
