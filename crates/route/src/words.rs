//! The closed sets of words that settings, flags and snapshots are made of.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// A value that is spelled as one of a few fixed, case-sensitive words.
pub(crate) trait Word: Copy + FromStr + Into<&'static str> + VariantArray {
    fn as_str(self) -> &'static str {
        self.into()
    }

    fn parse(text: &str) -> Option<Self> {
        text.parse().ok()
    }

    fn choices() -> String {
        list(Self::VARIANTS.iter().map(|word| word.as_str()))
    }
}

impl<T: Copy + FromStr + Into<&'static str> + VariantArray> Word for T {}

/// Joins words for a message, each as a code span.
pub(crate) fn list<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let spans: Vec<_> = words.into_iter().map(|word| format!("`{word}`")).collect();
    spans.join(", ")
}

/// The host that runs an agent.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Provider {
    Claude,
    Codex,
    Cursor,
}

/// An agent's job. Alphabetical, because a snapshot's keys are written in this order.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Role {
    DeepReviewer,
    Designer,
    Explorer,
    Implementer,
    Planner,
    Verifier,
}

/// How hard a model is asked to think.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Effort {
    Low,
    Medium,
    High,
    XHigh,
    Max,
    Ultra,
}

/// Whether slices may be built side by side.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum ParallelMode {
    Assisted,
    Disabled,
}

/// How much a feature's verification demands.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum VerificationProfile {
    Light,
    Standard,
    Ui,
}

/// What drives the browser in QA. It is validated and never frozen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum BrowserAdapter {
    Auto,
    Jev,
    PlaywrightMcp,
    Orca,
    Maestri,
    Manual,
}

impl Role {
    /// The roles that a route assigns: all but the planner, who is the session itself.
    pub(crate) const DELEGATED: [Self; 5] =
        [Self::DeepReviewer, Self::Designer, Self::Explorer, Self::Implementer, Self::Verifier];

    /// The stage that this role works on, in snapshots that freeze stages.
    pub(crate) fn stage(self) -> &'static str {
        match self {
            Self::DeepReviewer => "deep_review",
            Self::Designer => "design",
            Self::Explorer => "exploration",
            Self::Implementer => "implementation",
            Self::Planner => "planning",
            Self::Verifier => "verification",
        }
    }
}

impl Provider {
    pub(crate) fn supports(self, effort: Effort) -> bool {
        (self, effort) != (Self::Claude, Effort::Ultra)
    }
}

/// A model and its effort.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Model {
    pub(crate) name: String,
    pub(crate) effort: Effort,
}

impl Model {
    /// Whether `name` can be written unescaped in every provider's agent file.
    pub(crate) fn is_valid_name(name: &str) -> bool {
        let unfit = |c: char| c.is_whitespace() || c.is_ascii_control() || "\\[]\"".contains(c);
        !name.is_empty() && !name.contains(unfit)
    }
}
