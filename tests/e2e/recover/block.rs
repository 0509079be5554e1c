//! What happened to the block and the notes around it.

use serde_json::json;

use crate::sandbox::{CHECKS, NEXT, STATE, Sandbox, credential};

const K1: &str = "- **Constraint K1:** Cap the retries\n";

/// A record with a constraint K1, a limit L1, a granted A1, and a pending A2 that holds nothing.
fn bound() -> Sandbox {
    let project = Sandbox::checkpointed();
    project.ok("approve --scope 'Change the format' --source chat");
    project.ok(format!(
        "checkpoint --constraint 'Cap the retries' --limit 'No push' --ask Deploy \
         --next '{NEXT}' --independent-of A2"
    ));
    project
}

fn overwrite_the_section(project: &Sandbox) {
    project.replace(CHECKS, &project.block(CHECKS), "S1 is built; S2 is next.");
}

#[test]
fn notes_with_no_checkpoint_are_shown_as_the_notes_they_are() {
    let project = Sandbox::lean();
    project.append(CHECKS, "\n## Handoff\n\n**Next step**: Wire it up\n\nwhere we r: half way\n");

    let recovery = project.recover().verdict("stale").finds(&["no-checkpoint"]);

    project.run("recover").says("Wire it up").says("where we r: half way").says("flooding");
    project.repair(&recovery.has("/next", json!(null)), "no-checkpoint");
    project.recover().verdict("ready").finds(&[]).says("half way");
}

#[test]
fn the_projects_own_notes_are_never_nothing_to_resume() {
    let project = Sandbox::new();
    project.write(STATE, "# State\n\n## Handoff snapshot\n\nparei no upload, falta o teste\n");

    let recovery = project.recover().verdict("stale").has("/task/name", "project").says("parei");

    project.repair(&recovery, "no-checkpoint");
    project.recover().verdict("ready");
}

#[test]
fn changed_notes_are_mentioned() {
    let project = Sandbox::checkpointed();
    project.append(CHECKS, "\nBoundary: S1 goes to one builder.\n");

    let recovery = project.recover().verdict("ready").finds(&["notes-changed"]);

    project.repair(&recovery.has("/notes", "Boundary: S1 goes to one builder."), "notes-changed");
    project.recover().finds(&[]);
}

#[test]
fn an_overwritten_section_comes_back_from_the_journal() {
    let project = bound();
    overwrite_the_section(&project);

    let recovery = project.recover().verdict("stale").has("/constraints/0/text", "Cap the retries");

    project.repair(&recovery.has("/approvals/1/status", "pending"), "block-missing");
    let recovery = project.recover().verdict("ready").says("S1 is built");
    assert_eq!(recovery.each("approvals", "status"), ["granted", "pending"]);
}

#[test]
fn a_checkpoint_over_a_missing_block_carries_what_binds_but_no_grant() {
    let project = bound();
    overwrite_the_section(&project);

    project.ok("checkpoint --next 'Go on'").says("A1");

    let recovery = project.recover().verdict("blocked").has("/limits/0/text", "No push");
    assert_eq!(recovery.each("approvals", "status"), ["pending", "pending"]);
}

#[test]
fn a_block_that_git_put_back_to_an_older_revision_is_missing() {
    let project = Sandbox::checkpointed();
    project.commit("Checkpoint").ok("checkpoint --limit 'No push'");
    project.git(["checkout", "-q", CHECKS]);

    let recovery = project.recover().verdict("stale").finds(&["block-missing"]);

    project.repair(&recovery.has("/limits/0/text", "No push"), "block-missing");
    project.recover().verdict("ready").finds(&[]).has("/limits/0/text", "No push");
}

#[test]
fn each_branch_has_its_own_position_and_all_have_the_limits() {
    let project = Sandbox::checkpointed();
    project.commit("Checkpoint").git("switch -qc spike");
    project.ok("checkpoint --next 'Try a queue' --limit 'Keep it local'");
    project.commit("Spike").git("switch -q main");

    let recovery = project.recover().verdict("ready").finds(&["block-incomplete"]);
    recovery.has("/next/text", NEXT).has("/limits/0/text", "Keep it local");
}

#[test]
fn a_block_that_the_journal_has_never_seen_wins() {
    let project = Sandbox::checkpointed();
    let clone = project.commit("Checkpoint").clone_to("laptop", "");
    project.ok("checkpoint --next 'Write the docs'");
    project.commit("Checkpoint");
    clone.ok("checkpoint --next 'Something local'");

    clone.sh("git checkout -q . && git pull -q").exits(0);

    clone.recover().verdict("ready").has("/next/text", "Write the docs");
}

#[test]
fn a_hand_edit_may_reword_the_next_action_and_add_what_binds() {
    let project = bound();
    project.replace(CHECKS, NEXT, "Add two cancellation cases");
    project.replace(CHECKS, K1, &format!("{K1}- **Constraint:** No new dependency\n"));

    let recovery = project.recover().verdict("ready").finds(&["edited-by-hand", "approval-open"]);

    project.repair(&recovery, "edited-by-hand");
    let recovery = project.recover().finds(&["approval-open"]);
    assert_eq!(recovery.each("constraints", "text"), ["Cap the retries", "No new dependency"]);
    recovery.has("/next/text", "Add two cancellation cases");
}

