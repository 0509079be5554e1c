//! Each step from each state, and random sequences checked against what must hold after any.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wtk_model::CheckId;

use super::*;

const NAMES: [&str; 4] = ["planner", "builder", "second", "third"];

/// Each spelling of work, with the checks that it covers.
const WORK: [(&str, &[u8]); 6] = [
    ("S1", &[1, 2]),
    ("s2", &[3]),
    ("S1, S2", &[1, 2, 3]),
    ("C2", &[2]),
    ("C2-C4", &[2, 3, 4]),
    ("the rest of C4", &[4]),
];

fn attempt(
    ownership: &Ownership,
    name: &str,
    step: &Step,
    content: u8,
) -> Result<Ownership, Refusal> {
    let slice = |id: &str, checks: &[&str]| Slice {
        id: id.into(),
        checks: checks.iter().map(|id| CheckId((*id).into())).collect(),
    };
    let moment = Moment {
        caller: &Caller { name: Some(name.into()), ..Caller::default() },
        name,
        at: Timestamp::UNIX_EPOCH,
        content: Digest::of([[content]]),
        slices: &[slice("S1", &["C1", "C2"]), slice("S2", &["C3"])],
    };
    advance(ownership, step, &moment)
}

fn offer() -> Step {
    let (to, reason) = ("implementer".into(), "context".into());
    Step::Offer {
        to,
        reason,
        slices: Vec::new(),
        provider: None,
        incomplete: false,
        with_work: false,
        unsent: Vec::new(),
    }
}

fn dispatch(work: &str) -> Step {
    Step::Dispatch { work: work.into(), role: "builder".into() }
}

fn update(id: &str, state: DispatchState) -> Step {
    Step::Update { id: id.into(), state, agent: None }
}

fn accept(offered: &Ownership) -> Step {
    Step::Accept { token: token(offered).unwrap() }
}

/// An ownership in a few words, such as `ana 2, offered` for its owner, epoch and offer.
fn summary(ownership: &Ownership) -> String {
    let owner = ownership.owner.as_deref().unwrap_or("nobody");
    let mut parts = vec![format!("{owner} {}", ownership.epoch)];
    if ownership.offer.is_some() {
        parts.push("offered".into());
    }
    parts.extend(ownership.dispatches.iter().map(|it| format!("{} {}", it.id, it.state)));
    parts.extend(ownership.fenced_names.iter().map(|name| format!("{name} fenced")));
    parts.join(", ")
}

#[test]
fn each_step_from_each_state() {
    use DispatchState::{Returned, Sent};
    use ErrorCode::{
        AlreadyDispatched, DispatchEnded, DispatchLive, Frozen, NoOffer, NotOwner, OwnOffer,
        UnknownId, WrongToken,
    };

    let after = |from, name, step| attempt(from, name, &step, 0).unwrap();
    let unowned = Ownership::default();
    let busy = after(&unowned, "ana", dispatch("S1"));
    let held = after(&busy, "ana", update("W1", Returned));
    let offered = after(&held, "ana", offer());
    let handed = after(&offered, "bo", accept(&offered));
    let offered_on = after(&handed, "bo", offer());
    let abort = || Step::Abort { reason: "no successor".into() };
    let take = || Step::Take { source: "chat".into() };

    let rows = [
        (&unowned, "ana", offer(), Ok("ana 2, offered")),
        (&unowned, "ana", accept(&offered), Err(NoOffer)),
        (&unowned, "ana", abort(), Err(NoOffer)),
        (&unowned, "ana", take(), Ok("ana 1")),
        (&unowned, "ana", dispatch("S1"), Ok("ana 1, W1 pending")),
        (&unowned, "ana", update("W1", Sent), Err(UnknownId)),
        // Ana owns the task, and W1 has come back.
        (&held, "ana", offer(), Ok("ana 2, offered")),
        (&held, "bo", offer(), Err(NotOwner)),
        (&held, "bo", accept(&offered), Err(NoOffer)),
        (&held, "ana", abort(), Err(NoOffer)),
        (&held, "ana", take(), Ok("ana 1")),
        (&held, "bo", take(), Ok("bo 2, ana fenced")),
        (&held, "ana", dispatch("S1"), Ok("ana 1, W2 pending")),
        (&held, "bo", dispatch("S1"), Err(NotOwner)),
        (&held, "ana", update("W1", Sent), Err(DispatchEnded)),
        // W1 is out with S1, which has C1 and C2.
        (&busy, "ana", offer(), Err(DispatchLive)),
        (&busy, "bo", accept(&offered), Err(NoOffer)),
        (&busy, "ana", abort(), Err(NoOffer)),
        (&busy, "bo", take(), Ok("bo 2, W1 pending, ana fenced")),
        (&busy, "ana", dispatch("S2"), Ok("ana 1, W1 pending, W2 pending")),
        (&busy, "ana", dispatch("C2"), Err(AlreadyDispatched)),
        (&busy, "bo", update("W1", Sent), Ok("ana 1, W1 sent")),
        (&busy, "ana", update("W1", Returned), Ok("ana 1")),
        // Ana's offer is out.
        (&offered, "ana", offer(), Err(Frozen)),
        (&offered, "bo", accept(&offered), Ok("bo 3, ana fenced")),
        (&offered, "ana", accept(&offered), Err(OwnOffer)),
        (&offered, "ana", abort(), Ok("ana 3")),
        (&offered, "bo", abort(), Err(NotOwner)),
        (&offered, "ana", take(), Ok("ana 3")),
        (&offered, "bo", take(), Ok("bo 3, ana fenced")),
        (&offered, "ana", dispatch("S1"), Err(Frozen)),
        (&offered, "ana", update("W1", Sent), Err(Frozen)),
        // Bo has accepted it.
        (&handed, "ana", offer(), Err(NotOwner)),
        (&handed, "cy", accept(&offered), Err(NoOffer)),
        (&handed, "ana", abort(), Err(NotOwner)),
        (&handed, "ana", take(), Ok("ana 4, bo fenced")),
        (&handed, "ana", dispatch("S1"), Err(NotOwner)),
        (&handed, "bo", dispatch("S1"), Ok("bo 3, W2 pending, ana fenced")),
        (&handed, "ana", update("W1", Sent), Err(NotOwner)),
        // Bo has offered it in turn.
        (&offered_on, "ana", accept(&offered_on), Err(NotOwner)),
        (&offered_on, "cy", accept(&offered), Err(WrongToken)),
        (&offered_on, "cy", accept(&offered_on), Ok("cy 5, ana fenced, bo fenced")),
    ];
    for (from, name, step, expected) in rows {
        let reached = attempt(from, name, &step, 0).map(|it| summary(&it)).map_err(|it| it.code);
        assert_eq!(reached, expected.map(String::from), "{name} from {}: {step:?}", summary(from));
    }

    let on_other_content = attempt(&offered, "bo", &accept(&offered), 1);
    assert_eq!(on_other_content.unwrap_err().code, ErrorCode::ContentChanged);
}

