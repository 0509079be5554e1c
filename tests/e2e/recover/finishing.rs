//! How a task begins before it has a checklist, and how it ends.

use serde_json::json;

use crate::sandbox::{CHECKS, FEATURE, NEXT, PLAN, STATE, Sandbox};

const FOLDER: &str = ".specs/features/retry-policy";

fn verify(project: &Sandbox, verdict: &str) {
    let commit = project.head();
    let rows = ["C1", "C2", "C3"].map(|id| format!("| {id} | {verdict} |\n")).concat();
    let report = format!(
        "**Verdict**: {verdict}\n**Diff range**: {commit}..{commit}\n\n## Checks\n\n\
         | Check | Result |\n| --- | --- |\n{rows}"
    );
    project.write(format!("{FOLDER}/verification.md"), report);
}

#[test]
fn a_feature_with_no_checklist_keeps_its_record_in_a_new_state_file() {
    let project = Sandbox::new();
    project.add_plan(FEATURE).ok("checkpoint --phase plan --next 'Write the checks'");

    let recovery = project.recover().verdict("ready").finds(&[]).has("/task/name", FEATURE);

    recovery.has("/task/route", "project").has("/task/handoff", STATE);
    assert!(project.read(STATE).contains("## Handoff\n"));
}

#[test]
fn the_older_state_file_is_used_and_no_second_one_is_started() {
    let project = Sandbox::new();
    project.add_plan(FEATURE).write(".specs/project/STATE.md", "# State\n");

    project.ok("checkpoint --next 'Write the checks'");

    assert!(project.block(".specs/project/STATE.md").contains("Write the checks"));
    assert!(!project.exists(STATE));
}

#[test]
fn a_feature_with_a_checklist_creates_no_state_file() {
    let project = Sandbox::modular();
    project.ok(["checkpoint", "--next", NEXT]);
    assert_eq!(project.git("status --porcelain"), " M .checks/retry-policy.md");
}

#[test]
fn two_features_with_no_checklist_share_the_state_file() {
    let project = Sandbox::new();
    project.add_plan("export").add_plan(FEATURE).ok("checkpoint export --next One");
    project.ok(["checkpoint", FEATURE, "--next", "Two"]);

    project.json("recover export").verdict("ready").finds(&[]).has("/next/text", "One");
    project.json(["recover", FEATURE]).verdict("ready").finds(&[]).has("/next/text", "Two");
}

#[test]
fn the_record_moves_into_a_new_checklist_and_leaves_nothing_behind() {
    let project = Sandbox::new();
    project.add_plan(FEATURE).ok("checkpoint --next 'Write the checks' --limit 'No push'");
    project.ok("approve --scope 'The plan' --source chat");
    project.add_lean(FEATURE);
    project.recover().verdict("ready").has("/task/route", "lean").has("/limits/0/id", "L1");

    project.json(["checkpoint", "--next", NEXT]).has("/revision", 3);

    assert!(project.block(CHECKS).contains("No push"));
    assert_eq!(project.read(STATE), "# State\n\n## Handoff\n");
    project.ok("log").says("Write the checks").says(NEXT);
    for checkout in [project.commit("Write the checks").clone_to("laptop", ""), project] {
        checkout.recover().verdict("ready").has("/approvals/0/status", "granted");
    }
}

#[test]
fn done_is_refused_while_an_approval_or_a_blocker_is_open() {
    for open in ["--ask Deploy", "--blocker 'No staging' --until Monday"] {
        let project = Sandbox::checkpointed();
        project.ok(format!("checkpoint {open}"));
        project.refuses("checkpoint --done --because 'Out of time'", 4, "still-open");
    }
}

#[test]
fn done_with_unproven_checks_needs_a_reason() {
    let project = Sandbox::checkpointed();
    project.refuses("checkpoint --done", 4, "unfinished").says("C1 open");

    project.json("checkpoint --done --because 'Not wanted'").exits(0).has("/verdict", "done");

    project.json(["recover", FEATURE]).verdict("done").has("/next", json!(null)).says("Not wanted");
    project.recover().verdict("empty");
}

#[test]
fn only_a_next_action_reopens_a_finished_task() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --limit 'No push' --done --because 'Not wanted'");
    project.refuses(["checkpoint", FEATURE, "--limit", "No deploy"], 2, "missing-next");

    project.ok(["checkpoint", FEATURE, "--next", "Wanted after all"]);

    project.recover().verdict("ready").has("/limits/0/text", "No push");
}

#[test]
fn a_passing_verification_finishes_only_a_task_with_no_record() {
    let project = Sandbox::lean();
    verify(&project, "FAIL");
    project.json(["recover", FEATURE]).verdict("stale");

    verify(&project, "PASS");
    project.json(["recover", FEATURE]).verdict("done");
    project.recover().verdict("empty");

    project.ok(["checkpoint", FEATURE, "--next", "Open the pull request"]);
    project.recover().verdict("ready");
}

#[test]
fn removing_a_verified_feature_in_a_commit_closes_it_out() {
    let project = Sandbox::checkpointed();
    project.ok(["checkpoint", "project", "--active", FEATURE]);
    verify(&project, "PASS");
    project.commit("Verify").remove(FOLDER).commit("Close the feature");

    project.json(["recover", FEATURE]).verdict("done").says(&project.head()[..7]);
    for checkout in [project.clone_to("laptop", ""), project] {
        checkout.recover().verdict("empty");
    }
}

#[test]
fn a_removal_that_is_not_committed_closes_nothing() {
    let project = Sandbox::checkpointed();
    verify(&project, "PASS");
    project.commit("Verify").remove(FOLDER);

    project.recover().verdict("blocked").explains("contract-missing", FOLDER);
}

#[test]
fn a_feature_of_another_branch_is_not_missed_on_this_one() {
    let project = Sandbox::checkpointed();
    project.commit("Checkpoint").git("switch -qc export");
    project.add_lean("export").ok("checkpoint export --next 'Quote the cells'");
    project.commit("Plan the export").git("switch -q main");

    project.recover().verdict("ready").finds(&[]).has("/task/name", FEATURE);
    project.ok("status").never_says("export");
}

#[test]
fn a_finished_task_takes_nothing_new_unless_it_is_reopened() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --limit 'No push' --done --because Shipped");

    project.refuses("checkpoint retry-policy --done --ask Deploy", 2, "missing-next");
    let flags = "--drop L1 --because Lifted --limit 'No deploy'";
    project.refuses(&*format!("checkpoint retry-policy {flags}"), 2, "missing-next");
    project.json("checkpoint retry-policy --done").exits(0).has("/changed", false);
}

#[test]
fn a_new_feature_is_not_done_for_having_the_name_of_a_finished_one() {
    let project = Sandbox::checkpointed();
    project.ok("approve --scope Deploy --source chat");
    project.ok("checkpoint --done --because Shipped");
    project.commit("Finish").remove(".specs/features").commit("Close out");

    project.add_lean(FEATURE).replace(PLAN, "Failed uploads", "Failed downloads");

    project.recover().verdict("stale").finds(&["no-checkpoint"]);
    project.ok("checkpoint --next Build");
    project.recover().verdict("ready").has("/approvals", json!([]));
}

#[test]
fn the_reason_for_a_drop_is_not_taken_for_the_reason_that_the_task_ended() {
    let project = Sandbox::proven();
    project.ok("approve --scope 'Rename the crate' --source chat --deny");
    project.refuses("checkpoint --done", 4, "still-open").says("A1 (denied)");

    project.ok("checkpoint --drop A1 --because Denied --done").says("It was marked done. ");
}
