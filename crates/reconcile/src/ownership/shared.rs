//! Steps that clones agree on through a remote, which holds the facts of ownership that they shared.
//!
//! Once a task is shared, a step that went round the remote could give it a second owner. Only
//! `transfer take` may, since a person stands behind it.

use wtk_model::{ErrorCode, Ownership, Timestamp, words};

use super::{Step, require_name, take_step};
use crate::{Refusal, TaskState};

/// Takes `step` in this checkout alone.
pub fn take_local_step(
    task_state: &TaskState<'_>,
    step: &Step,
    at: Timestamp,
) -> Result<Ownership, Refusal> {
    let own = &task_state.record.books.ownership;
    let next = take_step(task_state, step, at)?;
    match (step, &own.remote) {
        // Other clones go on taking ended work as live, which sends nothing out twice.
        (_, None) | (Step::Update { .. }, _) => Ok(next),
        (Step::Take { .. }, _) => Ok(Ownership { remote: None, ..next }),
        (_, Some(remote)) => Err(Refusal::new(
            ErrorCode::NeedsRemote,
            "this task is shared on a remote, and a step without it could give it two owners",
            format!(
                "add --remote {}; if the user says that the remote is gone, run `transfer take` without it",
                words::shell_word(remote)
            ),
        )),
    }
}

/// Takes `step` on a record that has joined the facts of the remote called `name`. `held` is what
/// those alone show. The remote must then hold the result, too.
pub fn take_shared_step(
    task_state: &TaskState<'_>,
    (name, held): (&str, Option<&Ownership>),
    step: &Step,
    at: Timestamp,
) -> Result<Ownership, Refusal> {
    let (context, joined) = (&task_state.context, &task_state.record.books.ownership);
    let own = &context.block.own_ownership;
    let place = context.checkout.map(|it| it.place.id.to_string()).unwrap_or_default();
    let key = step.key(own, [require_name(context.caller)?, &place]);
    match (held, &own.remote) {
        // This very step reached the remote, and its process died before it wrote the block.
        (Some(theirs), _) if theirs.shared == Some(key) => return Ok(joined.clone()),
        (None, Some(earlier)) if !matches!(step, Step::Take { .. }) => {
            return Err(Refusal::new(
                ErrorCode::OtherRemote,
                format!("this task is shared, but `{name}` has no record of it"),
                format!(
                    "name the remote that the last step called `{earlier}`; if the user says that \
                     its record is gone, run `transfer take` with --remote"
                ),
            ));
        }
        _ => {}
    }
    let mut next = take_step(task_state, step, at)?;
    if held != Some(&next) {
        (next.shared, next.remote) = (Some(key), Some(name.to_owned()));
    }
    Ok(next)
}