fn step(kind: u8, pick: usize, tokens: &[String]) -> Step {
    let states = [DispatchState::Sent, DispatchState::Unverifiable, DispatchState::Returned];
    match kind {
        0 | 1 => offer(),
        2 | 3 => {
            Step::Accept { token: tokens.iter().rev().nth(pick % 2).cloned().unwrap_or_default() }
        }
        4 => Step::Abort { reason: "no successor".into() },
        5 => Step::Take { source: "chat".into() },
        6 | 7 => dispatch(WORK[pick % WORK.len()].0),
        _ => update(&format!("W{}", pick % 4), states[pick % 3]),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::with_cases(400)
    })]

    #[test]
    fn no_sequence_gives_two_owners_a_falling_epoch_or_work_live_twice(
        moves in prop::collection::vec((0..NAMES.len(), 0..10_u8, 0..12_usize, 0..8_u8), 0..60),
    ) {
        let (mut ownership, mut tokens, mut spent) = (Ownership::default(), Vec::new(), Vec::new());
        for (who, kind, pick, content) in moves {
            let step = step(kind, pick, &tokens);
            let Ok(next) = attempt(&ownership, NAMES[who], &step, content / 7) else { continue };

            prop_assert!(next.epoch >= ownership.epoch);
            if let (Some(former), true) = (&ownership.owner, next.owner != ownership.owner) {
                prop_assert!(next.epoch > ownership.epoch);
                let handed_over = matches!(step, Step::Accept { .. } | Step::Take { .. });
                prop_assert!(handed_over);
                let former = Caller { name: Some(former.clone()), ..Caller::default() };
                prop_assert!(require_open(&next, &former).is_err());
            }
            if let Step::Accept { token } = step {
                prop_assert!(!spent.contains(&token));
                spent.push(token);
            }
            let acts_as_owner = |name: &&&str| {
                let steps = [offer(), dispatch("other"), Step::Abort { reason: "x".into() }];
                steps.iter().any(|step| attempt(&next, name, step, 0).is_ok())
            };
            prop_assert_eq!(NAMES.iter().filter(acts_as_owner).count(), 1);
            let covered = |live: &Dispatch| WORK.iter().find(|(work, _)| *work == live.work).unwrap().1;
            let live: Vec<_> = next.dispatches.iter().flat_map(covered).collect();
            prop_assert_eq!(live.iter().collect::<BTreeSet<_>>().len(), live.len());

            tokens.extend(token(&next));
            ownership = next;
        }
    }
}
