//! `audit`: what should stop a merge or a release. It writes nothing and runs no project command.

mod leaks;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;
use wtk_model::report::TaskRef;
use wtk_model::{Finding, Task};
use wtk_reconcile::{file_unreadable, presented};
use wtk_tasks::{LoadedTask, ProjectView};

use crate::{Project, Result};

/// How much an audit asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rigour {
    /// Sound blocks, and nothing private in what is shared.
    Merge,
    /// That, and every check passed with nothing open, live or owed.
    Release,
}

/// What an audit found.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Audit {
    /// Whether it found nothing.
    pub passed: bool,
    /// The tasks that it covered.
    pub tasks: Vec<TaskRef>,
    /// What it found.
    pub findings: Vec<Fault>,
}

/// A finding, and whose it is.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Fault {
    /// The task's name; none if it is about the checkout or a file that tasks share.
    pub task: Option<String>,
    /// What was found.
    #[serde(flatten)]
    pub finding: Finding,
}

/// Audits the named task, or else every task that has files. One that cannot be read hides no other.
pub fn audit(project: &Project, task: Option<&str>, rigour: Rigour) -> Result<Audit> {
    let view = ProjectView::start(project)?;
    let examined = match task {
        Some(_) => vec![examine(&view, view.select(task)?, rigour)?],
        None => examine_all(&view, rigour)?,
    };

    let (mut tasks, mut findings, mut leaks) = (Vec::new(), Vec::new(), Vec::new());
    for Examined { task, is_task, faults, credentials } in examined {
        let owned = |finding| Fault { task: Some(task.name.clone()), finding };
        findings.extend(faults.into_iter().map(owned));
        leaks.extend(credentials);
        tasks.extend(is_task.then_some(task));
    }
    // Several tasks can have their blocks in one file.
    let mut seen = HashSet::new();
    leaks.retain(|leak| seen.insert(leak.message.clone()));
    leaks.extend(leaks::tracked(&view)?);
    leaks.extend(view.faults.iter().map(file_unreadable));
    let shared = leaks.into_iter().map(|finding| presented(finding, &project.standpoint));
    findings.extend(shared.map(|finding| Fault { task: None, finding }));
    Ok(Audit { passed: findings.is_empty(), tasks, findings })
}

struct Examined {
    task: TaskRef,
    /// A state file that holds nothing but decisions is searched, and not counted.
    is_task: bool,
    faults: Vec<Finding>,
    credentials: Vec<Finding>,
}

fn examine_all(view: &ProjectView<'_>, rigour: Rigour) -> Result<Vec<Examined>> {
    // A failure of Git is the command's, not any one task's.
    view.git.checkout()?;
    let examine_one = |task: &Task| {
        let loaded = LoadedTask::read(view, task, None)?;
        let is_over = task.id.is_private() && loaded.candidate(view).is_none();
        let is_covered = !is_over && !loaded.has_lost_its_file();
        is_covered.then(|| examine(view, loaded, rigour)).transpose()
    };
    let each = view.each_task(|task| {
        examine_one(task).unwrap_or_else(|error| {
            let fault = error.as_fault(&task.handoff);
            let is_own = !view.faults.contains(&fault);
            let finding = presented(file_unreadable(&fault), &view.project.standpoint);
            Some(Examined {
                task: TaskRef::new(task, view.argument(&task.id), None),
                is_task: true,
                faults: Vec::from_iter(is_own.then_some(finding)),
                credentials: Vec::new(),
            })
        })
    });
    Ok(each.into_iter().flatten().collect())
}

fn examine(view: &ProjectView<'_>, mut loaded: LoadedTask, rigour: Rigour) -> Result<Examined> {
    let task_state = loaded.examine(view)?;
    let recovery = task_state.recovery();
    let mut faults = task_state.block_faults(&recovery);
    if rigour == Rigour::Release {
        faults.extend(task_state.release_faults(&recovery));
    }
    let credentials = leaks::credentials(view, &loaded)?;
    let is_task = loaded.chosen_by.is_some() || loaded.is_task();
    Ok(Examined { task: loaded.reference(), is_task, faults, credentials })
}
