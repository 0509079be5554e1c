//! `approve`: records a person's answer.

use schemars::JsonSchema;
use serde::Serialize;
use wtk_model::report::TaskRef;
use wtk_model::{ErrorCode, Item, Layout, Task, Witness, WitnessKind, words};
use wtk_reconcile::ownership::require_unfenced;
use wtk_reconcile::{Amended, ApproveRequest, TaskState};
use wtk_tasks::{Chosen, LoadedTask, Mode, ProjectView, amend};

use crate::witness::{self, Witnessed};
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
    answer_anywhere(project, task, request, None)
}

/// Like [`approve`], with the answer that a person gave to the [`question`] in the place of that in `request`.
pub fn approve_as_asked(
    project: &Project,
    task: Option<&str>,
    request: &ApproveRequest,
    is_yes: bool,
) -> Result<Approved> {
    let mut request =
        ApproveRequest { deny: !is_yes, source: "the host's form".into(), ..request.clone() };
    if !is_yes {
        (request.covers, request.once) = Default::default();
    }
    answer_anywhere(project, task, &request, Some(WitnessKind::Elicitation))
}

/// What to ask a person about `request`. It is refused as `approve` would refuse it.
pub fn question(project: &Project, task: Option<&str>, request: &ApproveRequest) -> Result<String> {
    let other = other_place(&ProjectView::lazily(project)?, task, request)?;
    let view = ProjectView::lazily(other.as_ref().unwrap_or(project))?;
    let loaded = view.select_to_write(view.or_the_rules(task))?;
    let (amended, id) = decide(&view, &loaded, &loaded.state(&view)?, request, None)?;

    let item = id.parse().ok().and_then(|id| amended.record.item(id));
    let scope = item.map_or("The contract as written", |item| &item.text);
    let guards = item.map(|item| words::some_of(&item.guards, 6)).filter(|it| !it.is_empty());
    let calls = if request.once { "one call" } else { "any number of calls" };
    let effect =
        guards.map(|guards| format!(" A yes lets through {calls} of this kind: {guards}."));
    Ok(format!(
        "Do you approve this for {} ({id})? {}{}",
        loaded.task.id.name,
        words::sentence(scope),
        effect.unwrap_or_default()
    ))
}

fn answer_anywhere(
    project: &Project,
    task: Option<&str>,
    request: &ApproveRequest,
    seen: Option<WitnessKind>,
) -> Result<Approved> {
    let view = ProjectView::start(project)?;
    let Some(other) = other_place(&view, task, request)? else {
        return answer(&view, task, request, seen);
    };
    let mut approved = answer(&ProjectView::start(&other)?, task, request, seen)?;
    let written = &mut approved.written;
    written.task = other.placed(written.task.clone(), project);
    written
        .notices
        .extend(wtk_render::place(&written.task).map(|it| format!("The task is in {it}.")));
    Ok(approved)
}

/// The one other project that has the task, if `view` has none that could be meant.
fn other_place(
    view: &ProjectView<'_>,
    task: Option<&str>,
    request: &ApproveRequest,
) -> Result<Option<Project>> {
    if !meant(view, task, request).is_empty() {
        return Ok(None);
    }
    only_other_with(view.project, task, request)
}

/// The tasks with files in `view` that `typed` may mean.
fn meant(view: &ProjectView<'_>, typed: Option<&str>, request: &ApproveRequest) -> Vec<TaskRef> {
    let refer = |task: &Task| TaskRef::new(task, view.argument(&task.id), None);
    // A request is asked where the task is checkpointed, and other worktrees only have its plan.
    let is_asked_here = |it: &LoadedTask| {
        request.id.is_none() || it.has_only_rules() || it.stored.record.books.baseline.is_some()
    };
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
    seen: Option<WitnessKind>,
) -> Result<Approved> {
    let loaded = view.select_to_write(view.or_the_rules(task))?;
    let (mut written, (id, notices)) =
        amend(view, loaded, ("approve", Mode::Normal), |loaded, task_state| {
            // A scope may be that of a request on record.
            let (_, meant) = decide(view, loaded, task_state, request, None)?;
            let asked = task_state.item(&meant).map(Item::id);
            let witnessed = match seen {
                Some(kind) => Some(Witnessed { witness: kind.into(), notice: None }),
                None => witness::find(view, loaded, request.witness.as_deref(), asked.as_slice())?,
            };
            let is_witnessed = witnessed.is_some();
            let (witness, notice) = witnessed.map(|it| (it.witness, it.notice)).unzip();
            let (amended, id) = decide(view, loaded, task_state, request, witness)?;

            let mut notices = Vec::from_iter(notice.flatten());
            let item = id.parse().ok().and_then(|id| amended.record.item(id));
            if view.needs_witness && !is_witnessed && !request.deny {
                notices.push(format!(
                    "The settings ask for a witness, so the yes to {id} does not count yet."
                ));
            }
            if request.once && item.is_some_and(|item| item.guards.is_empty()) {
                notices.push(format!("{id} has no guard, so no call will spend it."));
            }
            Ok((amended, (id, notices)))
        })?;
    written.notices.extend(notices);
    Ok(Approved { written, id })
}

fn decide(
    view: &ProjectView<'_>,
    loaded: &LoadedTask,
    task_state: &TaskState<'_>,
    request: &ApproveRequest,
    witness: Option<Witness>,
) -> Result<(Amended, String)> {
    require_unfenced(&loaded.stored.record.books.ownership, &view.project.caller)?;
    let covers = request.covers.0.iter().map(|typed| loaded.cover(view, typed));
    Ok(wtk_reconcile::approve(task_state, request, covers.collect::<Result<_>>()?, witness)?)
}
