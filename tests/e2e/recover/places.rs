//! Where a recovery can be made, and that it leaves no trace there.

use serde_json::json;

use crate::sandbox::{CANCELLATION, CHECKS, FEATURE, NEXT, SOURCE, Sandbox};

#[test]
fn a_subfolder_and_the_dir_flag_give_the_same_answer_as_the_root() {
    let project = Sandbox::checkpointed();
    project.append(SOURCE, CANCELLATION);
    let expected = project.recover().verdict("ready");

    assert_eq!(project.inside("src").recover().json(), expected.json());
    for (args, folder) in
        [("-C ../app/src recover", "../app/src/.."), ("recover -C ../app", "../app")]
    {
        let outside = project.beside("other").json(args).stdout;
        assert_eq!(outside.replace(&format!(" -C {folder} "), " "), expected.stdout);
    }
}

#[test]
fn the_project_is_the_nearest_folder_with_artifacts() {
    let root = Sandbox::checkpointed();
    let service = root.inside("services/api");
    service.add_code().add_lean("export").commit("Add a service");
    service.inside("src").ok("checkpoint --next 'Quote the cells'");
    service.append(SOURCE, CANCELLATION);

    let recovery = service.recover().verdict("ready").has("/task/name", "export");

    recovery
        .has("/task/handoff", ".specs/features/export/checks.md")
        .has("/git/current/uncommitted", json!([SOURCE]));
    root.recover().has("/task/name", FEATURE);
    assert!(!service.exists(".wtk-handoff"));
}

#[test]
fn two_projects_of_one_checkout_keep_tasks_of_one_name_apart() {
    let root = Sandbox::checkpointed();
    let service = root.inside("api");
    service.add_lean(FEATURE).recover().finds(&["no-checkpoint"]);

    service.json("checkpoint --next Other").has("/revision", 1);

    root.recover().verdict("ready").has("/next/text", NEXT);
}

#[test]
fn a_linked_worktree_recovers_and_checkpoints_on_its_own() {
    let project = Sandbox::checkpointed();
    let worktree = project.commit("Checkpoint").worktree("spike");

    worktree.recover().verdict("ready").finds(&["branch-changed"]);
    worktree.ok("checkpoint --next 'Try a queue'");

    worktree.recover().finds(&[]).has("/next/text", "Try a queue");
    project.recover().finds(&[]).has("/next/text", NEXT);
}

#[test]
fn a_detached_head_recovers_and_checkpoints() {
    let project = Sandbox::checkpointed();
    project.git("switch -q --detach");
    project.recover().verdict("ready").explains("branch-changed", "detached");

    project.ok("checkpoint");

    project.recover().finds(&[]).has("/git/recorded/branch", json!(null));
}

#[test]
fn a_fresh_clone_recovers_from_the_block_alone() {
    let project = Sandbox::checkpointed();
    project.append(SOURCE, CANCELLATION).ok("checkpoint --limit 'No push'");
    project.ok("approve --scope 'Change the format' --source chat --covers src");
    project.commit("Stop on cancel");

    for (name, flags) in [("full", ""), ("shallow", "--depth 1"), ("crlf", "-c core.autocrlf=true")]
    {
        let recovery = project.clone_to(name, flags).recover().verdict("ready");

        let recovery = recovery.has("/next/text", NEXT).has("/limits/0/text", "No push");
        let recovery = recovery.has("/approvals/0/status", "granted");
        assert!(recovery.codes().iter().all(|code| code.starts_with("head-")), "{recovery}");
    }
}

#[test]
fn the_record_outlives_the_private_folder() {
    let project = Sandbox::checkpointed();
    project.git("clean -qxdf");

    project.recover().verdict("ready").finds(&[]);
    project.json("checkpoint --limit 'No push'").exits(0).has("/revision", 2);
}

#[test]
fn reading_writes_nothing_and_runs_no_proof() {
    let project = Sandbox::lean();
    project.replace(CHECKS, "grep -q", "touch ran; grep -q");
    project.ok("checkpoint --next Merge --needs C1");
    for checkout in [project.commit("Checkpoint").clone_to("laptop", ""), project] {
        let before = checkout.append(SOURCE, CANCELLATION).snapshot();

        checkout.recover().verdict("stale");
        checkout.ok("status");
        checkout.ok("log");

        before.assert_unchanged();
    }
}

#[test]
fn a_commit_in_progress_stops_neither_a_recovery_nor_a_checkpoint() {
    let project = Sandbox::checkpointed();
    project.write(".git/index.lock", "").append(SOURCE, CANCELLATION);

    project.recover().verdict("ready").finds(&["worktree-changed"]);
    project.ok("checkpoint");

    assert!(project.exists(".git/index.lock"));
}

#[test]
fn a_branch_with_an_older_block_still_knows_what_is_live() {
    let project = Sandbox::checkpointed();
    project.ok("--as planner dispatch start --role implementer --work S1");
    project.commit("Send S1").git("switch -qc side");
    project.ok("--as planner dispatch start --role implementer --work S2");
    project.ok("--as planner dispatch update --id W1 --state returned");
    project.commit("Send S2").git("switch -q main");

    assert_eq!(project.recover().each("dispatches", "id"), ["W2"]);
}
