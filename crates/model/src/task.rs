//! Tasks, and the layouts of their files.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a task's files are laid out.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[schemars(rename = "Route")]
pub enum Layout {
    /// `.specs/features/NAME/checks.md`, and `plan.md` if there.
    Lean,
    /// `.checks/NAME.md` and its `.tasks/*.md`.
    Modular,
    /// A feature with no checklist yet, or the project itself. The block is in `STATE.md`.
    Project,
    /// Agentit's state file.
    Agentit,
    /// `.wtk-handoff/tasks/NAME.md`, which Git never sees.
    Private,
}

/// Names one task within a project. It prints as `layout:name`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TaskId {
    /// The task's name.
    pub name: String,
    /// Its layout.
    #[serde(rename = "route")]
    pub layout: Layout,
}

impl TaskId {
    /// The task `name` in `layout`.
    pub fn new(layout: Layout, name: impl Into<String>) -> Self {
        Self { name: name.into(), layout }
    }

    /// The project's own handoff.
    pub fn project() -> Self {
        Self::new(Layout::Project, "project")
    }

    /// Whether the task belongs to one checkout, and has no file but ours.
    pub fn is_private(&self) -> bool {
        self.layout == Layout::Private
    }

    /// Whether this is the project's own handoff rather than a feature's.
    pub fn is_project(&self) -> bool {
        self.layout == Layout::Project && self.name == "project"
    }
}

impl fmt::Display for TaskId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.layout, self.name)
    }
}

/// A unit of work that can be checkpointed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    /// Its name and layout.
    pub id: TaskId,
    /// The file that holds its block, or will, from the project's folder.
    pub handoff: String,
}
