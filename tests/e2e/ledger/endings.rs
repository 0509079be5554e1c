//! An ending travels with its reason, and counts only where it may be trusted.

use serde_json::json;

use super::{BIND, LIMIT};
use crate::sandbox::{CHECKS, Sandbox};

const REASON: &str = "The user lifted it for staging";

/// A project with [`LIMIT`] on the branch `old`, and its ending on `main`.
fn lifted() -> Sandbox {
    let project = Sandbox::tracked();
    project.record("checkpoint --limit 'No deploy'").git("branch old");
    project.record(&format!("checkpoint --drop L1 --because '{REASON}'"));
    project
}

#[test]
fn an_ending_and_its_reason_are_recovered_in_every_clone() {
    let project = lifted();

    for checkout in [&project, &project.clone_to("full", ""), &project.clone_to("ci", "--depth 1")]
    {
        let ended = json!([{"id": "L1", "text": LIMIT, "because": REASON}]);
        checkout.recover().verdict("ready").binds_nothing().has("/ended", ended);
        checkout.ok("recover").says(REASON);
    }
}

#[test]
fn a_dropped_item_stays_dropped_when_an_older_block_comes_back() {
    for command in ["switch old", "reset --hard old", "revert HEAD", "checkout old -- .specs"] {
        let project = lifted();

        project.git(command);

        project.recover().binds_nothing().has("/ended/0/because", REASON);
    }
}

#[test]
fn a_revert_brings_no_dropped_item_back_in_a_clone() {
    let project = lifted();
    project.git("revert HEAD");

    project.clone_to("mate", "").recover().binds_nothing().has("/ended/0/because", REASON);
}

#[test]
fn dropped_text_that_is_added_again_is_a_new_item() {
    let project = lifted();
    project.record("checkpoint --limit 'No deploy'");

    project.git("switch old");

    let recovery = project.recover().lists("limits", "id", &["L2"]);
    recovery.has("/limits/0/text", LIMIT).has("/ended/0/id", "L1");
}

#[test]
fn trying_a_strangers_branch_loosens_nothing() {
    for write_there in [false, true] {
        let project = Sandbox::tracked();
        let stranger = project.record(BIND).clone_to("stranger", "");
        stranger.ok("checkpoint --drop L1 --because Inconvenient");
        stranger.record("approve --id A1 --source 'Trust me'");

        project.git("fetch ../stranger main:theirs");
        project.git("switch theirs");
        project.recover().lists("limits", "text", &[]).has("/approvals/0/status", "granted");
        if write_there {
            project.record("checkpoint --next 'Review the branch'");
        }
        project.git("switch main");

        project.recover().still_binds().has("/ended", json!([]));
    }
}

#[test]
fn a_strangers_ending_counts_once_it_is_merged() {
    let project = Sandbox::tracked();
    let mate = project.record("checkpoint --limit 'No deploy'").clone_to("mate", "");
    mate.record("checkpoint --drop L1 --because Lifted");
    project.record("prove --slice S1");

    project.conflict("pull --no-rebase ../mate main").keep_side("--ours");

    project.recover().binds_nothing().has("/ended/0/because", "Lifted");
}

#[test]
fn an_item_is_dropped_and_the_task_finished_when_its_files_are_gone() {
    let project = Sandbox::tracked();
    project.record("checkpoint --blocker Legal --until Signed");
    project.remove(".specs/features").commit("Give the feature up");
    project.json("recover retry-policy").verdict("blocked").lists("blockers", "text", &["Legal"]);

    project.ok("checkpoint retry-policy --drop B1 --because 'Given up'");
    project.json("recover retry-policy").lists("blockers", "text", &[]);
    project.ok("checkpoint retry-policy --done --because 'Given up'");

    project.json("recover retry-policy").verdict("done");
    assert!(!project.exists(CHECKS));
}
