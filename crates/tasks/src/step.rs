//! Takes one step of a transfer or a dispatch, here and on a remote.

mod remote;

use wtk_model::Ownership;
use wtk_reconcile::ownership::{Step, record_step, require_name, take_local_step};

use self::remote::Remote;
use crate::write::{Mode, amend, now};
use crate::{LoadedTask, ProjectView, Result, Written};

/// Takes `step`, and gives the ownership that it led to.
pub fn take_step(
    view: &ProjectView<'_>,
    loaded: LoadedTask,
    step: &Step,
    remote: Option<&str>,
) -> Result<(Written, Ownership)> {
    require_name(&view.project.caller)?;
    if let Some(remote) = remote {
        return Remote::of(view, remote, &loaded)?.take(view, loaded, step);
    }
    let was_shared = loaded.stored.record.books.ownership.remote.is_some();
    let (mut written, ownership) =
        amend(view, loaded, (step.command(), Mode::Exclusive), |_, task_state| {
            let ownership = take_local_step(task_state, step, now())?;
            Ok((record_step(task_state, step, ownership.clone())?, ownership))
        })?;
    if written.changed && was_shared {
        let notice = if ownership.remote.is_some() {
            "Other clones learn of this with the next step that has --remote."
        } else {
            "The task is no longer shared on a remote, so no other clone is fenced."
        };
        written.notices.push(notice.to_owned());
    }
    Ok((written, ownership))
}
