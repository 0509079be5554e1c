//! `audit`: what should stop a merge or a release. It writes nothing and runs no project command.

mod leaks;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use wtk_model::report::{Approval, ApprovalStatus, RECEIPT, Recovery, TaskRef};
use wtk_model::{Finding, FindingCode, Task, words};
use wtk_reconcile::{file_unreadable, presented};
use wtk_tasks::{LoadedTask, ProjectView, parallel};

use crate::{Project, Result};

/// How much an audit asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rigour {
    /// Sound blocks, and nothing private in what is shared.
    Merge,
    /// That, and every check passed with nothing open, live or owed.
    Release,
}

/// What to audit, and how.
#[derive(Clone, Copy, Debug)]
pub struct AuditRequest<'a> {
    /// How much it asks for.
    pub rigour: Rigour,
    /// In a Git hook, the index that is about to be committed.
    pub index: Option<&'a Path>,
}

/// What an audit found.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Audit {
    /// Whether it found nothing.
    pub passed: bool,
    /// The tasks that it covered.
    pub tasks: Vec<TaskRef>,
    /// What it found.
    pub findings: Vec<Fault>,
    /// What you should know, though it fails nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
}

/// A finding, and whose it is.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Fault {
    /// The task's name; none if it is about the checkout or a file that tasks share.
    pub task: Option<String>,
    /// With `--all`, the folder of its project.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    /// What was found.
    #[serde(flatten)]
    pub finding: Finding,
}

/// Audits the named task, or else every task that has files. One that cannot be read hides no other.
pub fn audit(project: &Project, task: Option<&str>, request: AuditRequest<'_>) -> Result<Audit> {
    let view = ProjectView::start(project)?;
    let examined = match task {
        Some(_) => vec![examine(&view, view.select(task)?, request)?],
        None => examine_all(&view, request, |_| true)?,
    };
    let mut audit = sum_up(&view, examined)?;
    if view.tasks.iter().all(|task| !task.id.is_project())
        && task != Some("project")
        && !view.rules().is_empty()
    {
        let rules = examine(&view, view.load(&view.itself().id)?, request)?;
        audit.notices.extend(rules.notices.iter().map(|notice| format!("project: {notice}")));
    }
    let below = if audit.tasks.is_empty() { view.names_of_projects_below()? } else { Vec::new() };
    if !below.is_empty() {
        let folders = words::some_of(below, 8);
        audit.notices.push(format!(
            "There are projects below, in {folders}. `wtk-handoff audit --all` covers their tasks."
        ));
    }
    Ok(audit)
}

/// Audits every project of the checkout.
pub fn audit_everywhere(here: &Project, request: AuditRequest<'_>) -> Result<Audit> {
    let top = here.neighbour(here.root())?;
    let view = ProjectView::start(&top)?;
    let of_package = |dir: PathBuf| -> Result<Audit> {
        let project = here.neighbour(&dir)?;
        let view = ProjectView::start(&project)?;
        // Every project of a checkout sees its private tasks.
        let audit = sum_up(&view, examine_all(&view, request, |task| !task.id.is_private())?)?;
        Ok(audit.placed_in(&project))
    };
    let mut all = sum_up(&view, examine_all(&view, request, |_| true)?)?.placed_in(&top);
    for audit in parallel::map_slow(view.projects_below()?, of_package) {
        let Audit { passed, tasks, mut findings, notices } = audit?;
        // The top project has found those for the whole checkout.
        findings.retain(|it| it.finding.code != FindingCode::PrivateStateTracked);
        all.passed &= passed;
        all.tasks.extend(tasks);
        all.findings.extend(findings);
        all.notices.extend(notices);
    }
    Ok(all)
}

impl Audit {
    fn placed_in(mut self, project: &Project) -> Self {
        let folder = if project.prefix.is_empty() { "." } else { &project.prefix };
        let places = self.tasks.iter_mut().map(|task| &mut task.project);
        for place in places.chain(self.findings.iter_mut().map(|fault| &mut fault.project)) {
            *place = Some(folder.to_owned());
        }
        self
    }
}

