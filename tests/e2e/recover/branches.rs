//! One task on several branches: what binds outlives a switch and a merge.

use crate::sandbox::{CHECKS, SOURCE, Sandbox};

/// The branch `side` and the checked-out branch, each with a checkpoint of its own.
fn forked() -> Sandbox {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --constraint 'Old rule'");
    project.commit("Checkpoint").git("switch -c side");
    project.ok("checkpoint --constraint 'Side rule' --drop K1 --because Lifted");
    project.commit("Side").git("switch -");
    project.ok("checkpoint --constraint 'Own rule' --limit 'No push'");
    project.commit("Own");
    project
}

#[test]
fn a_merge_that_takes_the_other_side_loses_nothing_that_binds() {
    let project = forked();
    project.git("merge -X theirs side");

    let recovery = project.recover().verdict("ready").has("/limits/0/text", "No push");
    project.repair(&recovery.explains("block-incomplete", "K3"), "block-incomplete");

    let recovery = project.recover().verdict("ready").has("/limits/0/text", "No push");
    assert_eq!(recovery.each("constraints", "text"), ["Side rule", "Own rule"]);
}

#[test]
fn what_binds_and_what_has_ended_are_the_same_on_every_branch() {
    let project = forked();

    for switch in ["switch side", "switch -"] {
        project.git(switch);

        let recovery = project.recover().verdict("ready").has("/ended/0/text", "Old rule");
        assert_eq!(recovery.each("constraints", "text"), ["Side rule", "Own rule"]);
    }
}

#[test]
fn an_older_block_does_not_hide_a_later_failure_on_the_same_code() {
    let project = Sandbox::lean();
    project.replace(CHECKS, "grep -q '^max_retries=2' src/retry.sh", "test ! -e $HOME/down");
    project.ok("checkpoint --next Merge --needs C1");
    project.ok("prove --check C1");
    project.commit("Prove").write(project.home().join("down"), "");
    project.run("prove --check C1 --force").exits(3);

    project.git("switch -c other");
    project.git(["restore", CHECKS]);

    assert_eq!(project.recover().verdict("stale").status("C1"), "failed");
}

#[test]
fn work_that_was_committed_on_another_branch_is_not_to_be_written_again() {
    let project = Sandbox::new();
    project.git("switch -c side");
    project.append(SOURCE, "jitter=on\n").ok("checkpoint jitter --objective Jitter --next Test");
    project.commit("Add jitter").git("switch -");

    let recovery = project.recover().verdict("stale").never_says("Write it again");
    project.repair(&recovery, "work-lost");

    project.recover().verdict("ready");
}

#[test]
fn a_stash_is_not_said_to_have_work_that_it_lacks() {
    let project = Sandbox::lean();
    project.append(SOURCE, "jitter=on\n").write("notes.txt", "x").ok("checkpoint --next Test");
    project.remove("notes.txt").git(["stash", "push", SOURCE]);

    project.recover().explains("work-lost", "has only that on src/retry.sh");
}
