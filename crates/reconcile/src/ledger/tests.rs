use wtk_model::Ledger;

use super::{renumbered, showing, start_afresh};
use crate::fixture::ledgers::{summary, written};

/// The join of two ledgers that took `ours` and `theirs` after the same `base`.
fn merged(base: &str, ours: &str, theirs: &str) -> Ledger {
    let base = written(&Ledger::default(), "base", base);
    let mut ledger = written(&base, "we", ours);
    ledger.join(&written(&base, "they", theirs));
    ledger
}

#[test]
fn what_stands_after_two_sides_are_joined() {
    // What both had, what each side did, and what stands.
    let rows = [
        ("limit Deploy", "", "", "L1 Deploy"),
        ("", "limit Deploy", "constraint Backoff", "K1 Backoff, L1 Deploy"),
        ("limit Deploy", "drop L1", "", "ended L1"),
        ("limit Deploy", "drop L1", "drop L1", "ended L1"),
        ("limit Deploy", "drop L1, limit Deploy", "drop L1", "L2 Deploy, ended L1"),
        ("", "limit Deploy", "limit Deploy", "L1 Deploy"),
        ("", "limit Deploy", "limit Push", "L2 Deploy, L3 Push"),
        ("", "limit Deploy, drop L1", "limit Deploy", "L2 Deploy, ended L3"),
        ("ask Ship", "grant A1", "", "A1 Ship granted"),
        ("ask Ship", "grant A1", "deny A1", "A1 Ship denied"),
        ("ask Ship", "grant A1", "withdraw A1", "A1 Ship withdrawn"),
        ("ask Ship, deny A1", "grant A1", "", "A1 Ship granted"),
        ("ask Ship, grant A1", "deny A1", "", "A1 Ship denied"),
        ("ask Ship, grant A1", "reopen A1", "", "A1 Ship"),
        ("ask Ship, deny A1", "grant A1", "reopen A1", "A1 Ship"),
        ("", "ask Ship, grant A1", "ask Ship", "A1 Ship"),
        ("", "ask Ship, grant A1", "ask Delete", "A2 Delete, A3 Ship granted"),
        ("own ann", "own bo", "", "owner bo"),
        ("own ann", "own bo", "own bo", "owner bo"),
        ("own ann", "own bo", "own cy", "owner bo, owner cy"),
        ("own ann", "own bo, own ann", "own cy", "owner ann, owner cy"),
        ("send S1", "return W1", "", ""),
        ("", "send S1", "send S2", "W2 S1, W3 S2"),
    ];
    for (base, ours, theirs, stands) in rows {
        for (first, second) in [(ours, theirs), (theirs, ours)] {
            let record = showing(merged(base, first, second));
            assert_eq!(summary(&record), stands, "{base} / {first} / {second}");
        }
    }
}

#[test]
fn a_write_after_the_join_settles_both_sides() {
    // What each side did, the write that saw both, and what stands when both come back.
    let rows = [
        ("limit Deploy", "limit Deploy", "drop L1", "ended L1"),
        ("limit Deploy", "limit Push", "drop L2", "L3 Push, ended L2"),
        ("limit Deploy", "limit Push", "limit Merge", "L2 Deploy, L3 Push, L4 Merge"),
        ("ask Ship, deny A1", "ask Ship", "grant A1", "A1 Ship granted"),
        ("own bo", "own cy", "own cy", "owner cy"),
    ];
    for (ours, theirs, later, stands) in rows {
        let both = merged("", ours, theirs);
        let mut ledger = written(&both, "later", later);
        ledger.join(&both);
        assert_eq!(summary(&showing(ledger)), stands, "{ours} / {theirs} / {later}");
    }
}

#[test]
fn an_id_that_was_given_twice_names_both_items() {
    let record = showing(merged("", "ask Ship", "ask Delete"));

    assert_eq!(renumbered(&record, "a1"), ["A2", "A3"]);
    assert!(renumbered(&record, "A2").is_empty());
}

#[test]
fn new_work_inherits_only_the_cleanup_and_the_owner() {
    let old = written(&Ledger::default(), "we", "limit Deploy, cleanup browser, own ann");

    let new = start_afresh(&showing(old.clone()));

    assert_eq!(summary(&new), "M1 browser, owner ann");
    assert_eq!(new.ledger.namesakes, old.ids);
}
