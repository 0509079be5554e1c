use wtk_model::Outcome::{Fail, NoTest, Pass, Unobserved};
use wtk_model::{Answer, Cover, Detail, Grant, Proof, Said};

use crate::fixture::{Fixture, Row, assert_findings, check_id, digest, said};

fn assert_rows(rows: &[Row<&[&str]>]) {
    assert_findings(|it| it.state().hold_findings(&it.state().recovery()), rows);
}

fn ask(it: &mut Fixture, answer: Answer) -> &mut Fixture {
    it.add("Deploy", Detail::Approval(answer))
}

/// Grants A1 for `plan.md` as it was when it said "old". It now says `plan`.
fn grant(it: &mut Fixture, plan: &str) {
    let cover = Cover { path: "plan.md".into(), holds: [digest("old")].into() };
    ask(it, Answer::Granted(Grant { said: Said::at("chat"), covers: vec![cover], is_once: false }));
    it.observed.covers.insert("plan.md".into(), [digest(plan)].into());
}

fn set_aside(it: &mut Fixture, id: &str, text: &str) {
    it.record.books.conditions.independent_of.insert(id.into(), digest(text));
}

#[test]
fn an_action_that_begins_with_a_scope_waits_for_its_grant() {
    let granted = || Answer::granted("chat");
    let withdrawn = || Answer::Withdrawn { because: "no need".into() };
    for (next, requests, expected) in [
        ("Deploy to staging", vec![("Deploy", Answer::Pending)], "A1"),
        ("deploy, then test", vec![("Deploy?", withdrawn())], "A1"),
        ("Deployment notes", vec![("Deploy", Answer::Pending)], ""),
        ("Prepare to deploy", vec![("Deploy", withdrawn())], ""),
        ("Deploy", vec![("Deploy", granted())], ""),
        ("Deploy", vec![("Deploy", withdrawn()), ("Deploy", Answer::Pending)], "A2"),
        ("Deploy to staging", vec![("Deploy", withdrawn()), ("Deploy to staging", granted())], ""),
        (
            "Deploy to production",
            vec![("Deploy to production", withdrawn()), ("Deploy", granted())],
            "A1",
        ),
    ] {
        let mut it = Fixture::new();
        it.record.next = Some(next.into());
        for (number, (scope, answer)) in (1..).zip(requests) {
            set_aside(it.add(scope, Detail::Approval(answer)), &format!("A{number}"), scope);
        }
        assert_eq!(it.state().recovery().next.unwrap().held_by.join(" "), expected, "{next}");
    }
}

#[test]
fn an_open_approval_blocks_unless_the_action_is_independent_of_it() {
    const ASK: &[&str] =
        &[r#"approval-open Blocked: approve retry --id A1 --source "WHERE THE USER SAID YES""#];
    assert_rows(&[
        ("granted", |it| grant(it, "old"), &[]),
        ("withdrawn", |it| _ = ask(it, Answer::Withdrawn { because: "no need".into() }), &[]),
        ("pending", |it| _ = ask(it, Answer::Pending), ASK),
        (
            "typed as granted",
            |it| ask(it, Answer::Pending).block.edits.grants = ["A1".parse().unwrap()].into(),
            ASK,
        ),
        (
            "independent",
            |it| set_aside(ask(it, Answer::Pending), "A1", "Deploy"),
            &[r#"approval-open Info: approve retry --id A1 --source "WHERE THE USER SAID YES""#],
        ),
        ("independent of other words", |it| set_aside(ask(it, Answer::Pending), "A1", "Push"), ASK),
        (
            "denied",
            |it| _ = ask(it, Answer::Denied(Said::at("chat"))),
            &[concat!(
                "approval-open Blocked: ",
                r#"checkpoint retry --drop A1 --because "Denied" --next "OTHER WORK""#
            )],
        ),
        (
            "granted for a file that has changed",
            |it| grant(it, "new"),
            &[concat!(
                "approval-open Blocked: ",
                r#"approve retry --id A1 --source "WHERE THE USER SAID YES" --covers plan.md"#
            )],
        ),
    ]);
}

#[test]
fn a_blocker_blocks_unless_the_action_is_independent_of_it() {
    assert_rows(&[
        (
            "on record",
            |it| _ = it.add_blocker(),
            &[
                r#"blocker-open Blocked: checkpoint retry --drop B1 --because "HOW IT WAS RELEASED""#,
            ],
        ),
        (
            "independent",
            |it| set_aside(it.add_blocker(), "B1", "The API is down"),
            &[r#"blocker-open Info: checkpoint retry --drop B1 --because "HOW IT WAS RELEASED""#],
        ),
        (
            "a question in the contract",
            |it| it.contract.questions.push(said("Which queue?")),
            &[r#"blocker-open Blocked: checkpoint retry --next "OTHER WORK" --independent-of Q1"#],
        ),
    ]);
}

fn await_check(it: &mut Fixture) -> &mut Fixture {
    it.record.books.conditions.after.push(check_id("C1"));
    it
}

#[test]
fn a_check_holds_only_the_action_that_needs_it() {
    const OPEN: &[&str] = &["check-open Stale: prove retry --check C1"];
    const OUT_OF_DATE: &[&str] = &["check-stale Info: prove retry --check C1"];
    assert_rows(&[
        ("open", |_| {}, &[]),
        ("stale", |it| _ = it.prove(Pass).edit_code(), OUT_OF_DATE),
        ("failed", |it| _ = it.prove(Fail), &["check-failed Info: prove retry --check C1"]),
        ("no test", |it| _ = it.prove(NoTest), &["check-unsupported Info: prove retry --check C1"]),
        ("needed and passed", |it| _ = it.need_check().prove(Pass), &[]),
        ("needed and open", |it| _ = it.need_check(), OPEN),
        (
            "needed and stale",
            |it| _ = it.need_check().prove(Pass).edit_code(),
            &["check-stale Stale: prove retry --check C1"],
        ),
        (
            "needed and failed",
            |it| _ = it.need_check().prove(Fail),
            &["check-failed Stale: prove retry --check C1"],
        ),
        (
            "needed and gone from the contract",
            |it| it.need_check().contract.checks.clear(),
            &[r#"check-open Stale: checkpoint retry --next "NEXT ACTION""#],
        ),
        ("awaited", |it| _ = await_check(it), OPEN),
        (
            "awaited, met once, and now stale",
            |it| {
                await_check(it).prove(Pass).edit_code();
                it.record.books.conditions.met.insert(check_id("C1"));
            },
            OUT_OF_DATE,
        ),
    ]);
}

#[test]
fn the_repair_of_a_check_is_what_can_make_it_pass() {
    assert_rows(&[
        (
            "its only proof is in prose",
            |it| it.need_check().contract.checks[0].proofs = vec![Proof::Prose("Look".into())],
            &[r#"check-open Stale: prove retry --check C1 --observed pass --note "WHAT YOU SAW""#],
        ),
        (
            "its commands have passed",
            |it| {
                it.contract.checks[0].proofs.push(Proof::Prose("Look".into()));
                it.prove(Unobserved);
            },
            &[concat!(
                "check-unsupported Info: ",
                r#"prove retry --check C1 --observed pass --note "WHAT YOU SAW""#
            )],
        ),
        (
            "it passed outside Git",
            |it| {
                it.checkout = None;
                it.prove(Pass);
            },
            &["check-unsupported Info: git init && prove retry --check C1"],
        ),
    ]);
}
