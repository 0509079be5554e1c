use wtk_model::CheckStatus::{self, Failed, Open, Passed, Stale, Unsupported};
use wtk_model::Outcome::{self, Fail, NoTest, Pass, Unobserved};
use wtk_model::{Fingerprint, RepoPath, Report, ReportedResult};

use crate::ReportBasis;
use crate::fixture::{Fixture, Row, check_id, object, source};

/// Each row gives the status of C1, and the words that its reason ends with.
fn assert_rows(rows: &[Row<(CheckStatus, &str)>]) {
    for (case, change, (status, ending)) in rows {
        let check = Fixture::after(change).state().checks().remove(0);
        let reason = check.reason.unwrap_or_default();
        assert_eq!(check.status, *status, "{case}");
        assert_eq!(reason.is_empty(), ending.is_empty(), "{case}: {reason}");
        assert!(reason.ends_with(ending), "{case}: {reason}");
    }
}

#[test]
fn evidence_counts_only_for_the_code_and_the_wording_that_it_was_earned_on() {
    assert_rows(&[
        ("never run", |_| {}, (Open, "")),
        ("a pass", |it| _ = it.prove(Pass), (Passed, "")),
        ("a failure", |it| _ = it.prove(Fail), (Failed, "a proof did not pass")),
        ("no test", |it| _ = it.prove(NoTest), (Unsupported, "no test ran")),
        ("prose is left", |it| _ = it.prove(Unobserved), (Unsupported, "yet to be observed")),
        ("an old pass", |it| _ = it.prove(Pass).edit_code(), (Stale, "src/retry.rs changed")),
        ("an old failure", |it| _ = it.prove(Fail).edit_code(), (Stale, "src/retry.rs changed")),
        (
            "a pass of format 1 that a pipe may have faked",
            |it| _ = it.prove(Pass).observed.in_doubt.insert(check_id("C1")),
            (Stale, "could miss a failure in such a command"),
        ),
        ("a fix", |it| _ = it.prove(Fail).edit_code().prove(Pass), (Passed, "")),
        ("reworded", |it| it.prove(Pass).reword_check(), (Stale, "the check's wording changed")),
        (
            "edited and reworded",
            |it| it.prove(Pass).edit_code().reword_check(),
            (Stale, "src/retry.rs changed, and so did the check's wording"),
        ),
        (
            "back on code that passed",
            |it| {
                let before = it.checkout.clone();
                it.prove(Pass).edit_code().prove(Fail).checkout = before;
            },
            (Passed, ""),
        ),
        (
            "the code changed during the run",
            |it| {
                let results = &mut it.prove(Pass).record.books.runs[0].results;
                let evidence = results.get_mut(&check_id("C1")).unwrap();
                evidence.disturbed = Some(vec![RepoPath::new("build.rs")]);
            },
            (Stale, "build.rs changed while it ran"),
        ),
        (
            "a pass outside Git",
            |it| {
                it.checkout = None;
                it.prove(Pass);
            },
            (Unsupported, "without Git its code is unknown"),
        ),
    ]);
}

/// Adds a report on commit 1 that gives C1 this outcome.
fn report(it: &mut Fixture, outcome: Outcome) -> &mut Fixture {
    let results = vec![ReportedResult { check: check_id("C1"), outcome, source: source() }];
    it.contract.reports.push(Report {
        path: "proofs.md".into(),
        commit: None,
        verdict: None,
        results,
    });
    it.observed.reports.push(Some(ReportBasis {
        commit: object(1),
        is_named: true,
        is_under_the_same_work: false,
        matches: wtk_model::Matches::default(),
        fingerprint: Fingerprint(object(1)),
        wordings: [(check_id("C1"), it.contract.checks[0].wording())].into(),
    }));
    it
}

#[test]
fn a_report_counts_for_its_commit_and_yields_to_our_own_result() {
    const FAILED: (CheckStatus, &str) = (Failed, "did not pass, says retry/checks.md:1");
    assert_rows(&[
        ("a pass", |it| _ = report(it, Pass), (Passed, "")),
        ("a failure", |it| _ = report(it, Fail), FAILED),
        ("two that disagree", |it| _ = report(report(it, Pass), Fail), FAILED),
        ("our own pass", |it| _ = report(it, Fail).prove(Pass), (Passed, "")),
        ("our own failure", |it| _ = report(it, Pass).prove(Fail), (Failed, "did not pass")),
        ("other code", |it| _ = report(it, Pass).edit_code(), (Stale, "src/retry.rs changed")),
        ("other wording", |it| report(it, Pass).reword_check(), (Stale, "wording changed")),
        (
            "an unknown commit",
            |it| report(it, Pass).observed.reports[0] = None,
            (Unsupported, "names no commit that can be found"),
        ),
    ]);
}

#[test]
fn a_claim_is_no_evidence() {
    const CLAIMED: (CheckStatus, &str) = (Unsupported, "calls it done, and no proof has run");
    assert_rows(&[
        ("ticked", |it| it.contract.checks[0].ticked = Some(source()), CLAIMED),
        ("typed into the block", |it| it.block.edits.passes = [check_id("C1")].into(), CLAIMED),
        (
            "ticked after a failure",
            |it| it.prove(Fail).contract.checks[0].ticked = Some(source()),
            (Failed, "did not pass"),
        ),
    ]);
}
