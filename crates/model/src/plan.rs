//! The plan of another workflow, which a private task can follow.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Digest, Statement, is_default};

/// The way of working that a plan was written for.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Workflow {
    /// GitHub Spec Kit.
    SpecKit,
    /// OpenSpec.
    Openspec,
    /// Kiro.
    Kiro,
    /// GSD.
    Gsd,
    /// The superpowers skills.
    Superpowers,
    /// Any other Markdown file.
    Markdown,
}

/// Names one plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlanId {
    /// Its file or folder, from the checkout's root; a whole path if it is outside.
    pub path: String,
    /// Its workflow.
    pub workflow: Workflow,
}

/// What a record keeps of the plan that it follows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Following {
    /// The plan.
    #[serde(flatten)]
    pub plan: PlanId,
    /// The summaries and archived copies that were there at the start. Only another ends the task.
    #[serde(default, skip_serializing_if = "is_default")]
    pub old_ends: Vec<String>,
    /// The steps that were ticked when stock was last taken.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ticked: BTreeSet<Digest>,
}

/// What a plan has beyond the rest of its contract.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// Which plan it is, and where it is now.
    pub id: PlanId,
    /// Its steps, in file order.
    pub steps: Vec<Step>,
    /// The files that it is made of. A folder, with a final `/`, stands for all Markdown in it.
    pub own_files: Vec<String>,
    /// What the workflow's own progress file says.
    pub progress: Option<Statement>,
}

/// One step of a plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// Its number in the plan, such as `T012` or `2.1`, or else its position.
    pub id: String,
    /// What it says, with that number.
    pub statement: Statement,
    /// What it asks, without the number and the marks before it.
    pub action: String,
    /// Tells it from every other step, whatever its number and its box.
    pub digest: Digest,
    /// The heading that it stands under. Steps with the same words may differ by nothing else.
    pub heading: Digest,
    /// What the plan claims of it.
    pub state: StepState,
}

/// What a plan claims of a step. None of it is evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepState {
    /// It is still to do.
    Open,
    /// It is not ticked, but the workflow's progress file calls it complete.
    Reported,
    /// It is ticked.
    Ticked,
}

/// How far a plan says that it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct StepCount {
    /// How many steps it has.
    pub total: usize,
    /// How many of those are ticked.
    pub ticked: usize,
}

impl StepCount {
    /// Counts the steps that have these `states`.
    pub fn of(states: impl Iterator<Item = StepState>) -> Self {
        states.fold(Self::default(), |count, state| Self {
            total: count.total + 1,
            ticked: count.ticked + usize::from(state == StepState::Ticked),
        })
    }
}

impl Plan {
    /// The steps that are still to do.
    pub fn open_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.state == StepState::Open)
    }

    /// The steps that are ticked.
    pub fn ticked_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.state == StepState::Ticked)
    }

    /// Whether the file at `path`, from the checkout's root, is one of its own.
    pub fn owns(&self, path: &str) -> bool {
        let is_markdown = path.rsplit_once('.').is_some_and(|(_, extension)| extension == "md");
        self.own_files
            .iter()
            .any(|own| own == path || (own.ends_with('/') && is_markdown && path.starts_with(own)))
    }

    /// The globs that take its own files out of a check's inputs.
    pub fn exclusions(&self) -> impl Iterator<Item = String> {
        let inside = self.own_files.iter().filter(|own| !own.starts_with('/'));
        inside.map(|own| {
            let escaped = globset::escape(&own.replace('\\', r"\\")).replace(", ", ",[ ]");
            format!("!{escaped}{}", if own.ends_with('/') { "**/*.md" } else { "" })
        })
    }
}
