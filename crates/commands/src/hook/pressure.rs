//! The one call for a checkpoint as a context fills up. Only the host's own figure counts.

use wtk_model::report::TaskRef;
use wtk_reconcile::reminders::{FULL_CONTEXT_PERCENT, has_moved};
use wtk_tasks::session::{Flag, Note};

use super::{Briefing, briefing};
use crate::{Project, Result};

/// Takes note of how full the host says that the session's context is.
pub fn report_context_use(project: &Project, percent: f64) {
    if percent < FULL_CONTEXT_PERCENT {
        relieve(project);
    } else if !project.has_note(Note::Asked) {
        project.note(Note::Full, &Flag {});
    }
}

/// Whether the session's context is nearly full, and it has not been asked for a checkpoint.
pub fn is_context_full(project: &Project) -> bool {
    project.has_note(Note::Full) && !project.has_note(Note::Asked)
}

/// The task to checkpoint, if its work has moved. For one filling of the context, one caller gets it.
pub fn call_for_checkpoint(project: &Project) -> Result<Option<TaskRef>> {
    let Some(Briefing::Own(recovery) | Briefing::Offered(recovery)) =
        briefing(project, None, &drop)?
    else {
        return Ok(None);
    };
    let moved = Some(recovery).filter(has_moved).and_then(|recovery| recovery.task);
    Ok(moved.filter(|_| project.note(Note::Asked, &Flag {}) && project.take_note(Note::Full)))
}

/// The context has shrunk, so it may fill again.
pub(super) fn relieve(project: &Project) {
    project.take_note(Note::Full);
    project.take_note(Note::Asked);
}
