//! The join is a union, and storing a ledger changes nothing that stands.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{Answer, Detail, Item, Said};

fn id(number: u8) -> Digest {
    Digest::of([[number]])
}

/// Facts from a small stock, so that ledgers share some. Copies of one fact may differ in wording.
fn fact() -> impl Strategy<Value = Fact> {
    (0..12_u8, 0..3_u8, any::<bool>()).prop_map(|(number, wording, is_stand_in)| {
        let answer = match number / 3 {
            0 => Answer::Pending,
            2 => Answer::Denied(Said::at("chat")),
            _ => Answer::granted("chat"),
        };
        let item = Item { number: 1, ..Item::new(wording.to_string(), Detail::Approval(answer)) };
        let earlier = (number % 3..number).step_by(3).skip(1);
        Fact {
            id: id(number),
            subject: id(number % 3),
            replaces: earlier.map(id).collect(),
            clock: (number / 3).into(),
            says: Says::Item(item),
            is_stand_in,
        }
    })
}

fn ledger() -> impl Strategy<Value = Ledger> {
    (prop::collection::vec(fact(), 0..8), 0..4_u8).prop_map(|(facts, number)| {
        let mut ledger = Ledger {
            ids: [id(number)].into(),
            counters: [('A', number.into())].into(),
            numbers: [(id(number % 2), number.into())].into(),
            epoch: number.into(),
            ..Ledger::default()
        };
        for fact in facts {
            ledger.add(fact);
        }
        ledger
    })
}

fn join(one: &Ledger, other: &Ledger) -> Ledger {
    let mut both = one.clone();
    both.join(other);
    both
}

fn current(ledger: &Ledger) -> Vec<Digest> {
    ledger.current().map(|fact| fact.id).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(12),
        failure_persistence: None,
        ..ProptestConfig::with_cases(500)
    })]

    #[test]
    fn the_join_is_commutative_associative_and_idempotent(a in ledger(), b in ledger(), c in ledger()) {
        prop_assert_eq!(join(&a, &b), join(&b, &a));
        prop_assert_eq!(join(&join(&a, &b), &c), join(&a, &join(&b, &c)));
        prop_assert_eq!(join(&a, &a), a);
    }

    #[test]
    fn what_is_stored_joins_as_the_whole_would(a in ledger(), b in ledger()) {
        let stored: Ledger = serde_json::from_value(serde_json::json!(a.compacted())).unwrap();
        prop_assert_eq!(current(&join(&stored, &b)), current(&join(&a, &b)));
    }

    #[test]
    fn what_was_only_read_loosens_nothing_and_loses_no_request(a in ledger()) {
        let strict = a.without_loosening();
        let subjects = |it: &Ledger| it.facts().map(|fact| fact.subject).collect::<BTreeSet<_>>();
        prop_assert!(strict.facts().all(|fact| !fact.says.loosens()));
        prop_assert_eq!(subjects(&strict), subjects(&a));
    }
}

#[test]
fn in_format_1_the_last_of_repeated_answers_stands() {
    let revision = |answer: &Answer| {
        let item = Item { number: 1, ..Item::new("Deploy", Detail::Approval(answer.clone())) };
        let mut ledger = Ledger::default();
        ledger.add(Fact::from_content(item));
        ledger
    };
    let yes = Answer::granted("chat");
    let (no, open) = (Answer::Denied(Said::at("chat")), Answer::Pending);
    for answers in [
        vec![&open, &yes, &no, &yes],
        vec![&no, &yes, &no],
        vec![&yes, &open],
        vec![&open, &yes, &open, &yes],
    ] {
        let revisions: Vec<Ledger> = answers.iter().copied().map(revision).collect();
        let mut all = revisions.iter().fold(Ledger::default(), |all, it| join(&all, it));
        for (pair, clock) in revisions.windows(2).zip(2..) {
            all.join(&pair[0].changes_to(&pair[1], clock, |_| None));
        }
        assert_eq!(current(&all), current(revisions.last().unwrap()), "{answers:?}");
    }
}
