//! `log` and `restore`: a task's earlier revisions.

use serde_json::json;

use crate::sandbox::{CHECKS, NEXT, PLAN, Sandbox};

#[test]
fn the_log_says_who_changed_what() {
    let project = Sandbox::checkpointed();
    project.ok("--as builder checkpoint --limit 'No push'");
    project.ok("checkpoint --drop L1 --because 'The user lifted it'");
    project.ok("approve --scope Deploy --source chat");

    let log = project.ok("log").says(NEXT).says("builder").says("The user lifted it");

    log.says("A1 granted").never_says("@@");
    assert_eq!(project.json("log").at("/revisions").as_array().unwrap().len(), 4);
    project.ok("log --patch").says("+- **Limit L1:** No push").says("-- **Limit L1:** No push");
}

#[test]
fn an_earlier_revision_comes_back_as_a_new_one_and_loosens_nothing() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --next 'A wrong turn' --limit 'No push' --decision 'A wrong idea'");

    project.ok("restore --revision 1").says("L1");

    let recovery = project.recover().verdict("ready").has("/revision", 3).has("/next/text", NEXT);
    recovery.has("/limits/0/text", "No push").has("/decisions", json!([]));
    project.json("checkpoint --decision 'A better idea'").has("/added", json!(["D2"]));
}

#[test]
fn an_earlier_yes_does_not_come_back_over_a_later_no() {
    let project = Sandbox::checkpointed();
    project.ok("approve --scope Deploy --source Monday");
    project.ok("approve --id A1 --deny --source Tuesday");

    project.ok("restore --revision 2");

    project.recover().verdict("blocked").has("/approvals/0/status", "denied");
}

#[test]
fn restoring_a_sound_block_writes_nothing() {
    let project = Sandbox::checkpointed();
    let before = project.snapshot();

    project.json("restore").exits(0).has("/changed", false);

    before.assert_unchanged();
}

#[test]
fn a_clone_mends_a_broken_block_with_no_journal() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --limit 'No push'");
    let clone = project.commit("Checkpoint").clone_to("laptop", "");
    clone.replace(CHECKS, r#""revision":2"#, "oops");

    clone.ok("restore");

    clone.recover().verdict("ready").has("/limits/0/text", "No push");
}

#[test]
fn a_revision_that_is_not_on_record_is_refused() {
    Sandbox::checkpointed().refuses("restore --revision 7", 2, "unknown-revision").says("7");
    Sandbox::lean().refuses("restore", 2, "no-record");
}

#[test]
fn a_request_that_was_withdrawn_and_made_again_outlives_a_restore() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --ask Deploy");
    project.ok("checkpoint --drop A1 --because 'Not yet'");
    project.ok("checkpoint --ask Deploy");

    for revision in ["1", "2", "3"] {
        project.ok(["restore", "--revision", revision]);

        let recovery = project.recover().verdict("blocked");
        assert_eq!(recovery.each("approvals", "status"), ["withdrawn", "pending"]);
    }
}

#[test]
fn a_later_answer_stands_over_the_one_that_is_restored() {
    let project = Sandbox::checkpointed();
    project.ok("approve --scope Deploy --deny --source Monday");
    project.ok("approve --id A1 --source Tuesday");

    project.ok("restore --revision 2");

    project.recover().verdict("ready").has("/approvals/0/source", "Tuesday");
}

#[test]
fn going_back_before_the_first_checkpoint_does_not_approve_a_changed_contract() {
    let project = Sandbox::lean();
    project.append(PLAN, "\n## Approval\n\n- Decision: approved\n").ok("prove --check C1");
    project.ok("checkpoint --next Build");
    project.replace(PLAN, "at most twice", "for ever");

    project.ok("restore --revision 1");
    project.ok("checkpoint --next Build");

    project.recover().verdict("blocked").has("/approvals/0/status", "outdated");
}
