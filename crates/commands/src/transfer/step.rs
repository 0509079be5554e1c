//! Takes one step of a transfer or a dispatch, here and on a remote.

use wtk_model::{ErrorCode, Ownership};
use wtk_reconcile::ownership::{Step, record_step, require_name, take_local_step};

use super::remote::Remote;
use crate::dossier::LoadedTask;
use crate::survey::ProjectView;
use crate::write::{Mode, amend, now};
use crate::{Error, Result, Written};

/// Takes `step`, and gives the ownership that it led to.
pub(crate) fn take(
    view: &ProjectView<'_>,
    loaded: LoadedTask,
    step: &Step,
    remote: Option<&str>,
) -> Result<(Written, Ownership)> {
    require_name(&view.project.caller)?;
    if let Some(remote) = remote {
        return Remote::of(view, remote, &loaded.task.id)?.take(view, loaded, step);
    }
    let was_shared = loaded.stored.record.facts.ownership.remote.is_some();
    let (mut written, ownership) =
        amend(view, loaded, (step.command(), Mode::Normal), |_, task_state| {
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

/// Takes the value of a field that the action cannot do without.
pub(crate) fn needed<T>(name: &str, field: &mut Option<T>) -> Result<T> {
    let missing = || format!("this action needs `{name}`");
    field.take().ok_or_else(|| Error::new(ErrorCode::Usage, missing(), "give it a value"))
}

/// Gives `step`, unless one of the `fields` was given although it is no part of it.
pub(crate) fn refuse_strays<const N: usize>(step: Step, fields: [(&str, bool); N]) -> Result<Step> {
    let Some((name, _)) = fields.into_iter().find(|(_, given)| *given) else { return Ok(step) };
    let message = format!("`{}` takes no `{name}`", step.command());
    Err(Error::new(ErrorCode::Usage, message, "leave it out"))
}
