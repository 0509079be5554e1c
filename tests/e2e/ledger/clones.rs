//! A clone has no journal, and reads the block's history.

use super::{BIND, LIMIT};
use crate::sandbox::{CHECKS, Sandbox};

/// A project whose last commit is a merge that left out the side with [`BIND`].
fn badly_merged() -> Sandbox {
    let project = Sandbox::tracked();
    project.git("switch --create side");
    project.record(BIND).git("switch main");
    project.git("merge --strategy ours side");
    project.git("branch --delete side");
    project
}

#[test]
fn a_clone_finds_what_a_merge_lost_and_says_where() {
    let project = badly_merged();
    let commit = project.git("rev-parse --short=7 HEAD^2");
    let clone = project.clone_to("mate", "");

    clone.recover().still_binds().explains("block-incomplete", &commit);

    assert_eq!(clone.git("status --porcelain --ignored"), "");
}

#[test]
fn an_audit_fails_on_a_merge_that_lost_an_item_until_the_block_is_mended() {
    let project = badly_merged();
    let audit = project.clone_to("ci", "").json("audit").exits(3);

    project.repair(&audit, "block-incomplete");

    project.commit("Mend the block").clone_to("ci-again", "").ok("audit");
}

#[test]
fn a_clone_recovers_a_block_that_a_commit_removed() {
    let project = Sandbox::tracked();
    project.record(BIND).replace(CHECKS, &project.block(CHECKS), "").commit("Tidy up");
    let clone = project.clone_to("mate", "");

    clone.recover().still_binds().finding("block-missing");
    clone.run("audit").exits(3);

    clone.ok("checkpoint --next 'Go on'");
    assert!(clone.block(CHECKS).contains(LIMIT));
}

#[test]
fn only_restore_brings_back_the_grants_of_a_block_that_is_gone() {
    let project = Sandbox::tracked();
    project.record("approve --scope Deploy --source chat");
    project.replace(CHECKS, &project.block(CHECKS), "").commit("Tidy up");

    for (name, write, status) in
        [("a", "restore", "granted"), ("b", "checkpoint --next Go", "pending")]
    {
        let clone = project.clone_to(name, "");
        clone.ok(write);
        clone.recover().lists("approvals", "status", &[status]);
    }
}

#[test]
fn a_shallow_clone_works_from_what_it_has_and_sees_more_when_deepened() {
    let clone = badly_merged().clone_to("ci", "--depth 1");
    clone.recover().binds_nothing().verdict("ready");
    clone.ok("audit");

    clone.git("fetch --unshallow");

    clone.recover().still_binds();
}

#[test]
fn a_write_leaves_a_block_that_is_enough_for_a_shallow_clone() {
    let mate = badly_merged().clone_to("mate", "");

    mate.record("checkpoint --next 'Go on'");

    mate.clone_to("ci", "--depth 1").recover().still_binds().never_finds("block-incomplete");
}

#[test]
fn no_task_is_discovered_from_history_alone() {
    let project = Sandbox::tracked();
    project.record(BIND).remove(".specs").commit("Give the feature up");

    project.clone_to("mate", "").recover().verdict("empty");
}

#[test]
fn a_feature_that_is_reverted_and_brought_back_has_all_that_it_ever_had() {
    let project = Sandbox::new();
    let start = project.head();
    project.add_lean("retry-policy").record("checkpoint --next Deploy");
    let first = project.head();
    project.record(BIND).git(format!("revert --no-edit {start}..HEAD"));
    project.git(["cherry-pick", &first]);

    let clone = project.clone_to("mate", "");

    clone.recover().verdict("blocked").lists("limits", "text", &[LIMIT]);
    clone.run("audit").exits(3).says("block-incomplete");
}
