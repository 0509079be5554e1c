//! The state machine of ownership. Every step gives a new state or a refusal.
//!
//! ```text
//! no owner ──dispatch──▶ held ◀──accept, abort, take── offered
//!     └───────offer───────┴────────────offer─────────────▲
//! ```

use wtk_model::{
    Caller, Digest, Dispatch, DispatchState, ErrorCode, Grounds, Handover, Offer, Ownership, Slice,
    Timestamp, words,
};

use super::work::overlap;
use super::{Step, require_open, require_unfenced};
use crate::Refusal;

/// Who takes a step, when, and with what before them.
pub(super) struct Moment<'a> {
    pub(super) caller: &'a Caller,
    pub(super) name: &'a str,
    pub(super) at: Timestamp,
    /// The code and the contract as they are now.
    pub(super) content: Digest,
    pub(super) slices: &'a [Slice],
}

/// Whether `caller` has handed the task over. The owner's name counts in any session.
pub(super) fn is_fenced(ownership: &Ownership, caller: &Caller) -> bool {
    let name = caller.name.as_ref();
    let by_name = name.is_some_and(|name| ownership.fenced_names.contains(name));
    let by_session = caller.session.is_some_and(|it| ownership.fenced_sessions.contains(&it));
    (by_name || by_session) && name != ownership.owner.as_ref()
}

/// What a successor must give to accept the offer that is out. It is stored nowhere.
pub(super) fn token(ownership: &Ownership) -> Option<String> {
    let offer = ownership.offer.as_ref()?;
    let owner = ownership.owner.clone().unwrap_or_default();
    let parts =
        [owner, ownership.epoch.to_string(), offer.at.to_string(), offer.content.to_string()];
    Some(Digest::of(parts).to_string())
}

pub(super) fn advance(
    from: &Ownership,
    step: &Step,
    now: &Moment<'_>,
) -> Result<Ownership, Refusal> {
    if !from.rivals.is_empty() && !matches!(step, Step::Take { .. } | Step::Update { .. }) {
        let owners = words::joined(from.owner.iter().chain(&from.rivals), " and ");
        let help = "ask the user who is to go on, then run `transfer take`";
        return Err(Refusal::new(ErrorCode::NotOwner, format!("{owners} both own the task"), help));
    }
    let mut ownership = from.clone();
    match step {
        Step::Offer { to, reason, slices, provider, incomplete, with_work, unsent } => {
            act_as_owner(&mut ownership, now)?;
            if !ownership.dispatches.is_empty() {
                return Err(Refusal::new(
                    ErrorCode::DispatchLive,
                    format!("dispatches are live: {}", words::joined(&ownership.dispatches, "; ")),
                    "wait for them or stop them, then record that with `dispatch update`",
                ));
            }
            ownership.epoch += 1;
            ownership.offer = Some(Offer {
                to: to.clone(),
                reason: reason.clone(),
                slices: if *incomplete { Vec::new() } else { slices.clone() },
                provider: provider.clone(),
                at: now.at,
                content: now.content,
                session: now.caller.session,
                has_work: *with_work,
                unsent: unsent.clone(),
            });
        }
        Step::Accept { token } => {
            let role = check_acceptance(from, token, now)?.to.clone();
            hand_over(&mut ownership, Grounds::Accepted(role), now);
        }
        Step::Abort { .. } => {
            require_owner(from, now)?;
            ownership.offer.take().ok_or_else(|| no_offer(from))?;
            ownership.epoch += 1;
        }
        Step::Take { .. } if is_held_by(from, now.name) => {}
        Step::Take { source } => hand_over(&mut ownership, Grounds::Taken(source.clone()), now),
        Step::Dispatch { work, role } => {
            act_as_owner(&mut ownership, now)?;
            require_not_live(&ownership, work, now.slices)?;
            ownership.dispatched += 1;
            ownership.dispatches.push(Dispatch {
                id: format!("{}{}", Dispatch::LETTER, ownership.dispatched),
                work: work.clone(),
                role: role.clone(),
                state: DispatchState::Pending,
                agent: None,
            });
        }
        Step::Update { id, state, agent } => {
            require_open(from, now.caller)?;
            let dispatch = ownership.dispatches.iter_mut().find(|dispatch| dispatch.id == *id);
            let dispatch = dispatch.ok_or_else(|| not_live(from, id))?;
            dispatch.state = *state;
            dispatch.agent = agent.clone().or(dispatch.agent.take());
            ownership.dispatches.retain(|dispatch| dispatch.state.is_live());
        }
    }
    Ok(ownership)
}

