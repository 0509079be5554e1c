//! The flags of a transfer or a dispatch, of which each action takes only some.

use wtk_model::ErrorCode;
use wtk_reconcile::ownership::Step;

use crate::{Error, Result};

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
