//! `audit`: what stops a merge, and what stops a release.

use crate::sandbox::{CHECKS, Output, SOURCE, STATE, Sandbox, credential};

/// Audits, and asserts these findings, their exit code, and that nothing was written.
#[track_caller]
fn audit(project: &Sandbox, flags: &str, codes: &[&str]) -> Output {
    let before = project.snapshot();
    let output = project.json(format!("audit {flags}")).finds(codes);
    before.assert_unchanged();
    output.exits(if codes.is_empty() { 0 } else { 3 }).has("/passed", codes.is_empty())
}

#[test]
fn work_in_progress_passes_an_audit_and_not_a_release() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --ask 'Drop the table'");
    audit(&project, "", &[]);
    audit(&project, "--release", &["approval-open", "check-open", "check-open", "check-open"]);
    audit(&Sandbox::new(), "--release", &[]);
}

#[test]
fn a_release_passes_in_a_shallow_clone_until_the_code_changes() {
    let clone = Sandbox::proven().commit("Stop on cancel").clone_to("ci", "--depth 1");
    audit(&clone, "--release", &[]);
    audit(clone.append(SOURCE, "x\n"), "--release", &["check-stale"; 3]);
}

#[test]
fn a_release_wants_nothing_open_or_owed_even_if_independent() {
    let project = Sandbox::proven();
    project.ok("checkpoint --blocker Keys --until Sent --enabled-mcp figma");
    project.ok("checkpoint --next Go --independent-of B1");
    audit(&project, "--release", &["blocker-open", "cleanup-owed"]);
}

#[test]
fn being_finished_proves_no_check() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --done --because 'Out of time'");
    audit(&project, "--release", &["check-open"; 3]);
}

#[test]
fn a_checklist_that_cannot_be_read_fails_a_release() {
    let project = Sandbox::lean();
    project.write(CHECKS, "# Checks\n\nEverything works.\n");
    audit(&project, "", &[]);
    audit(&project, "--release", &["checks-unreadable"]);
}

#[test]
fn every_task_is_covered_unless_one_is_named() {
    let project = Sandbox::checkpointed();
    project.add_lean("other").replace(CHECKS, "<!-- wtk-handoff:end -->", "");
    audit(&project, "", &["block-damaged"]).has("/findings/0/task", "retry-policy");
    audit(&project, "other", &[]);
    project.refuses("audit absent", 2, "unknown-task");
}

#[test]
fn a_finished_private_task_is_covered_only_by_name() {
    let project = Sandbox::new();
    project.ok("checkpoint own --objective Tidy --next Go --check Tidy --proof true");
    audit(&project, "--release", &["check-open"]);
    project.ok("checkpoint own --done --because Dropped");
    audit(&project, "--release", &[]);
    audit(&project, "own --release", &["check-open"]);
}

#[test]
fn a_hand_edit_that_loosens_the_block_is_found() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --limit 'No push'");
    audit(project.replace(CHECKS, "No push", "Push freely"), "", &["binding-edited"]);
}

#[test]
fn a_credential_in_a_handoff_is_placed_and_never_shown() {
    let project = Sandbox::checkpointed();
    project.append(CHECKS, &format!("\nUse {}\n", credential()));
    let line = project.read(CHECKS).lines().count();
    let found = audit(&project, "", &["credential"]).never_says(&credential());
    found.explains("credential", &format!("{CHECKS}:{line} "));
    project.run("audit").exits(3).says("GitHub token").never_says(&credential());

    project.replace(CHECKS, "Add the cancellation case", &credential());
    project.append(STATE, &format!("\n## Handoff\n\nNext step: use {}\n", credential()));
    audit(&project, "", &["credential"; 3]).never_says(&credential());
}

#[test]
fn tracked_private_state_is_found_and_its_repair_works() {
    let project = Sandbox::checkpointed();
    project.write(".agentit/notes.txt", "Mine.\n").git("add --force .wtk-handoff .agentit");
    project.commit("Add everything");
    project.repair(&audit(&project, "", &["private-state-tracked"; 2]), "private-state-tracked");
    project.repair(&audit(&project, "", &["private-state-tracked"]), "private-state-tracked");
    audit(&project, "", &[]);
}
