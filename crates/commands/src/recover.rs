//! `recover`: checks each claim of a record against the repository.

use wtk_model::Verdict;
use wtk_model::report::{ChosenBy, Recovery};
use wtk_tasks::{Chosen, ProjectView};

use crate::{Project, Result};

/// Says whether the next action of `task` may start. It writes nothing and runs no project command.
///
/// With no task named and none of the session's own here, it is the session's task in another
/// worktree, unless the caller has named the folder.
pub fn recover(project: &Project, task: Option<&str>) -> Result<Recovery> {
    let view = ProjectView::start(project)?;
    let chosen = view.choose(task)?;
    let is_empty = matches!(&chosen, Chosen::Among(none) if none.is_empty());
    let is_own = matches!(&chosen, Chosen::One(it) if it.chosen_by == Some(ChosenBy::Session));
    if task.is_none()
        && !is_own
        && !project.standpoint.is_outside
        && let Some(other) = session_project(project)
        && (is_empty || other.root() != project.root())
        && let Some(recovery) = of_session(&other, project)?
    {
        return Ok(recovery);
    }

    let mut recovery = match chosen {
        Chosen::One(mut loaded) => loaded.examine(&view)?.recovery(),
        Chosen::Among(_) if is_empty => Recovery::default(),
        Chosen::Among(candidates) => {
            Recovery { verdict: Verdict::Ambiguous, candidates, ..Recovery::default() }
        }
    };
    if recovery.verdict == Verdict::Empty {
        recovery =
            Recovery { projects_below: view.names_of_projects_below()?, ..Recovery::default() };
    }
    Ok(recovery)
}

/// The project in which the caller's session last checkpointed, if that is not `here`.
pub(crate) fn session_project(here: &Project) -> Option<Project> {
    let folder = here.linked_folder().filter(|dir| dir != here.dir())?;
    here.neighbour(&folder).ok()
}

/// The recovery of the session's own task in `project`, unless that is finished.
fn of_session(project: &Project, here: &Project) -> Result<Option<Recovery>> {
    let view = ProjectView::start(project)?;
    let Chosen::One(mut loaded) = view.choose(None)? else { return Ok(None) };
    if loaded.chosen_by != Some(ChosenBy::Session) {
        return Ok(None);
    }
    let recovery = loaded.examine(&view)?.recovery();
    Ok(Some(Recovery { task: Some(project.placed(loaded.reference(), here)), ..recovery }))
}
