//! Steps that clones agree on through a remote, which holds the last ownership that any of them shared.
//!
//! Once a task is shared, a step that went round the remote could give it a second owner. Only
//! `transfer take` may, since a person stands behind it.

use wtk_model::{Dispatch, ErrorCode, Ownership, Timestamp, words};

use super::machine::dispatch_number;
use super::{Step, require_name, take_step};
use crate::{Refusal, TaskState};

/// Takes `step` in this checkout alone.
pub fn take_local_step(
    task_state: &TaskState<'_>,
    step: &Step,
    at: Timestamp,
) -> Result<Ownership, Refusal> {
    let own = &task_state.record.facts.ownership;
    let next = take_step(task_state, own, step, at)?;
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

/// Takes `step` given what the remote called `name` holds. It must then hold the result, too.
pub fn take_shared_step(
    task_state: &TaskState<'_>,
    (name, held): (&str, Option<&Ownership>),
    step: &Step,
    at: Timestamp,
) -> Result<Ownership, Refusal> {
    let own = &task_state.record.facts.ownership;
    let place = task_state.context.checkout.map(|it| it.place.id.to_string()).unwrap_or_default();
    let key = step.key(own, [require_name(task_state.context.caller)?, &place]);
    let base = match (held, &own.remote) {
        // This very step reached the remote, and its process died before it wrote the block.
        (Some(theirs), _) if theirs.shared == Some(key) => return Ok(theirs.clone()),
        (Some(theirs), _) if theirs.shared != own.shared => with_unshared_work(theirs, own),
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
        _ => own.clone(),
    };
    let mut next = take_step(task_state, &base, step, at)?;
    next.epoch = next.epoch.max(own.epoch + u64::from(next.owner != own.owner));
    if held != Some(&next) {
        (next.shared, next.remote) = (Some(key), Some(name.to_owned()));
    }
    Ok(next)
}

/// `theirs`, and the dispatches that were counted here further than the remote has.
fn with_unshared_work(theirs: &Ownership, own: &Ownership) -> Ownership {
    let is_new = |it: &&Dispatch| dispatch_number(&it.id) > Some(theirs.dispatched);
    let mut both = theirs.clone();
    both.dispatches.extend(own.dispatches.iter().filter(is_new).cloned());
    both.dispatched = theirs.dispatched.max(own.dispatched);
    both
}
