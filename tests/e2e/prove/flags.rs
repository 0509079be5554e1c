//! The flags of `prove`, and the forms that a proof takes.

use serde_json::json;

use crate::sandbox::{CHECKS, SOURCE, Sandbox};

#[test]
fn checks_and_slices_select_and_the_exit_code_follows_the_selection() {
    let project = Sandbox::lean();
    project.json("prove --check c2").exits(0).stands(&["open", "passed", "open"]).ran(1);
    project.json("prove --slice S1").exits(0).stands(&["passed", "passed", "open"]).ran(1);
    project.json("prove --slice S1 --force").exits(0).ran(2);
    project.json("prove --check C1,C2 --slice S2").exits(3).ran(1);
}

#[test]
fn a_dry_run_shows_the_commands_and_does_nothing() {
    let project = Sandbox::with_proofs(&["touch made", "touch made"]);
    let before = project.snapshot();
    project.json("prove --dry-run").exits(0).ran(0).has("/would_run", json!(["touch made"]));
    project.ok("prove --dry-run").says("touch made");
    before.assert_unchanged();
}

#[test]
fn each_distinct_command_runs_once_and_a_shared_one_must_name_the_test() {
    let unit = "echo run >> ../count; echo test cap ... ok; echo test wait ... ignored";
    let project = Sandbox::with_checklist(&format!(
        "Run unit: `false`\nRun unit: `{unit}`\n\n\
         **C1** - Capped\nProof: run unit | cap ok\n\n\
         **C2** - Waits\nProof: run unit | wait\n\n\
         **C3** - Absent\nProof: run unit | cancel ok\n\n\
         **C4** - Whole\nProof: `{unit}`\nProof: `true`"
    ));
    let proved = project.json("prove").exits(3).has("/ran", json!([unit, "true"]));
    proved.stands(&["passed", "unsupported", "unsupported", "passed"]);
    assert_eq!(project.read("../count"), "run\n");
}

#[test]
fn every_proof_of_a_check_must_pass() {
    let project = Sandbox::with_checklist("**C1** - Both\nProof: `true`\nProof: `exit 7`");
    project.json("prove").exits(3).stands(&["failed"]).explains("check-failed", "exit code 7");
}

#[test]
fn a_failure_shows_its_last_lines_and_its_log_and_the_block_has_neither() {
    let project = Sandbox::with_proofs(&["seq 1000 1100; echo last   words; false"]);
    let log = project.json("prove").text("/runs/0/log").to_owned();
    project.run("prove").exits(3).says("| 1100").never_says("| 1000").says(&log);
    assert!(log.starts_with(".wtk-handoff/logs/") && project.read(log).starts_with("1000\n"));
    assert!(!project.read(CHECKS).contains("last words"));
}

#[test]
fn prose_is_never_run_and_can_be_observed() {
    let project = Sandbox::with_checklist("**C1** - Looks right\nProof: touch made and `touch it`");
    project.run("prove").exits(3).says("--check C1 --observed pass");
    assert!(!project.exists("made") && !project.exists("it"));

    project.json("prove --check C1 --observed fail --note Crooked").exits(3).stands(&["failed"]);
    project.ok("prove --check C1 --observed pass --note 'Straight now'");
    let recovery = project.recover().stands(&["passed"]).has("/checks/0/evidence/kind", "manual");
    recovery.has("/checks/0/evidence/note", "Straight now");
    project.append(SOURCE, "x\n").recover().stands(&["stale"]);
}

#[test]
fn a_command_cannot_be_observed_away() {
    let project = Sandbox::lean();
    project.refuses("prove --check C3 --observed pass --note Fine", 2, "has-command");
    project.run("prove");
    project.refuses("prove --check C3 --observed pass --note Fine", 2, "has-command");
}

#[test]
fn a_check_with_a_command_and_prose_needs_both() {
    const OBSERVE: &str = "prove --check C1 --observed pass --note Fine";
    let project = Sandbox::with_checklist("**C1** - Both\nProof: `test ! -e ../no`\nProof: look");
    project.refuses(OBSERVE, 2, "has-command");
    project.json("prove").exits(3).stands(&["unsupported"]).ran(1);
    project.json("prove").exits(3).ran(0);
    project.json(OBSERVE).exits(0).stands(&["passed"]);
    project.json("prove --force").exits(0).stands(&["passed"]).ran(1);

    project.write("../no", "").json("prove --force").exits(3).stands(&["failed"]);
    project.refuses(OBSERVE, 2, "has-command");
}

#[test]
fn a_task_with_no_checks_proves_nothing() {
    let project = Sandbox::new();
    project.ok("checkpoint tidy --objective Tidy --next Start");
    project.run("prove").exits(3).says("no check");
    Sandbox::with_checklist("All good.").json("prove").exits(3).finds(&["checks-unreadable"]);
}

#[test]
fn a_command_outside_a_code_span_is_not_run_and_the_user_is_told_why() {
    let project = Sandbox::lean();
    project.replace(CHECKS, "`grep -q '^max_retries=2' src/retry.sh`", "cargo test");

    project.run("prove --check C1").exits(3).says("all code spans");
}
