//! Git swaps the file, and what binds stays.

use super::{BIND, LIMIT};
use crate::sandbox::{CHECKS, NEXT, SOURCE, Sandbox};

#[test]
fn a_new_or_renamed_branch_forgets_nothing() {
    for command in ["switch --create fix", "branch --move trunk", "switch --detach"] {
        let project = Sandbox::tracked();
        project.ok(BIND);
        project.git(["restore", CHECKS]);

        project.git(command);

        project.recover().still_binds();
    }
}

#[test]
fn a_hard_reset_and_a_clean_forget_nothing() {
    let project = Sandbox::tracked();
    project.ok(BIND);

    project.git("reset --hard");
    project.git("clean -xdf");

    project.recover().still_binds();
}

#[test]
fn a_reset_to_before_the_first_checkpoint_forgets_nothing() {
    let project = Sandbox::tracked();
    project.record(BIND).git("reset --hard HEAD~2");

    project.git("clean -xdf");

    project.recover().still_binds().finding("block-missing");
}

#[test]
fn a_merge_that_keeps_our_block_keeps_their_limit_and_blocker() {
    let project = Sandbox::tracked();
    project.git("switch --create side");
    project.record("checkpoint --limit 'No deploy' --blocker Legal --until Signed").git("switch -");
    project.record("prove --slice S1");

    project.conflict("merge side").keep_side("--ours");

    let recovery = project.recover().lists("limits", "text", &[LIMIT]);
    recovery.lists("blockers", "text", &["Legal"]).verdict("blocked");
}

#[test]
fn a_pull_that_takes_a_teammates_block_keeps_what_was_recorded_here() {
    let project = Sandbox::tracked();
    project.clone_to("mate", "").record("prove --slice S1");
    project.append(SOURCE, "jitter=on\n").record(BIND);

    // In a rebase, the teammate's side is "ours".
    project.conflict("pull --rebase ../mate main").git(["checkout", "--ours", CHECKS]);
    project.git("add --all");
    project.git("rebase --continue");

    project.recover().still_binds();
}

#[test]
fn the_next_action_moves_with_the_branch_and_a_limit_does_not() {
    let project = Sandbox::tracked();
    project.git("switch --create side");
    project.record("checkpoint --next 'Try jitter' --limit 'No deploy'");

    project.git("switch main");

    let recovery = project.recover().lists("limits", "text", &[LIMIT]).has("/next/text", NEXT);
    recovery.verdict("ready").explains("block-incomplete", "L1");
    // No commit that leads here had the limit, so nothing was lost.
    project.ok("audit");
}

#[test]
fn any_write_mends_a_block_that_lacks_something() {
    for write in ["checkpoint", "prove --slice S1", "approve --scope Push --source chat"] {
        let project = Sandbox::tracked();
        project.git("switch --create side");
        project.record("checkpoint --limit 'No deploy'").git("switch main");
        assert_eq!(project.recover().finding("block-incomplete")["effect"], "info");

        project.ok(write);

        project.recover().verdict("ready").never_finds("block-incomplete");
        assert!(project.block(CHECKS).contains(LIMIT), "{write}");
    }
}

#[test]
fn ordinary_work_on_a_branch_stays_ready() {
    let project = Sandbox::tracked();
    project.git("switch --create side");
    project.record("checkpoint --limit 'No deploy' --limit 'No push'");
    project.record("checkpoint --drop L2 --because Lifted");
    project.record("approve --scope Push --source chat").git("switch main");

    project.git("merge --no-ff side");

    for checkout in [&project, &project.clone_to("ci", "")] {
        checkout.recover().verdict("ready").never_finds("block-incomplete");
        checkout.ok("audit");
    }
}
