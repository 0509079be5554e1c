//! `recover`: checks each claim of a record against the repository.

use wtk_history::SessionLog;
use wtk_model::report::{ChosenBy, Recovery, TaskRef};
use wtk_model::{Digest, Verdict};
use wtk_tasks::{Chosen, ProjectView};

use crate::search::{Last, history};
use crate::witness::quote_in;
use crate::{Project, Result, recap};

/// The most sessions that an empty verdict lists.
const SESSIONS: usize = 5;

/// Says whether the next action of `task` may start. It writes nothing and runs no project command.
///
/// With no task named and none of the session's own here, it is the session's task in another
/// worktree, unless the caller has named the folder.
pub fn recover(project: &Project, task: Option<&str>) -> Result<Recovery> {
    let mut recovery = recover_with(project, task, None)?;
    if recovery.verdict == Verdict::Empty && recovery.task.is_none() {
        recovery.sessions = history(project, &Last::in_memory())?.latest_sessions(SESSIONS);
    }
    Ok(recovery)
}

/// Like [`recover`], for the agent session `reference` of any host, with what its log says.
///
/// With no task named, it is the one that this session would get back.
pub fn recover_session(project: &Project, task: Option<&str>, reference: &str) -> Result<Recovery> {
    let log = history(project, &Last::in_memory())?.session(reference)?;
    recover_with(&project.clone().following(Digest::of([log.id()])), task, Some(&log))
}

pub(crate) fn recover_with(
    project: &Project,
    task: Option<&str>,
    log: Option<&SessionLog>,
) -> Result<Recovery> {
    let view = ProjectView::start(project)?;
    let chosen = view.choose(task)?;
    let is_empty = matches!(&chosen, Chosen::Among(none) if none.is_empty());
    let is_own = matches!(&chosen, Chosen::One(it) if it.chosen_by == Some(ChosenBy::Session));
    if task.is_none()
        && !is_own
        && !project.standpoint.is_outside
        && let Some(other) = session_project(project)
        && (is_empty || other.root() != project.root())
        && let Some(recovery) = of_session(&other, project, log)?
    {
        return Ok(recovery);
    }

    let recovery = match chosen {
        Chosen::One(mut loaded) => quote_in(loaded.examine(&view)?.recovery(), project),
        Chosen::Among(candidates) => undecided(&view, candidates),
    };
    match (recovery.verdict, log) {
        (Verdict::Empty, Some(log)) => Ok(recap::alone(recap::read(log, None), &view)),
        (Verdict::Empty, None) => {
            let projects_below = view.names_of_projects_below()?;
            // The project's rules are shown in full to whoever asks for them by name.
            if task.is_some() && recovery.revision.is_some() {
                return Ok(recovery);
            }
            Ok(Recovery {
                projects_below,
                plans: Some(view.open_plans()?),
                ..undecided(&view, Vec::new())
            })
        }
        (_, Some(log)) => Ok(recap::added_to(recovery, &view, log)),
        (_, None) => Ok(recovery),
    }
}

/// The recovery where no task is chosen: there are several `candidates`, or none.
pub(crate) fn undecided(view: &ProjectView<'_>, candidates: Vec<TaskRef>) -> Recovery {
    let verdict = if candidates.is_empty() { Verdict::Empty } else { Verdict::Ambiguous };
    Recovery { verdict, candidates, binding: view.rules(), ..Recovery::default() }
}

/// The project in which the caller's session last checkpointed, if that is not `here`.
pub(crate) fn session_project(here: &Project) -> Option<Project> {
    let folder = here.linked_folder().filter(|dir| dir != here.dir())?;
    here.neighbour(&folder).ok()
}

/// The recovery of the session's own task in `project`, unless that is finished.
fn of_session(
    project: &Project,
    here: &Project,
    log: Option<&SessionLog>,
) -> Result<Option<Recovery>> {
    let view = ProjectView::start(project)?;
    let Chosen::One(mut loaded) = view.choose(None)? else { return Ok(None) };
    if loaded.chosen_by != Some(ChosenBy::Session) {
        return Ok(None);
    }
    let mut recovery = quote_in(loaded.examine(&view)?.recovery(), project);
    if let Some(log) = log {
        recovery = recap::added_to(recovery, &view, log);
    }
    Ok(Some(Recovery { task: Some(project.placed(loaded.reference(), here)), ..recovery }))
}
