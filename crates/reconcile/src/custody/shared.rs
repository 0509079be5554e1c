//! Steps that clones agree on through a remote, which holds the last custody that any of them shared.

use wtk_model::{Custody, Timestamp};

use super::{Step, require_name, take_step};
use crate::{Case, Refusal};

/// Takes `step` given what the `remote` holds. The remote must then hold the result, too.
pub fn take_shared_step(
    case: &Case<'_>,
    remote: Option<&Custody>,
    step: &Step,
    at: Timestamp,
) -> Result<Custody, Refusal> {
    let own = &case.record.facts.custody;
    let place = case.situation.checkout.map(|it| it.place.id.to_string()).unwrap_or_default();
    let key = step.key(own, [require_name(case.situation.caller)?, &place]);
    let base = match remote {
        // This very step reached the remote, and its process died before it wrote the block.
        Some(theirs) if theirs.shared == Some(key) => return Ok(theirs.clone()),
        Some(theirs) if theirs.shared != own.shared => theirs,
        _ => own,
    };
    // Steps that were made here alone may have counted further than the remote has.
    let base = Custody { dispatched: base.dispatched.max(own.dispatched), ..base.clone() };
    let mut next = take_step(case, &base, step, at)?;
    next.epoch = next.epoch.max(own.epoch + u64::from(next.owner != own.owner));
    if remote != Some(&next) {
        next.shared = Some(key);
    }
    Ok(next)
}
