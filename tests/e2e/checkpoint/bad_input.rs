//! A refusal names its cause, says what to do, and changes no byte.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::sandbox::{CHECKS, Sandbox, credential};

#[test]
fn a_wrong_request_is_refused_by_its_cause() {
    let project = Sandbox::checkpointed();
    let too_long = format!("--next {}", "x".repeat(4_001));
    for (flags, code, cause) in [
        ("retry-polcy --next Go", "unknown-task", "retry-policy"),
        ("modular:retry-policy --next Go", "unknown-task", "retry-policy"),
        ("--phase verify", "missing-next", "--next"),
        ("--next Go --needs C9", "unknown-check", "C1, C2, C3"),
        ("--next Go --after C9", "unknown-check", "C9"),
        ("--next Go --independent-of A1", "unknown-id", "A1"),
        ("--drop K7 --because Gone", "unknown-id", "K7"),
        ("--limit 'No push' --because Why", "usage", "--because"),
        ("--blocker 'No staging'", "unpaired", "--until"),
        ("--until Monday", "unpaired", "--blocker"),
        ("--ref 41", "unknown-kind", "pr, artifact, boundary"),
        ("--next ' '", "empty-text", "--next"),
        ("--next Go --done", "usage", "--done"),
        ("--active retry-policy", "usage", "project"),
        ("project --active nothing", "unknown-task", "nothing"),
        ("--check Works --proof true", "usage", "private"),
        ("--nxet Go", "usage", "--next"),
        ("--if-revision soon", "usage", "soon"),
        (&too_long, "text-too-long", "4,000"),
    ] {
        let refusal = project.refuses(format!("checkpoint {flags}"), 2, code).says(cause);

        assert!(!refusal.has("/schema", 1).text("/error/help").is_empty(), "{flags}");
    }
}

#[test]
fn a_refused_first_checkpoint_leaves_no_trace() {
    Sandbox::lean().refuses("checkpoint --phase build", 2, "missing-next");
}

#[test]
fn a_drop_needs_a_reason() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --limit 'No push'");
    project.refuses("checkpoint --drop L1", 2, "missing-because");
}

#[test]
fn a_credential_in_any_text_is_refused_and_never_echoed() {
    let project = Sandbox::checkpointed();
    let token = credential();
    for call in [
        "checkpoint --next",
        "checkpoint --next Go --phase",
        "checkpoint --objective",
        "checkpoint --constraint",
        "checkpoint --limit",
        "checkpoint --decision",
        "checkpoint --ask",
        "checkpoint --runtime",
        "checkpoint --until Monday --blocker",
        "checkpoint --blocker Down --until",
        "checkpoint --done --because",
        "approve --scope Deploy --source",
        "approve --source chat --scope",
    ] {
        project.refuses(format!("{call} 'Use {token}'"), 2, "credential").never_says(&token);
    }
    let before = project.snapshot();
    for call in ["checkpoint", "checkpoint --needs", "checkpoint --ref", "checkpoint --if-revision"]
    {
        project.run(format!("{call} {token}")).exits(2).never_says(&token);
    }
    project.feed("checkpoint --input -", format!("done: {token}")).exits(2).never_says(&token);
    before.assert_unchanged();
}

#[test]
fn an_error_in_a_file_shows_the_place() {
    let project = Sandbox::checkpointed();
    let line = project.read(CHECKS).lines().count() + 2;
    project.append(CHECKS, &format!("\n{}\n", project.block(CHECKS)));

    let refusal = project.run("checkpoint --next Go").exits(2);

    assert_eq!(refusal.stdout, "");
    refusal.says(&format!("{CHECKS}:{line}")).says("second block").says("restore");
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let project = Sandbox::checkpointed();
    fs::set_permissions(project.path(CHECKS), fs::Permissions::from_mode(0o444)).unwrap();

    project.refuses("checkpoint --next Go", 1, "read-only").says(CHECKS);
    project.recover().verdict("ready");
}

#[test]
fn a_link_is_followed_within_the_project_and_refused_beyond_it() {
    for (real, is_inside) in [("docs/checks.md", true), ("../outside/checks.md", false)] {
        let project = Sandbox::lean();
        let text = project.read(CHECKS);
        project.write(real, &text).remove(CHECKS);
        symlink(project.path(real), project.path(CHECKS)).unwrap();

        if is_inside {
            project.ok("checkpoint --next Go");
            project.recover().verdict("ready").finds(&[]);
        } else {
            project.refuses("checkpoint --next Go", 2, "outside-project");
        }

        assert!(project.path(CHECKS).is_symlink());
        assert_eq!(project.read(real) != text, is_inside);
    }
}

#[test]
fn an_artifact_past_the_limit_is_refused_by_name() {
    let project = Sandbox::lean();
    fs::File::options().write(true).open(project.path(CHECKS)).unwrap().set_len(17 << 20).unwrap();

    for command in ["recover", "checkpoint --next Go"] {
        project.run(command).exits(2).says("16 MiB").says(CHECKS);
    }
}

#[test]
fn a_folder_that_is_not_there_is_named() {
    Sandbox::lean().run("-C nowhere recover").exits(2).says("nowhere");
}

#[test]
fn a_broken_repository_is_a_failure_and_never_a_verdict() {
    let project = Sandbox::checkpointed();
    project.write(".git/index", "not an index, but long enough to be taken for one");

    project.recover().exits(1).says("index");
    let before = project.snapshot();
    project.run("checkpoint --next Go").exits(1);
    before.assert_unchanged();
}
