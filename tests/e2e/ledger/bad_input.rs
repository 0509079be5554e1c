//! Damaged copies, a read-only `.git`, and writers that die or stall.

use std::thread;
use std::time::Duration;

use super::{BIND, LIMIT};
use crate::sandbox::{CHECKS, Restricted, Sandbox};

const MIRROR: &str = ".git/wtk-handoff";

#[test]
fn a_damaged_block_in_history_is_passed_over_and_named() {
    let project = Sandbox::tracked();
    let sound = project.read(CHECKS);
    project.record(BIND).replace(CHECKS, "<!-- wtk-handoff:end -->", "").commit("Break the block");
    let broken = project.git("rev-parse --short=7 HEAD");
    let clone = project.write(CHECKS, sound).commit("Put an old one back").clone_to("mate", "");

    // The second call may answer from a cache.
    for _ in 0..2 {
        let recovery = clone.recover().still_binds().explains("copy-unreadable", &broken);
        assert_eq!(recovery.finding("copy-unreadable")["effect"], "info");
    }
    clone.json("approve --id A1 --source chat").verdict("ready");
}

#[test]
fn a_damaged_journal_of_another_worktree_is_passed_over_and_named() {
    let project = Sandbox::tracked();
    project.ok("checkpoint --limit 'No deploy'");
    project.worktree("side").ok("checkpoint --next 'Try jitter'");

    let damage = r#"-type f -exec sh -c 'echo "{broken" > "$0"' {} ';'"#;
    project.sh(&format!("find ../side/.wtk-handoff/journal {MIRROR} {damage}")).exits(0);

    let recovery = project.recover().verdict("ready").lists("limits", "text", &[LIMIT]);
    assert_eq!(recovery.finding("copy-unreadable")["effect"], "info");
    project.json("checkpoint --next 'Go on'").verdict("ready");
}

#[test]
fn a_read_only_git_directory_loses_only_the_mirror_until_a_write_catches_it_up() {
    let project = Sandbox::tracked();
    project.worktree("side");
    let old = project.read(CHECKS);
    let Some(user) = Restricted::new(&project, "-R a-w .git") else { return };
    let before = project.inside(".git").snapshot();

    user.run(BIND).exits(0);

    user.run("recover").still_binds();
    user.run("-C ../side recover").still_binds();
    before.assert_unchanged();

    project.sh("chmod -R u+w .git").exits(0);
    user.run("checkpoint --next 'Go on'").exits(0);
    project.write(CHECKS, old).remove(".wtk-handoff");
    user.run("recover").still_binds();
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only debug builds inject faults")]
fn a_writer_that_is_killed_between_the_journal_and_the_mirror_loses_nothing() {
    let project = Sandbox::tracked();
    let side = project.worktree("side");

    side.with_env("WTK_HANDOFF_FAULT", "kill:journalled").run(BIND).exits(-1);

    side.recover().still_binds();
    project.recover().still_binds();

    side.ok("checkpoint --next 'Go on'");
    project.git("worktree remove --force ../side");
    project.recover().still_binds();
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only debug builds inject faults")]
fn a_stalled_writer_holds_another_worktree_up_for_a_bounded_time_and_no_reader() {
    let project = Sandbox::tracked();
    let side = project.worktree("side");
    let dispatch = "--as planner dispatch start --work S1 --role implementer";
    let gate = project.scratch().join("gate");
    let fault = format!("wait:synced:{}", gate.display());
    let mut stalled = project.with_env("WTK_HANDOFF_FAULT", fault).spawn(dispatch);
    while !gate.with_extension("reached").exists() {
        assert!(stalled.child.try_wait().unwrap().is_none(), "{}", stalled.wait());
        thread::sleep(Duration::from_millis(2));
    }

    let (reader, writer) = (side.recover(), side.run(dispatch));

    project.write(gate, "");
    stalled.wait().exits(0);
    reader.verdict("ready");
    writer.exits(6);
    side.recover().lists("dispatches", "id", &["W1"]);
}

#[test]
fn writers_in_several_worktrees_at_once_all_get_their_turn() {
    let project = Sandbox::tracked();
    let checkouts = [project.worktree("a"), project.worktree("b"), project.clone()];
    let rules = ["One", "Two", "Three", "Four", "Five", "Six"];

    let writers = rules.iter().zip(checkouts.iter().cycle());
    let writers = writers.map(|(rule, checkout)| checkout.spawn(["checkpoint", "--limit", rule]));
    for writer in writers.collect::<Vec<_>>() {
        writer.wait().exits(0);
    }

    for checkout in checkouts {
        let recovery = checkout.recover().lists("limits", "text", &rules);
        recovery.lists("limits", "id", &["L1", "L2", "L3", "L4", "L5", "L6"]);
    }
}