fn is_held_by(ownership: &Ownership, name: &str) -> bool {
    ownership.owner.as_deref() == Some(name)
        && ownership.offer.is_none()
        && ownership.rivals.is_empty()
}

fn require_owner(ownership: &Ownership, now: &Moment<'_>) -> Result<(), Refusal> {
    require_unfenced(ownership, now.caller)?;
    match &ownership.owner {
        Some(owner) if owner != now.name => Err(Refusal::new(
            ErrorCode::NotOwner,
            format!("only the owner, {owner}, may do that, and you are {}", now.name),
            "report to the owner; if the user says that the owner is gone, run `transfer take`",
        )),
        _ => Ok(()),
    }
}

/// Requires the owner of an open task. The first to offer or dispatch becomes the owner.
fn act_as_owner(ownership: &mut Ownership, now: &Moment<'_>) -> Result<(), Refusal> {
    require_owner(ownership, now)?;
    require_open(ownership, now.caller)?;
    if ownership.owner.is_none() {
        ownership.owner = Some(now.name.to_owned());
        ownership.epoch += 1;
    }
    Ok(())
}

fn check_acceptance<'a>(
    ownership: &'a Ownership,
    given: &str,
    now: &Moment<'_>,
) -> Result<&'a Offer, Refusal> {
    let offer = ownership.offer.as_ref().ok_or_else(|| no_offer(ownership))?;
    let (code, message, help) = if ownership.owner.as_deref() == Some(now.name) {
        (
            ErrorCode::OwnOffer,
            "an offer is accepted under another name",
            "take it back with `transfer abort`",
        )
    } else if is_fenced(ownership, now.caller) {
        (
            ErrorCode::NotOwner,
            "you have already handed this task over",
            "a fresh agent accepts, under a new name",
        )
    } else if token(ownership).as_deref() != Some(given) {
        (
            ErrorCode::WrongToken,
            "that is not the token of the offer that is out",
            "run `recover`, which gives it",
        )
    } else if offer.content != now.content {
        (
            ErrorCode::ContentChanged,
            "the code or the contract here is not what was offered",
            "get the offered content, or have the owner abort and offer again",
        )
    } else {
        return Ok(offer);
    };
    Err(Refusal::new(code, message, help))
}

fn no_offer(ownership: &Ownership) -> Refusal {
    let owner = ownership.owner.as_deref().unwrap_or("nobody");
    let message = format!("no offer is out; {owner} owns the task");
    Refusal::new(ErrorCode::NoOffer, message, "run `recover` to see where the task stands")
}

fn hand_over(ownership: &mut Ownership, grounds: Grounds, now: &Moment<'_>) {
    let from = ownership.owner.replace(now.name.to_owned());
    if let Some(former) = &from {
        ownership.fenced_names.insert(former.clone());
    }
    if let Some(session) = ownership.offer.take().and_then(|offer| offer.session) {
        ownership.fenced_sessions.insert(session);
    }
    ownership.fenced_names.append(&mut ownership.rivals);
    ownership.fenced_names.remove(now.name);
    // A successor that runs as a subagent shares its parent's session.
    ownership.fenced_sessions.retain(|session| Some(*session) != now.caller.session);
    ownership.handover = Some(Handover { from, at: now.at, grounds });
    ownership.epoch += 1;
}

fn require_not_live(ownership: &Ownership, work: &str, slices: &[Slice]) -> Result<(), Refusal> {
    let clash = ownership.dispatches.iter().find(|it| overlap(&it.work, work, slices));
    let Some(live) = clash else { return Ok(()) };
    Err(Refusal::new(
        ErrorCode::AlreadyDispatched,
        format!("that work is already out ({live})"),
        format!(
            "wait for it; once the host confirms its end, run `dispatch update --id {} --state STATE`",
            live.id
        ),
    ))
}

fn not_live(ownership: &Ownership, id: &str) -> Refusal {
    let help = match words::list(ownership.dispatches.iter().map(|dispatch| &dispatch.id)) {
        none if none.is_empty() => "no dispatch is live".to_owned(),
        live => format!("the live ones are {live}"),
    };
    if Dispatch::number(id).is_some_and(|number| (1..=ownership.dispatched).contains(&number)) {
        Refusal::new(ErrorCode::DispatchEnded, format!("{id} has already ended"), help)
    } else {
        Refusal::new(ErrorCode::UnknownId, format!("there is no dispatch {id}"), help)
    }
}

#[cfg(test)]
mod tests;
