//! `status`: a line for each task.

mod everywhere;

use schemars::JsonSchema;
use serde::Serialize;
use wtk_model::report::{ApprovalStatus, OpenPlan, Recovery, TaskRef};
use wtk_model::{Actor, CheckStatus, Effect, Finding, Task, Timestamp, Verdict};
use wtk_reconcile::{file_unreadable, presented};
use wtk_tasks::{LoadedTask, ProjectView, parallel};

pub use self::everywhere::status_everywhere;
use crate::{Project, Result};

/// How every task of a project stands.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Status {
    /// The tasks, by name.
    pub tasks: Vec<TaskStatus>,
    /// The plans with open steps that no task follows, the latest changed first.
    pub plans: Vec<OpenPlan>,
    /// The files that all tasks share, and that cannot be read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// Whether there are packages below, or other worktrees with records.
    #[serde(skip)]
    pub has_other_places: bool,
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
    /// The branch that its worktree has checked out.
    pub branch: Option<String>,
    /// When its record was last written.
    #[schemars(with = "Option<String>")]
    pub updated: Option<Timestamp>,
    /// What waits for a person: the ids of approvals and questions, and the codes of other findings.
    pub waiting: Vec<String>,
    /// Whether it was last checkpointed on that branch, or never.
    #[serde(skip)]
    is_on_its_branch: bool,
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
    let plans = view.open_plans()?;
    let status = of_view(&view, |_| true)?;
    let has_other_places =
        project.other_worktrees_in_use().next().is_some() || !view.projects_below()?.is_empty();
    Ok(Status { plans, has_other_places, ..status })
}

/// The status of the tasks of `view` that are `wanted`.
fn of_view(view: &ProjectView<'_>, wanted: impl Fn(&Task) -> bool) -> Result<Status> {
    let project = view.project;
    // All files are read first, while Git is still at work.
    let mut read = view.each_task(wanted, |task| (task, LoadedTask::read(view, task, None)));
    // Beside features, a state file that holds nothing but decisions is no task.
    if read.len() > 1 {
        read.retain(|(_, loaded)| loaded.as_ref().map_or(true, LoadedTask::is_task));
    }
    // A failure of Git is the command's, not any one task's.
    view.git.checkout()?;
    let tasks = parallel::map(read, |(task, loaded)| {
        let facts = loaded.as_ref().map(|it| (it.updated(view), it.is_on_its_branch(view)));
        let (updated, is_on_its_branch) = facts.unwrap_or((None, true));
        let recovered = loaded.and_then(|mut it| Ok(it.examine(view)?.recovery()));
        let task = project.fully_placed(TaskRef::new(task, view.argument(&task.id), None));
        TaskStatus {
            branch: view.git.branch.clone(),
            updated,
            is_on_its_branch,
            ..TaskStatus::new(task, recovered)
        }
    });
    let findings = view.faults.iter().map(|it| presented(file_unreadable(it), &project.standpoint));
    Ok(Status { tasks, findings: findings.collect(), ..Status::default() })
}

impl TaskStatus {
    fn new(task: TaskRef, recovered: Result<Recovery>) -> Self {
        let error = recovered.as_ref().err().map(|error| error.report().error.message);
        let blocked = |_| Recovery { verdict: Verdict::Blocked, ..Recovery::default() };
        let recovery = recovered.unwrap_or_else(blocked);
        let waiting = waiting(&recovery);
        let Recovery { verdict, revision, phase, next, checks, landed, .. } = recovery;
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
        let (branch, updated, is_on_its_branch) = (None, None, true);
        Self {
            task,
            verdict,
            revision,
            phase,
            next,
            checks,
            branch,
            updated,
            waiting,
            is_on_its_branch,
            landed_on,
            error,
        }
    }
}

/// A request waits for its answer whether or not it holds the next action.
fn waiting(recovery: &Recovery) -> Vec<String> {
    if recovery.verdict == Verdict::Done {
        return Vec::new();
    }
    let unanswered = recovery
        .approvals
        .iter()
        .filter(|it| it.status.is_open() && it.status != ApprovalStatus::Denied);
    let mut ids: Vec<String> = unanswered.map(|approval| approval.id.clone()).collect();
    let asked =
        recovery.findings.iter().filter(|it| it.actor == Actor::Person && it.effect > Effect::Info);
    for id in asked.map(|it| it.subject.clone().unwrap_or_else(|| it.code.to_string())) {
        if !ids.contains(&id) {
            ids.push(id);
        }
    }
    ids
}
