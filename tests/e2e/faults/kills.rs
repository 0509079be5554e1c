//! A writer that is killed leaves the old file or the new one, and nothing to clear.

use std::thread;
use std::time::Instant;

use fastrand::Rng;

use super::{BEFORE_THE_RENAME, faults_can_be_injected};
use crate::sandbox::{CHECKS, FEATURE, Sandbox};

const PRIVATE: &str = ".wtk-handoff/tasks/chore.md";

/// Each step of a write, and whether a writer that dies there has written.
fn steps() -> impl Iterator<Item = (&'static str, bool)> {
    let before = BEFORE_THE_RENAME.map(|step| (step, false));
    before.into_iter().chain([("renamed", true), ("sibling-staged", true)])
}

#[test]
fn a_kill_at_any_step_of_a_first_write_leaves_the_old_file_or_the_new() {
    for (step, written) in steps().filter(|_| faults_can_be_injected()) {
        let project = Sandbox::lean();
        let old = project.bytes(CHECKS);

        project.with_fault(&format!("kill:{step}")).run("checkpoint --next Go --limit A").exits(-1);

        if written {
            project.recover_in_order();
            assert_eq!(project.git_status(), format!(" M {CHECKS}"), "{step}");
        } else {
            project.recover().finds(&["no-checkpoint"]);
            assert_eq!((project.bytes(CHECKS), project.git_status()), (old, String::new()));
        }
        project.ok("checkpoint --next Go --limit B");
        let expected = if written { &["A", "B"][..] } else { &["B"] };
        assert_eq!(project.recover_in_order().each("limits", "text"), expected, "{step}");
        project.assert_no_stray_file();
    }
}

#[test]
fn a_kill_at_any_step_of_a_later_write_leaves_the_old_revision_or_the_new() {
    for (step, written) in steps().filter(|_| faults_can_be_injected()) {
        let project = Sandbox::new();
        project.ok("checkpoint chore --objective Tidy --next Go --limit A");
        let old = project.bytes(PRIVATE);

        project.with_fault(&format!("kill:{step}")).run("checkpoint --limit B").exits(-1);

        assert_eq!(project.bytes(PRIVATE) != old, written, "{step}");
        project.recover_in_order().has("/revision", 1 + u8::from(written));
        project.ok("checkpoint --limit C");
        project.assert_no_stray_file();
        // The journal alone must now have every revision that reached the file.
        project.replace(PRIVATE, &project.block(PRIVATE), "").ok("restore");
        let expected = if written { &["A", "B", "C"][..] } else { &["A", "C"] };
        assert_eq!(project.recover().verdict("ready").each("limits", "text"), expected, "{step}");
    }
}

#[test]
fn a_kill_while_the_record_moves_into_its_checklist_loses_nothing() {
    for (step, _) in steps().filter(|_| faults_can_be_injected()) {
        let project = Sandbox::new();
        project.add_plan(FEATURE).ok("checkpoint --next Plan --limit A");
        project.add_lean(FEATURE);

        project.with_fault(&format!("kill:{step}")).run("checkpoint --next Build").exits(-1);

        assert_eq!(project.recover().each("limits", "text"), ["A"], "{step}");
        project.ok("checkpoint --next Build --limit B");
        let recovery = project.recover().verdict("ready").has("/task/handoff", CHECKS);
        assert_eq!(recovery.each("limits", "text"), ["A", "B"], "{step}");
        assert_eq!(project.json("status").each("tasks", "verdict"), ["ready"], "{step}");
    }
}

#[test]
fn three_hundred_kills_at_random_moments_lose_nothing() {
    thread::scope(|scope| {
        for seed in 0..4 {
            scope.spawn(move || kill_at_random(seed, 75));
        }
    });
}

fn kill_at_random(seed: u64, kills: usize) {
    let project = Sandbox::checkpointed();
    let around_the_block = || project.read(CHECKS).replace(&project.block(CHECKS), "");
    let (around, started) = (around_the_block(), Instant::now());
    project.ok("checkpoint --limit 'No push' --next 0");
    let mut delay = started.elapsed();
    let (mut rng, mut next, mut killed) = (Rng::with_seed(seed), "0".to_owned(), 0);
    for round in (1..).map(|round: u32| round.to_string()) {
        let old = project.bytes(CHECKS);
        let mut writer = project.spawn(["checkpoint", "--next", &round]);
        thread::sleep(delay.mul_f64(0.7 + 0.6 * rng.f64()));
        writer.child.kill().unwrap();
        let ended = writer.wait();

        let written = project.bytes(CHECKS) != old;
        assert!(ended.exit == -1 || (ended.exit == 0 && written), "{ended}");
        next = if written { round } else { next };
        project.recover_in_order().has("/next/text", &*next).has("/limits/0/text", "No push");
        assert_eq!(around_the_block(), around);
        // The write is a small part of a run. On any machine, this keeps the kills close to it.
        delay = delay.mul_f64(if written { 0.85 } else { 1.1 });
        killed += usize::from(ended.exit == -1);
        if killed == kills {
            break;
        }
    }
    assert_eq!(project.git_status(), format!(" M {CHECKS}"));
    project.ok("checkpoint --next Last");
    project.recover_in_order();
    project.assert_no_stray_file();
}
