//! `status --all`: every task of every project in every worktree.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use wtk_model::report::TaskRef;
use wtk_model::{ErrorCode, Layout, Task, TaskId, Verdict};
use wtk_tasks::{ProjectView, parallel};

use super::{Status, TaskStatus, of_view};
use crate::{Error, Project, Result};

/// The tasks of the whole repository, those that wait for a person first. A worktree or a project
/// that cannot be read is one row.
pub fn status_everywhere(here: &Project) -> Result<Status> {
    let roots: Vec<&Path> = [here.root()].into_iter().chain(here.other_worktrees()).collect();
    let mut all = Status {
        plans: ProjectView::lazily(here).and_then(|view| view.open_plans()).unwrap_or_default(),
        ..Status::default()
    };
    for status in parallel::map_slow(roots, |root| of_worktree(here, root)).into_iter().flatten() {
        all.tasks.extend(status.tasks);
        all.findings.extend(status.findings);
    }
    for root in here.repository()?.iter().flat_map(wtk_git::Repository::gone_worktrees) {
        let help = "if it is gone for good, run `git worktree prune`";
        all.tasks.push(unreadable(
            &root,
            &root,
            Error::new(ErrorCode::NoFolder, "this worktree is gone", help),
        ));
    }
    drop_copies(&mut all.tasks);
    all.tasks.sort_by_key(|task| (task.waiting.is_empty(), task.verdict == Verdict::Done));
    Ok(all)
}

fn of_worktree(here: &Project, root: &Path) -> Vec<Status> {
    let read = |dir: &Path| -> (Status, Vec<PathBuf>) {
        let attempt = || -> Result<_> {
            let project = here.neighbour(dir)?;
            let view = ProjectView::start(&project)?;
            // Every project of a checkout sees its private tasks.
            let status = of_view(&view, |task| dir == root || !task.id.is_private())?;
            Ok((status, if dir == root { view.projects_below()? } else { Vec::new() }))
        };
        attempt().unwrap_or_else(|error| {
            (Status { tasks: vec![unreadable(root, dir, error)], ..Status::default() }, Vec::new())
        })
    };
    let (top, below) = read(root);
    [top].into_iter().chain(parallel::map_slow(below, |dir| read(&dir).0)).collect()
}

/// The row for the folder `dir` of the worktree at `root`.
fn unreadable(root: &Path, dir: &Path, error: Error) -> TaskStatus {
    let name = dir.file_name().unwrap_or_default().display().to_string();
    let inner = dir.strip_prefix(root).ok().filter(|_| dir != root).unwrap_or(Path::new("."));
    let task = Task { id: TaskId::new(Layout::Project, name), handoff: String::new() };
    let (checkout, project) = (Some(root.display().to_string()), Some(inner.display().to_string()));
    TaskStatus::new(
        TaskRef { checkout, project, ..TaskRef::new(&task, String::new(), None) },
        Err(error),
    )
}

/// Every worktree has the tracked tasks of the commit that it started from. Such a task is shown
/// where it is being worked on; or, if that is nowhere, once.
fn drop_copies(rows: &mut Vec<TaskStatus>) {
    let key = |row: &TaskStatus| (row.task.project.clone(), row.task.layout, row.task.name.clone());
    let is_worked_on = |row: &TaskStatus| row.is_on_its_branch && row.revision.is_some();
    let mut shown: HashSet<_> = rows.iter().filter(|row| is_worked_on(row)).map(key).collect();
    rows.retain(|row| {
        let is_its_own = matches!(row.task.layout, Layout::Private | Layout::Agentit);
        is_its_own || row.error.is_some() || is_worked_on(row) || shown.insert(key(row))
    });
}
