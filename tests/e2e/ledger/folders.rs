//! Which folder holds the same task, and which a new one.

use super::{BIND, LIMIT};
use crate::sandbox::{CHECKS, FEATURE, STATE, Sandbox};

const OLD: &str = ".specs/features/retry-policy";
const NEW: &str = ".specs/features/backoff";

#[test]
fn a_renamed_folder_is_the_same_task_committed_or_not() {
    for rename in [
        format!("mv {OLD} {NEW}"),
        format!("git mv {OLD} {NEW}"),
        format!("git mv {OLD} {NEW} && git commit -m Rename"),
    ] {
        let project = Sandbox::proven();
        project.record(BIND).sh(&rename).exits(0);

        project.recover().has("/task/name", "backoff").still_binds();
        project.json("status").lists("tasks", "name", &["backoff"]);

        project.record("checkpoint backoff --next 'Go on'").recover().still_binds();
        project.clone_to("mate", "").recover().has("/task/name", "backoff").still_binds();
    }
}

#[test]
fn a_clone_follows_the_block_back_through_a_rename() {
    let project = Sandbox::tracked();
    project.record(BIND).git("revert HEAD");
    project.git(["mv", OLD, NEW]);

    let clone = project.commit("Rename").clone_to("mate", "");

    clone.recover().has("/task/name", "backoff").still_binds();
}

#[test]
fn what_is_recorded_under_the_new_name_binds_a_branch_with_the_old_one() {
    let project = Sandbox::tracked();
    project.git("switch --create side");
    project.git(["mv", OLD, NEW]);
    project.record(&format!("{BIND} backoff"));

    project.git("switch main");

    project.recover().has("/task/name", FEATURE).still_binds();
}

#[test]
fn a_renamed_feature_with_only_a_plan_is_the_same_task() {
    for commit in [false, true] {
        let project = Sandbox::new();
        project.add_plan(FEATURE).record(&format!("{BIND} --next 'Write the checks'"));

        project.git(["mv", OLD, NEW]);
        if commit {
            project.commit("Rename");
        }

        project.recover().has("/task/name", "backoff").still_binds();
        project.json("status").lists("tasks", "name", &["backoff"]);
    }
}

#[test]
fn a_copied_folder_starts_clean_and_leaves_the_original_alone() {
    let project = Sandbox::tracked();
    project.record(BIND).sh(&format!("cp -R {OLD} {NEW}")).exits(0);
    project.json("recover backoff").binds_nothing();

    project.record("checkpoint backoff --next Start --limit 'No push'");

    for checkout in [&project, &project.clone_to("mate", "")] {
        checkout.json("recover backoff").lists("limits", "text", &["No push"]).verdict("ready");
        checkout.json("recover retry-policy").still_binds();
    }
}

#[test]
fn a_new_feature_with_a_finished_ones_name_starts_clean() {
    let project = Sandbox::proven();
    project.ok("checkpoint --limit 'No deploy'");
    project.ok("approve --scope Push --source chat");
    project.record("checkpoint --done").remove(OLD).commit("Close the feature");

    let checks = "## Intent\n\nDownloads resume.\n\n## Checks\n\n**C1** - They do\nProof: `true`\n";
    project.write(CHECKS, checks).commit("Plan another");

    for checkout in [&project.clone_to("mate", ""), &project] {
        checkout.json("recover retry-policy").binds_nothing().finding("no-checkpoint");
        checkout.record("checkpoint retry-policy --next Start");
        checkout.recover().binds_nothing().verdict("ready");
        checkout.ok("audit");
    }
}

#[test]
fn a_record_that_moves_into_its_checklist_leaves_no_pointer() {
    let project = Sandbox::new();
    project.add_plan(FEATURE).record("checkpoint --next Plan --limit 'No deploy'");

    project.add_lean(FEATURE).record("checkpoint --next Build");

    assert!(!project.read(STATE).contains("wtk-handoff:"), "{}", project.read(STATE));
    for checkout in [&project, &project.clone_to("mate", "")] {
        let recovery = checkout.recover().has("/task/handoff", CHECKS).verdict("ready");
        recovery.lists("limits", "text", &[LIMIT]);
    }
}

#[test]
fn unrelated_features_merge_cleanly_and_a_closed_one_stays_closed() {
    let project = Sandbox::new();
    project.add_decisions().append(STATE, "\n## Handoff\n").commit("Start the state");
    for name in ["export", "import"] {
        project.git(["switch", "--create", name, "main"]);
        project.add_plan(name).ok(["checkpoint", name, "--next", "Write the checks"]);
        project.add_lean(name).ok(["checkpoint", name, "--next", "Build"]);
        project.record(&format!("checkpoint {name} --done --because Shipped"));
    }
    project.git("switch main");

    project.git("merge export");
    project.git("merge import");

    let clone = project.remove(".specs/features/export").commit("Close it").clone_to("mate", "");
    clone.json("status").lists("tasks", "name", &["import"]).lists("tasks", "verdict", &["done"]);
}

#[test]
fn a_clone_follows_a_rename_that_also_removed_the_block() {
    let project = Sandbox::lean();
    let plain = project.read(CHECKS);
    project.ok("checkpoint --next Go");
    project.record(BIND).git("mv .specs/features/retry-policy .specs/features/retries");
    project.write(".specs/features/retries/checks.md", plain).commit("Rename and tidy");

    project.clone_to("mate", "").json("recover retries").lists("limits", "text", &[LIMIT]);
}

#[test]
fn what_a_teammate_recorded_under_another_name_outlives_a_merge_that_keeps_ours() {
    let project = Sandbox::tracked();
    let mate = project.clone_to("mate", "");
    mate.git("mv .specs/features/retry-policy .specs/features/retries");
    mate.record(BIND);

    project.git("pull --no-rebase --no-ff --no-edit --strategy ours ../mate main");

    project.recover().lists("limits", "text", &[LIMIT]);
}
