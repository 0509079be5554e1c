//! Takes one step of a transfer or a dispatch, here and on a remote.

use wtk_model::{Custody, ErrorCode};
use wtk_reconcile::custody::{Step, record_step, require_name, take_local_step};

use super::remote::Remote;
use crate::dossier::Dossier;
use crate::survey::Survey;
use crate::write::{Mode, amend, now};
use crate::{Error, Result, Written};

/// Takes `step`, and gives the custody that it led to.
pub(crate) fn take(
    survey: &Survey<'_>,
    dossier: Dossier,
    step: &Step,
    remote: Option<&str>,
) -> Result<(Written, Custody)> {
    require_name(&survey.project.caller)?;
    if let Some(remote) = remote {
        return Remote::of(survey, remote, &dossier.task.id)?.take(survey, dossier, step);
    }
    let was_shared = dossier.stored.record.facts.custody.remote.is_some();
    let (mut written, custody) =
        amend(survey, dossier, (step.command(), Mode::Normal), |_, case| {
            let custody = take_local_step(case, step, now())?;
            Ok((record_step(case, step, custody.clone())?, custody))
        })?;
    if written.changed && was_shared {
        let notice = if custody.remote.is_some() {
            "Other clones learn of this with the next step that has --remote."
        } else {
            "The task is no longer shared on a remote, so no other clone is fenced."
        };
        written.notices.push(notice.to_owned());
    }
    Ok((written, custody))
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