#[test]
fn a_hand_edit_cannot_loosen() {
    for (old, new) in [
        (K1, ""),
        ("Cap the retries", "Cap the retries if convenient"),
        ("No push", "Push freely"),
        ("- **Approval A2, pending:** Deploy\n", ""),
        ("A2, pending", "A2, withdrawn"),
        ("Change the format", "Change anything"),
    ] {
        let project = bound();
        let before = project.recover();
        project.replace(CHECKS, old, new);

        let recovery = project.recover().verdict("stale");
        project.repair(&recovery, "binding-edited");
        let repaired = project.recover().verdict("ready").finds(&["approval-open"]);

        for (list, key) in [("constraints", "text"), ("limits", "text"), ("approvals", "scope")] {
            assert_eq!(recovery.each(list, key), before.each(list, key), "{old}");
            assert_eq!(repaired.each(list, key), before.each(list, key), "{old}");
        }
    }
}

#[test]
fn a_clone_finds_a_deleted_line_in_history() {
    let clone = bound().commit("Checkpoint").clone_to("laptop", "");
    clone.replace(CHECKS, K1, "").commit("Tidy up");

    let recovery = clone.recover().verdict("stale").has("/constraints/0/text", "Cap the retries");

    clone.repair(&recovery, "binding-edited");
    assert!(clone.read(CHECKS).contains(K1));
}

#[test]
fn a_grant_or_a_pass_typed_by_hand_is_unsupported() {
    let project = bound();
    project.replace(CHECKS, "A2, pending", "A2, granted").replace(CHECKS, "C3 open", "C3 passed");

    let recovery = project.recover().verdict("stale").has("/approvals/1/status", "unsupported");

    assert_eq!(recovery.status("C3"), "unsupported");
    project.ok("checkpoint");
    assert_eq!(project.recover().has("/approvals/1/status", "pending").status("C3"), "open");
}

#[test]
fn a_formatter_changes_nothing() {
    let project = bound();
    let text = project.read(CHECKS).replace("\n- **", "\n* **").replace(" -->\n*", " -->\n\n*");
    let text = text.replace("Cap the retries", "Cap the\n  retries").replace("\n<!--", "\n\n<!--");
    project.write(CHECKS, text);

    project.recover().verdict("ready").finds(&["approval-open"]);
    project.json("checkpoint").has("/changed", false);
}

#[test]
fn a_damaged_block_blocks_and_only_restore_mends_it() {
    let damages: [fn(&str) -> String; 4] = [
        |block| format!("{block}\n\n{block}"),
        |block| block.replace("<!-- wtk-handoff:end -->", ""),
        |block| block.split_once('\n').unwrap().1.to_owned(),
        |block| block.replace(r#""revision":3"#, r#""revision":9"#),
    ];
    for damage in damages {
        let project = bound();
        let block = project.block(CHECKS);
        project.replace(CHECKS, &block, &damage(&block)).append(CHECKS, "\nMy own note.\n");

        let recovery = project.recover().verdict("blocked").explains("block-damaged", CHECKS);

        project.refuses("checkpoint --next 'Go on'", 2, "block-damaged").says("restore");
        project.repair(&recovery.has("/limits/0/text", "No push"), "block-damaged");
        project.recover().verdict("ready").has("/notes", "My own note.");
    }
}

#[test]
fn a_merge_conflict_in_the_block_is_mended_with_what_binds_on_both_sides() {
    let project = Sandbox::checkpointed();
    project.commit("Checkpoint").git("switch -qc theirs");
    project.ok("checkpoint --constraint 'Their rule'");
    project.commit("Theirs").git("switch -q main");
    project.ok("checkpoint --constraint 'Our rule'");
    project.commit("Ours").sh("git merge theirs").exits(1);

    let recovery = project.recover().verdict("blocked").explains("block-damaged", "conflict");

    project.refuses("checkpoint", 2, "block-damaged");
    project.repair(&recovery, "block-damaged");
    let recovery = project.commit("Merge").recover().verdict("ready");
    assert_eq!(recovery.each("constraints", "text"), ["Their rule", "Our rule"]);
}

#[test]
fn a_conflict_in_the_users_own_text_is_theirs_to_resolve() {
    let project = Sandbox::checkpointed();
    project.append(CHECKS, "\n<<<<<<< HEAD\nMine.\n=======\nYours.\n>>>>>>> other\n");

    project.recover().verdict("blocked").explains("block-damaged", "Edit the file");
    project.refuses("restore", 2, "block-damaged");
}

#[test]
fn a_block_of_a_newer_format_is_refused_and_never_rewritten() {
    let project = Sandbox::checkpointed();
    project.replace(CHECKS, "wtk-handoff:begin v2", "wtk-handoff:begin v3");

    for command in ["recover", "checkpoint --next Go", "restore"] {
        project.refuses(command, 2, "newer-format");
    }
}

#[test]
fn a_credential_typed_into_the_block_is_not_carried_into_the_next_revision() {
    let project = Sandbox::checkpointed();
    let token = credential();
    project.replace(CHECKS, "cancellation case", &format!("cancellation case with {token}"));

    project.recover().never_says(&token).says("with [masked]");
    project.ok("checkpoint --limit 'No push'").never_says(&token);

    assert!(!project.read(CHECKS).contains(&token));
    project.sh(&format!("grep -r {token} .wtk-handoff")).exits(1);
}
