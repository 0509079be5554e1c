//! A disk that is full, folders that may not be read or written, and damage to our own files.

use super::{BEFORE_THE_RENAME, JOURNAL, faults_can_be_injected};
use crate::sandbox::{CHECKS, NEXT, Output, Restricted, SOURCE, Sandbox};

/// Runs the binary where no file can grow past `blocks` of 512 bytes, whoever the user is.
fn with_room(project: &Sandbox, blocks: usize, args: &str) -> Output {
    project.sh(&format!("trap '' XFSZ; ulimit -f {blocks}; exec wtk-handoff {args}"))
}

#[test]
fn a_disk_that_fills_before_the_rename_fails_the_write_and_loses_nothing() {
    for step in BEFORE_THE_RENAME.into_iter().filter(|_| faults_can_be_injected()) {
        let project = Sandbox::checkpointed();
        let old = project.bytes(CHECKS);

        let full = project.with_fault(&format!("fail:{step}"));
        full.run("checkpoint --limit A").exits(1).says("no storage space").says("nothing was lost");

        assert_eq!(project.bytes(CHECKS), old, "{step}");
        project.assert_no_stray_file();
        project.ok("checkpoint --limit B");
        assert_eq!(project.recover_in_order().each("limits", "text"), ["B"], "{step}");
    }
}

#[test]
fn a_disk_that_fills_after_the_rename_fails_nothing() {
    for step in ["renamed", "sibling-staged"].into_iter().filter(|_| faults_can_be_injected()) {
        let project = Sandbox::lean();

        project.with_fault(&format!("fail:{step}")).ok("checkpoint --next Go --limit A");

        project.recover_in_order().has("/limits/0/text", "A");
        project.assert_no_stray_file();
    }
}

#[test]
fn a_write_that_is_cut_short_anywhere_is_reported_and_leaves_no_trace() {
    let project = Sandbox::lean();
    let (mut written, mut failed) = (Vec::new(), 0);
    for blocks in 0..24 {
        let (old, status) = (project.read(CHECKS), project.git_status());

        let output = with_room(&project, blocks, &format!("checkpoint --next Go --limit {blocks}"));

        if output.exit == 0 {
            written.push(blocks.to_string());
        } else {
            output.exits(1).says("too large");
            assert_eq!((project.read(CHECKS), project.git_status()), (old, status), "{blocks}");
            failed += 1;
        }
        project.assert_no_stray_file();
    }
    assert!(failed > 0 && !written.is_empty());
    assert_eq!(project.recover_in_order().each("limits", "text"), written);
}

#[test]
fn a_full_disk_costs_no_rule_of_an_ignore_file() {
    let project = Sandbox::lean();
    project.write(".wtk-handoff/.gitignore", "mine\n");

    with_room(&project, 0, "checkpoint --next Go").exits(1);

    assert_eq!(project.read(".wtk-handoff/.gitignore"), "mine\n");
}

#[test]
fn a_recovery_needs_no_room() {
    let project = Sandbox::checkpointed();
    project.append(SOURCE, "jitter=on\n").write("src/new.sh", "x\n");
    with_room(&project, 0, "recover --json").verdict("ready").finds(&["worktree-changed"]);
}

#[test]
fn a_read_only_git_folder_stops_no_checkpoint_or_recovery() {
    let project = Sandbox::lean();
    project.append(SOURCE, "jitter=on\n").write("src/new.sh", "x\n");
    let Some(user) = Restricted::new(&project, "-R a-w .git") else { return };
    let before = project.inside(".git").snapshot();

    for task in ["retry-policy", "chore --objective Tidy"] {
        user.run(&format!("checkpoint {task} --next Go --limit A")).verdict("ready");
    }

    for task in ["retry-policy", "chore"] {
        user.run(&format!("recover {task}")).finds(&[]).has("/limits/0/text", "A");
    }
    before.assert_unchanged();
}

#[test]
fn a_read_only_checkout_is_recovered_and_a_write_to_it_fails_by_name() {
    for (modes, cause) in [
        ("-R a-w .", "read-only"),
        ("-R a-w .wtk-handoff", "Permission denied"),
        ("a-w .specs/features/retry-policy", "Permission denied"),
    ] {
        let project = Sandbox::checkpointed();
        let old = project.bytes(CHECKS);
        let Some(user) = Restricted::new(&project, modes) else { return };

        let failure = user.run("checkpoint --next Other").exits(1).says(cause);

        failure.never_says(project.scratch().to_str().unwrap());
        user.run("recover").verdict("ready").finds(&[]).has("/next/text", NEXT);
        assert_eq!(project.bytes(CHECKS), old);
        project.assert_no_stray_file();
    }
}

#[test]
fn a_checklist_that_may_not_be_read_is_a_failure_with_its_cause_and_never_a_verdict() {
    let project = Sandbox::checkpointed();
    let Some(user) = Restricted::new(&project, &format!("a-r {CHECKS}")) else { return };

    user.run("recover").exits(1).says(CHECKS).says("Permission denied");
}

#[test]
fn a_journal_that_a_power_cut_damaged_costs_no_item() {
    for damage in ["head -c 300 ../journal", "cat ../journal; head -c 9000 /dev/zero", "true"] {
        let project = Sandbox::checkpointed();
        project.ok("checkpoint --limit A");
        project.sh(&format!("cp {JOURNAL} ../journal; ({damage}) > {JOURNAL}")).exits(0);

        project.ok("checkpoint --limit B");

        assert_eq!(project.recover().finds(&[]).each("limits", "text"), ["A", "B"], "{damage}");
        project.ok("log").says("Added L2: B");
    }
}

#[test]
fn a_link_or_a_pipe_in_the_private_folder_is_refused() {
    let project = Sandbox::checkpointed();
    let code = project.read(SOURCE);

    project.sh(&format!("ln -sf ../../../{SOURCE} {JOURNAL}")).exits(0);
    project.run("checkpoint --limit A").exits(2).says(JOURNAL);
    assert_eq!(project.read(SOURCE), code);

    project.remove(JOURNAL).sh(&format!("mkfifo {JOURNAL}")).exits(0);
    project.run("recover retry-policy").exits(2).says("not a regular file");
}

#[test]
fn an_error_names_its_file_from_the_project() {
    let root = Sandbox::new();
    let project = root.inside("apps/web");
    project.add_lean("retry-policy").add_code().ok("checkpoint --next Go");
    let below = project.inside("src");

    project.sh(&format!("chmod a-w {CHECKS}")).exits(0);
    let message = format!("{CHECKS} is read-only");
    below.json("checkpoint --next Other").exits(1).has("/error/message", &*message);
    below.run("checkpoint --next Other").says(&format!("error: {message}"));

    project.sh(&format!("chmod u+w {CHECKS}")).exits(0);
    root.write(".wtk-handoff/logs", "");
    below.run("prove").exits(1).says(" ../../.wtk-handoff/logs/");
}
