//! The state machine of ownership. Every step gives a new state or a refusal.
//!
//! ```text
//! no owner ──dispatch──▶ held ◀──accept, abort, take── offered
//!     └───────offer───────┴────────────offer─────────────▲
//! ```

use wtk_model::{
    Caller, Custody, Digest, Dispatch, DispatchState, ErrorCode, Grounds, Handover, Offer, Slice,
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
pub(super) fn is_fenced(custody: &Custody, caller: &Caller) -> bool {
    let name = caller.name.as_ref();
    let by_name = name.is_some_and(|name| custody.fenced_names.contains(name));
    let by_session = caller.session.is_some_and(|it| custody.fenced_sessions.contains(&it));
    (by_name || by_session) && name != custody.owner.as_ref()
}

/// What a successor must give to accept the offer that is out. It is stored nowhere.
pub(super) fn token(custody: &Custody) -> Option<String> {
    let offer = custody.offer.as_ref()?;
    let owner = custody.owner.clone().unwrap_or_default();
    let parts = [owner, custody.epoch.to_string(), offer.at.to_string(), offer.content.to_string()];
    Some(Digest::of(parts).to_string())
}

pub(super) fn advance(from: &Custody, step: &Step, now: &Moment<'_>) -> Result<Custody, Refusal> {
    let mut custody = from.clone();
    match step {
        Step::Offer { to, reason, slices, provider, incomplete } => {
            act_as_owner(&mut custody, now)?;
            if !custody.dispatches.is_empty() {
                return Err(Refusal::new(
                    ErrorCode::DispatchLive,
                    format!("dispatches are live: {}", words::joined(&custody.dispatches, "; ")),
                    "wait for them or stop them, then record that with `dispatch update`",
                ));
            }
            custody.epoch += 1;
            custody.offer = Some(Offer {
                to: to.clone(),
                reason: reason.clone(),
                slices: if *incomplete { Vec::new() } else { slices.clone() },
                provider: provider.clone(),
                at: now.at,
                content: now.content,
                session: now.caller.session,
            });
        }
        Step::Accept { token } => {
            let role = check_acceptance(from, token, now)?.to.clone();
            hand_over(&mut custody, Grounds::Accepted(role), now);
        }
        Step::Abort { .. } => {
            require_owner(from, now)?;
            custody.offer.take().ok_or_else(|| no_offer(from))?;
            custody.epoch += 1;
        }
        Step::Take { .. } if from.offer.is_none() && from.owner.as_deref() == Some(now.name) => {}
        Step::Take { source } => hand_over(&mut custody, Grounds::Taken(source.clone()), now),
        Step::Dispatch { work, role } => {
            act_as_owner(&mut custody, now)?;
            require_not_live(&custody, work, now.slices)?;
            custody.dispatched += 1;
            custody.dispatches.push(Dispatch {
                id: format!("W{}", custody.dispatched),
                work: work.clone(),
                role: role.clone(),
                state: DispatchState::Pending,
                agent: None,
            });
        }
        Step::Update { id, state, agent } => {
            require_open(from, now.caller)?;
            let dispatch = custody.dispatches.iter_mut().find(|dispatch| dispatch.id == *id);
            let dispatch = dispatch.ok_or_else(|| not_live(from, id))?;
            dispatch.state = *state;
            dispatch.agent = agent.clone().or(dispatch.agent.take());
            custody.dispatches.retain(|dispatch| dispatch.state.is_live());
        }
    }
    Ok(custody)
}

fn require_owner(custody: &Custody, now: &Moment<'_>) -> Result<(), Refusal> {
    require_unfenced(custody, now.caller)?;
    match &custody.owner {
        Some(owner) if owner != now.name => Err(Refusal::new(
            ErrorCode::NotOwner,
            format!("only the owner, {owner}, may do that, and you are {}", now.name),
            "report to the owner; if the user says that the owner is gone, run `transfer take`",
        )),
        _ => Ok(()),
    }
}

/// Requires the owner of an open task. The first to offer or dispatch becomes the owner.
fn act_as_owner(custody: &mut Custody, now: &Moment<'_>) -> Result<(), Refusal> {
    require_owner(custody, now)?;
    require_open(custody, now.caller)?;
    if custody.owner.is_none() {
        custody.owner = Some(now.name.to_owned());
        custody.epoch += 1;
    }
    Ok(())
}

fn check_acceptance<'a>(
    custody: &'a Custody,
    given: &str,
    now: &Moment<'_>,
) -> Result<&'a Offer, Refusal> {
    let offer = custody.offer.as_ref().ok_or_else(|| no_offer(custody))?;
    let (code, message, help) = if custody.owner.as_deref() == Some(now.name) {
        (
            ErrorCode::OwnOffer,
            "an offer is accepted under another name",
            "take it back with `transfer abort`",
        )
    } else if is_fenced(custody, now.caller) {
        (
            ErrorCode::NotOwner,
            "you have already handed this task over",
            "a fresh agent accepts, under a new name",
        )
    } else if token(custody).as_deref() != Some(given) {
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

fn no_offer(custody: &Custody) -> Refusal {
    let owner = custody.owner.as_deref().unwrap_or("nobody");
    let message = format!("no offer is out; {owner} owns the task");
    Refusal::new(ErrorCode::NoOffer, message, "run `recover` to see where the task stands")
}

fn hand_over(custody: &mut Custody, grounds: Grounds, now: &Moment<'_>) {
    let from = custody.owner.replace(now.name.to_owned());
    custody.fenced_names.extend(from.clone());
    custody.fenced_sessions.extend(custody.offer.take().and_then(|offer| offer.session));
    custody.fenced_names.remove(now.name);
    // A successor that runs as a subagent shares its parent's session.
    custody.fenced_sessions.retain(|session| Some(*session) != now.caller.session);
    custody.handover = Some(Handover { from, at: now.at, grounds });
    custody.epoch += 1;
}

fn require_not_live(custody: &Custody, work: &str, slices: &[Slice]) -> Result<(), Refusal> {
    let clash = custody.dispatches.iter().find(|it| overlap(&it.work, work, slices));
    clash.map_or(Ok(()), |live| {
        Err(Refusal::new(ErrorCode::AlreadyDispatched,
            format!("that work is already out ({live})"),
            format!(
                "wait for it; once the host confirms its end, run `dispatch update --id {} --state STATE`",
                live.id
            ),
        ))
    })
}

pub(super) fn dispatch_number(id: &str) -> Option<u32> {
    id.strip_prefix('W')?.parse().ok()
}

fn not_live(custody: &Custody, id: &str) -> Refusal {
    let help = match words::list(custody.dispatches.iter().map(|dispatch| &dispatch.id)) {
        none if none.is_empty() => "no dispatch is live".to_owned(),
        live => format!("the live ones are {live}"),
    };
    if dispatch_number(id).is_some_and(|number| (1..=custody.dispatched).contains(&number)) {
        Refusal::new(ErrorCode::DispatchEnded, format!("{id} has already ended"), help)
    } else {
        Refusal::new(ErrorCode::UnknownId, format!("there is no dispatch {id}"), help)
    }
}

#[cfg(test)]
mod tests;
