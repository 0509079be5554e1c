//! Random sequences of steps, checked against what must hold after any of them.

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
        caller: &Caller { name: Some(name.into()), session: None },
        name,
        at: Timestamp::UNIX_EPOCH,
        content: Digest::of([[content]]),
        slices: &[slice("S1", &["C1", "C2"]), slice("S2", &["C3"])],
    };
    advance(ownership, step, &moment)
}

fn offer() -> Step {
    let (to, reason) = ("implementer".into(), "context".into());
    Step::Offer { to, reason, slices: Vec::new(), provider: None, incomplete: false }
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
        6 | 7 => Step::Dispatch { work: WORK[pick % WORK.len()].0.into(), role: "builder".into() },
        _ => Step::Update { id: format!("W{}", pick % 4), state: states[pick % 3], agent: None },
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
                let former = Caller { name: Some(former.clone()), session: None };
                prop_assert!(require_open(&next, &former).is_err());
            }
            if let Step::Accept { token } = step {
                prop_assert!(!spent.contains(&token));
                spent.push(token);
            }
            let acts_as_owner = |name: &&&str| {
                let fresh_work = Step::Dispatch { work: "other".into(), role: "builder".into() };
                let steps = [offer(), fresh_work, Step::Abort { reason: "x".into() }];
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
