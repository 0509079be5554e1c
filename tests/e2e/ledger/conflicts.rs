//! `restore` on a conflict joins both sides.

use crate::sandbox::{CHECKS, Sandbox};

fn dispatch(work: &str) -> String {
    format!("--as planner dispatch start --role implementer --work {work}")
}

/// A merge that has stopped for a conflict, with decisions and dispatches on both sides.
fn conflicted() -> Sandbox {
    let project = Sandbox::tracked();
    project.ok("checkpoint --next Go --blocker Legal --until Signed --independent-of B1");
    let mate = project.record(&dispatch("parser")).clone_to("mate", "");

    mate.ok(dispatch("printer"));
    mate.record("checkpoint --decision 'Use Postgres' --drop B1 --because 'It was signed'");
    project.ok(dispatch("linter"));
    project.record("checkpoint --decision 'Log as JSON'");
    project.conflict("pull --no-rebase ../mate main");
    project
}

#[test]
fn decisions_dispatches_and_endings_of_both_sides_are_kept() {
    let project = conflicted();
    project.recover().verdict("blocked").finding("block-damaged");

    project.record("restore");

    for checkout in [&project, &project.clone_to("ci", "--depth 1")] {
        checkout
            .recover()
            .lists("decisions", "text", &["Use Postgres", "Log as JSON"])
            .lists("dispatches", "work", &["parser", "printer", "linter"])
            .lists("blockers", "text", &[])
            .verdict("ready");
        checkout.json(dispatch("printer")).exits(6).has("/error/code", "already-dispatched");
    }
    assert!(!project.read(CHECKS).contains("======="));
}

#[test]
fn it_says_what_came_from_each_side() {
    let restored = conflicted().ok("restore");

    restored.says("Use Postgres").says("printer").says("Log as JSON").says("linter").says("B1");
}