fn sum_up(view: &ProjectView<'_>, examined: Vec<Examined>) -> Result<Audit> {
    let (mut audit, mut leaks) = (Audit::default(), Vec::new());
    for Examined { task, is_task, faults, notices, credentials } in examined {
        let owned = |finding| Fault { task: Some(task.name.clone()), project: None, finding };
        audit.findings.extend(faults.into_iter().map(owned));
        audit.notices.extend(notices.iter().map(|notice| format!("{}: {notice}", task.name)));
        leaks.extend(credentials);
        audit.tasks.extend(is_task.then_some(task));
    }
    // Several tasks can have their blocks in one file.
    let mut seen = HashSet::new();
    leaks.retain(|leak| seen.insert(leak.message.clone()));
    leaks.extend(leaks::tracked(view)?);
    leaks.extend(view.faults.iter().map(file_unreadable));
    let shared = leaks.into_iter().map(|finding| presented(finding, &view.project.standpoint));
    audit.findings.extend(shared.map(|finding| Fault { task: None, project: None, finding }));
    Ok(Audit { passed: audit.findings.is_empty(), ..audit })
}

struct Examined {
    task: TaskRef,
    /// A state file that holds nothing but decisions is searched, and not counted.
    is_task: bool,
    faults: Vec<Finding>,
    notices: Vec<String>,
    credentials: Vec<Finding>,
}

fn examine_all(
    view: &ProjectView<'_>,
    request: AuditRequest<'_>,
    wanted: impl Fn(&Task) -> bool,
) -> Result<Vec<Examined>> {
    // A failure of Git is the command's, not any one task's.
    view.git.checkout()?;
    let examine_one = |task: &Task| {
        let loaded = LoadedTask::read(view, task, None)?;
        let is_over = task.id.is_private() && loaded.candidate(view).is_none();
        // Removing a task's files settles no approval, no blocker and no failure.
        let record = &loaded.stored.record;
        let has_failed = record.books.done.is_none()
            && record.ledger.marks.values().any(|it| it.failed.is_some());
        let still_waits =
            request.rigour == Rigour::Release && (record.outline().is_waiting || has_failed);
        let is_covered = !is_over && (!loaded.has_lost_its_file() || still_waits);
        is_covered.then(|| examine(view, loaded, request)).transpose()
    };
    let each = view.each_task(wanted, |task| {
        examine_one(task).unwrap_or_else(|error| {
            let fault = error.as_fault(&task.handoff);
            let is_own = !view.faults.contains(&fault);
            let finding = presented(file_unreadable(&fault), &view.project.standpoint);
            Some(Examined {
                task: TaskRef::new(task, view.argument(&task.id), None),
                is_task: true,
                faults: Vec::from_iter(is_own.then_some(finding)),
                notices: Vec::new(),
                credentials: Vec::new(),
            })
        })
    });
    Ok(each.into_iter().flatten().collect())
}

fn examine(
    view: &ProjectView<'_>,
    mut loaded: LoadedTask,
    request: AuditRequest<'_>,
) -> Result<Examined> {
    let task_state = loaded.examine(view)?;
    let recovery = task_state.recovery();
    let mut faults = task_state.block_faults(&recovery);
    let is_release = request.rigour == Rigour::Release;
    if is_release {
        faults.extend(task_state.release_faults(&recovery));
    }
    // Committing a part of the work is ordinary, so it fails only a release.
    let mut staged =
        request.index.map(|index| loaded.staged_fault(view, index)).transpose()?.flatten();
    faults.extend(staged.take_if(|_| is_release));
    let notices =
        staged.map(|finding| finding.message).into_iter().chain(grants(&recovery)).collect();
    let credentials = leaks::credentials(view, &loaded)?;
    let is_task = loaded.chosen_by.is_some() || loaded.is_task();
    Ok(Examined { task: loaded.reference(), is_task, faults, notices, credentials })
}

/// A sentence on the grants that have a witness, and one on those that have none.
fn grants(recovery: &Recovery) -> Vec<String> {
    let is_recorded_grant = |it: &&Approval| {
        it.id != RECEIPT && matches!(it.status, ApprovalStatus::Granted | ApprovalStatus::Spent)
    };
    let grants = recovery.approvals.iter().filter(is_recorded_grant);
    let witnessed =
        grants.clone().filter_map(|it| Some(format!("{} ({})", it.id, it.witness.as_ref()?)));
    let others = grants.filter(|it| it.witness.is_none()).map(|it| &it.id);
    let groups = [
        ("Granted before a witness", words::some_of(witnessed, 12)),
        ("Granted with no witness, on an agent's word", words::some_of(others, 12)),
    ];
    groups
        .iter()
        .filter(|(_, ids)| !ids.is_empty())
        .map(|(how, ids)| format!("{how}: {ids}."))
        .collect()
}
