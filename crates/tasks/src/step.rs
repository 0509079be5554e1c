//! Takes one step of a transfer or a dispatch, here and on a remote.

mod remote;

use wtk_model::{Ownership, TaskId, words};
use wtk_reconcile::ownership::{Step, record_step, require_name, take_local_step};

use self::remote::Remote;
use crate::write::{Mode, amend, now};
use crate::{LoadedTask, Project, ProjectView, Result, SavedWork, Written};

/// Takes `step`, and gives the ownership that it led to. `work` is what an offer is to send.
pub fn take_step(
    view: &ProjectView<'_>,
    loaded: LoadedTask,
    step: &Step,
    remote: Option<&str>,
    work: Option<&SavedWork>,
) -> Result<(Written, Ownership)> {
    require_name(&view.project.caller)?;
    if let Some(remote) = remote {
        return Remote::of(view, remote, &loaded, (step, work))?.take(view, loaded, step);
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

/// What a task is called on a remote. A feature changes its layout when it gains a checklist, and
/// must keep its name there.
pub(crate) fn shared_name(project: &Project, task: &TaskId) -> String {
    in_project(project, &if task.is_private() { task.to_string() } else { task.name.clone() })
}

fn in_project(project: &Project, name: &str) -> String {
    words::joined([&project.prefix, name].into_iter().filter(|part| !part.is_empty()), "/")
}
