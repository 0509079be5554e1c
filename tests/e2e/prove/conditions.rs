//! `--needs` and `--after`: when a check holds the next action, and what repairs that.

use crate::sandbox::{CANCELLATION, SOURCE, Sandbox};

#[test]
fn a_needed_check_must_be_passed_on_the_content_as_it_is() {
    let project = Sandbox::lean();
    project.ok("checkpoint --next Merge --needs C2");
    project.repair(&project.recover().verdict("stale"), "check-open");
    project.recover().verdict("ready").stands(&["open", "passed", "open"]);

    project.append(SOURCE, "jitter=on\n");
    let stale = project.recover().verdict("stale").explains("check-stale", SOURCE);
    project.repair(&stale.has("/next/held_by/0", "C2"), "check-stale");
    project.recover().verdict("ready");
}

#[test]
fn a_check_that_is_not_needed_holds_nothing() {
    let project = Sandbox::checkpointed();
    project.json("prove").exits(3).has("/verdict", "ready");
    project.recover().verdict("ready").finds(&["check-failed"]);
    project.append(SOURCE, "jitter=on\n");
    project.recover().verdict("ready").stands(&["stale"; 3]);
}

#[test]
fn edits_do_not_undo_a_pass_that_the_action_comes_after() {
    let project = Sandbox::lean();
    project.ok("checkpoint --next Refactor --after C3");
    project.run("prove --check C3").exits(3);
    project.recover().verdict("stale").finds(&["check-failed"]);
    project.append(SOURCE, CANCELLATION).ok("prove --check C3");
    project.append(SOURCE, "jitter=on\n");
    project.recover().verdict("ready").stands(&["open", "open", "stale"]);
}

#[test]
fn a_pass_that_an_undone_edit_brings_back_counts_for_after() {
    let project = Sandbox::lean();
    project.ok("prove --check C1");
    project.write("scratch", "").ok("checkpoint --next Refactor --after C1");
    project.recover().verdict("stale");
    project.remove("scratch").json("prove --check C1").exits(0).ran(0);
    project.append(SOURCE, "jitter=on\n");
    project.recover().has("/next/held_by", serde_json::json!([]));
}

#[test]
fn proving_renews_no_baseline() {
    let project = Sandbox::checkpointed();
    project.append(SOURCE, CANCELLATION).ok("prove");
    project.recover().finds(&["worktree-changed"]);
}
