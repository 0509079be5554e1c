//! `approve`: records a person's answer.

use schemars::JsonSchema;
use serde::Serialize;
use wtk_model::report::TaskRef;
use wtk_model::{ErrorCode, Layout, Task, words};
use wtk_reconcile::ApproveRequest;
use wtk_reconcile::ownership::require_unfenced;
use wtk_tasks::{Chosen, LoadedTask, Mode, ProjectView, amend};

use crate::{Error, Project, Result, Written};

/// What recording an answer did.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Approved {
    /// What became of the record.
    #[serde(flatten)]
    pub written: Written,
    /// The approval that was answered.
    pub id: String,
}

/// Records the answer in `request`. It leaves the baseline as it is.
///
/// A task that is not here may be in one other worktree or package.
pub fn approve(
    project: &Project,
    task: Option<&str>,
    request: &ApproveRequest,
) -> Result<Approved> {
    let view = ProjectView::start(project)?;
    if meant(&view, task, request).is_empty()
        && let Some(other) = only_other_with(project, task, request)?
    {
        let mut approved = answer(&ProjectView::start(&other)?, task, request)?;
        let written = &mut approved.written;
        written.task = other.placed(written.task.clone(), project);
        written
            .notices
            .extend(wtk_render::place(&written.task).map(|it| format!("The task is in {it}.")));
        return Ok(approved);
    }
    answer(&view, task, request)
}

/// The tasks with files in `view` that `typed` may mean.
fn meant(view: &ProjectView<'_>, typed: Option<&str>, request: &ApproveRequest) -> Vec<TaskRef> {
    let refer = |task: &Task| TaskRef::new(task, view.argument(&task.id), None);
    // A request is asked where the task is checkpointed, and other worktrees only have its plan.
    let is_asked_here =
        |it: &LoadedTask| request.id.is_none() || it.stored.record.books.baseline.is_some();
    let Some(typed) = typed else {
        return match view.choose(None) {
            Ok(Chosen::One(it)) => {
                Vec::from_iter((it.is_task() && is_asked_here(&it)).then(|| it.reference()))
            }
            Ok(Chosen::Among(several)) => several,
            Err(_) => view.tasks.iter().map(refer).collect(),
        };
    };
    let has_it =
        |task: &&Task| LoadedTask::read(view, task, None).map_or(true, |it| is_asked_here(&it));
    view.named(typed).iter().filter(has_it).map(refer).collect()
}

/// The other project that has the task, if just one has.
fn only_other_with(
    here: &Project,
    typed: Option<&str>,
    request: &ApproveRequest,
) -> Result<Option<Project>> {
    let mut found = Vec::new();
    let mut look = |project: Project| {
        let view = ProjectView::lazily(&project).ok()?;
        let mut tasks = meant(&view, typed, request);
        tasks.retain(|task| project.prefix.is_empty() || task.layout != Layout::Private);
        let below = if project.prefix.is_empty() { view.projects_below().ok() } else { None };
        found.extend(tasks.into_iter().map(|task| (project.placed(task, here), project.clone())));
        below
    };
    for root in [here.root()].into_iter().chain(here.other_worktrees_in_use()) {
        let below = here.neighbour(root).ok().and_then(&mut look).unwrap_or_default();
        for package in below.iter().filter_map(|dir| here.neighbour(dir).ok()) {
            look(package);
        }
    }
    if found.len() <= 1 {
        return Ok(found.pop().map(|(_, project)| project));
    }
    let way = |(task, project): &(TaskRef, Project)| {
        format!(
            "-C {} approve {}",
            words::shell_word(&project.dir().display().to_string()),
            task.argument
        )
    };
    let help = format!("say which: {}", words::some_of(found.iter().map(way), 12));
    let error =
        Error::new(ErrorCode::Ambiguous, "several tasks in other places could be meant", help);
    Err(error.among(found.into_iter().map(|(task, _)| task).collect()))
}

fn answer(
    view: &ProjectView<'_>,
    task: Option<&str>,
    request: &ApproveRequest,
) -> Result<Approved> {
    let (project, loaded) = (view.project, view.select_to_write(task)?);
    let (written, id) = amend(view, loaded, ("approve", Mode::Normal), |loaded, task_state| {
        require_unfenced(&loaded.stored.record.books.ownership, &project.caller)?;
        let covers = request.covers.0.iter().map(|typed| loaded.cover(view, typed));
        Ok(wtk_reconcile::approve(task_state, request, covers.collect::<Result<_>>()?)?)
    })?;
    Ok(Approved { written, id })
}
