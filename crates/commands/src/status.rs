//! `status`: a line for each task.

use schemars::JsonSchema;
use serde::Serialize;
use wtk_model::report::{Recovery, TaskRef};
use wtk_model::{CheckStatus, Finding, Verdict};
use wtk_reconcile::{file_unreadable, presented};
use wtk_tasks::{LoadedTask, ProjectView, parallel};

use crate::{Project, Result};

/// How every task of a project stands.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Status {
    /// The tasks, by name.
    pub tasks: Vec<TaskStatus>,
    /// The files that all tasks share, and that cannot be read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
}

/// How one task stands.
#[derive(Debug, Serialize, JsonSchema)]
pub struct TaskStatus {
    /// Which one.
    #[serde(flatten)]
    pub task: TaskRef,
    /// What `recover` says of it; `blocked` if it cannot be read.
    pub verdict: Verdict,
    /// Its revision.
    pub revision: Option<u64>,
    /// The phase of its work.
    pub phase: Option<String>,
    /// Its next action.
    pub next: Option<String>,
    /// How many of its checks have each status.
    pub checks: Tally,
    /// The default branch, if its work has landed there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub landed_on: Option<String>,
    /// Why it cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// How many checks have each status.
#[derive(Debug, Serialize, JsonSchema)]
#[allow(missing_docs, reason = "each is a status")]
pub struct Tally {
    pub total: usize,
    pub passed: usize,
    pub failed: usize,
    pub stale: usize,
    pub unsupported: usize,
    pub open: usize,
}

/// Recovers every task from one `git status`. One that cannot be read hides no other.
pub fn status(project: &Project) -> Result<Status> {
    let view = ProjectView::start(project)?;
    // All files are read first, while Git is still at work.
    let mut read = view.each_task(|task| (task, LoadedTask::read(&view, task, None)));
    // Beside features, a state file that holds nothing but decisions is no task.
    if read.len() > 1 {
        read.retain(|(_, loaded)| loaded.as_ref().map_or(true, LoadedTask::is_task));
    }
    // A failure of Git is the command's, not any one task's.
    view.git.checkout()?;
    let tasks = parallel::map(read, |(task, loaded)| {
        let recovered = loaded.and_then(|mut it| Ok(it.examine(&view)?.recovery()));
        TaskStatus::new(TaskRef::new(task, view.argument(&task.id), None), recovered)
    });
    let findings = view.faults.iter().map(|it| presented(file_unreadable(it), &project.standpoint));
    Ok(Status { tasks, findings: findings.collect() })
}

impl TaskStatus {
    fn new(task: TaskRef, recovered: Result<Recovery>) -> Self {
        let error = recovered.as_ref().err().map(|error| error.report().error.message);
        let blocked = |_| Recovery { verdict: Verdict::Blocked, ..Recovery::default() };
        let Recovery { verdict, revision, phase, next, checks, landed, .. } =
            recovered.unwrap_or_else(blocked);
        let count = |status| checks.iter().filter(|check| check.status == status).count();
        let checks = Tally {
            total: checks.len(),
            passed: count(CheckStatus::Passed),
            failed: count(CheckStatus::Failed),
            stale: count(CheckStatus::Stale),
            unsupported: count(CheckStatus::Unsupported),
            open: count(CheckStatus::Open),
        };
        let (next, landed_on) = (next.map(|next| next.text), landed.map(|landed| landed.on));
        Self { task, verdict, revision, phase, next, checks, landed_on, error }
    }
}
