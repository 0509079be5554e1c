//! Tasks and the routes by which their files are laid out.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a task's files are laid out.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Route {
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

impl Route {
    /// Every route.
    pub const ALL: [Self; 5] =
        [Self::Lean, Self::Modular, Self::Project, Self::Agentit, Self::Private];

    /// The name that users type.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Lean => "lean",
            Self::Modular => "modular",
            Self::Project => "project",
            Self::Agentit => "agentit",
            Self::Private => "private",
        }
    }

    /// The route that users call `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|route| route.as_str() == name)
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// Names one task within a project. It prints as `route:name`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TaskId {
    /// The task's name.
    pub name: String,
    /// Its route.
    pub route: Route,
}

impl TaskId {
    /// The task `name` on `route`.
    pub fn new(route: Route, name: impl Into<String>) -> Self {
        Self { name: name.into(), route }
    }

    /// Whether this is the project's own handoff rather than a feature's.
    pub fn is_project(&self) -> bool {
        self.route == Route::Project && self.name == "project"
    }
}

impl fmt::Display for TaskId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.route, self.name)
    }
}

/// A unit of work that can be checkpointed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    /// Its name and route.
    pub id: TaskId,
    /// The file that holds its block, or will, from the project's folder.
    pub handoff: String,
}
