//! The guards of a request, and the grants that lift them.

use std::fs::File;

use crate::sandbox::{CHECKS, SOURCE, Sandbox};

use super::denial;

fn asked() -> Sandbox {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --ask Ship --guard 'git push'");
    project
}

#[test]
fn a_request_guards_until_it_is_granted() {
    for (answer, may_push) in [
        ("checkpoint", false),
        ("approve --id A1 --source chat --deny", false),
        ("approve --id A1 --source chat", true),
        ("checkpoint --drop A1 --because 'Not needed'", true),
    ] {
        let project = asked();
        project.ok(answer);
        let session = project.session("claude", "s");
        assert_eq!([session.may_push(), session.may_push()], [may_push; 2], "{answer}");
    }
}

#[test]
fn a_grant_that_is_typed_or_outdated_lifts_nothing() {
    let project = asked();
    let session = project.session("claude", "s");
    project.replace(CHECKS, "A1, pending", "A1, granted");
    assert!(!session.may_push());

    project.ok(format!("approve --id A1 --source chat --covers {SOURCE}"));
    assert!(session.may_push());
    project.append(SOURCE, "more=1\n");
    assert!(session.tries("git push").unwrap().contains("changed"));
}

#[test]
fn one_yes_lets_one_call_through() {
    let project = asked();
    project.ok("prove --check C1");
    project.ok("approve --id A1 --source chat --once");
    let without_git = project.with_git_as("exit 1");
    let session = without_git.session("claude", "s");

    assert_eq!(session.tries("git status"), None);
    assert_eq!([session.may_push(), session.may_push()], [true, false]);

    project.recover().verdict("ready").finds(&[]).has("/approvals/0/status", "spent");
    assert!(project.block(CHECKS).contains("passed"));
    project.git("checkout -q .specs");
    assert!(!session.may_push());

    project.ok("restore");
    project.json("checkpoint --ask Ship").has("/added/0", "A2").has("/verdict", "blocked");
    project.ok("approve --id A2 --source chat --once");
    assert_eq!([session.may_push(), session.may_push()], [true, false]);
}

#[test]
fn of_calls_at_once_one_gets_the_grant() {
    let project = asked();
    project.ok("approve --id A1 --source chat --once");

    let passed = std::thread::scope(|scope| {
        let calls =
            ["a", "b", "c", "d"].map(|id| scope.spawn(|| project.session("codex", id).may_push()));
        calls.map(|call| call.join().unwrap())
    });

    assert_eq!(passed.iter().filter(|it| **it).count(), 1);
}

#[test]
fn a_call_that_is_denied_anyway_spends_nothing() {
    let project = asked();
    project.ok("checkpoint --limit Quiet --guard 'npm publish'");
    project.ok("approve --id A1 --source chat --once");
    let session = project.session("claude", "s");

    assert!(session.tries("git push && npm publish").is_some());
    assert!(session.may_push());
}

#[test]
fn a_grant_that_cannot_be_spent_lets_nothing_through() {
    let project = asked();
    project.ok("approve --id A1 --source chat --once");
    let session = project.session("claude", "s");

    let lock = File::open(project.path(".wtk-handoff/lock")).unwrap();
    lock.lock().unwrap();
    assert!(!session.may_push());
    drop(lock);

    assert!(session.may_push());
}

#[test]
fn two_hooks_for_one_call_spend_one_grant() {
    let project = asked();
    project.ok("install claude");
    project.ok("install claude --user");
    project.ok("approve --id A1 --source chat --once");
    let event = project.session("claude", "s").before_running("git push");
    let both = || {
        ["hook claude", "hook claude --user"]
            .map(|hook| denial("claude", &project.feed(hook, &event)).is_some())
    };

    assert_eq!([both(), both()], [[false, false], [true, false]]);
}
