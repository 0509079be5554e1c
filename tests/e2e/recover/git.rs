//! What happened in Git since the checkpoint.

use serde_json::json;

use crate::sandbox::{CANCELLATION, CHECKS, FEATURE, NEXT, PLAN, SOURCE, Sandbox};

/// A checkpoint on the branch `feat`, one commit ahead of `main`. Git ignores the plans, so the
/// block stays where it is when HEAD moves.
fn on_a_branch() -> Sandbox {
    let project = Sandbox::new();
    project.write(".gitignore", ".specs/\n").commit("Ignore the plans").add_lean(FEATURE);
    project.git("switch -qc feat");
    project.append(SOURCE, "jitter=on\n").commit("Add jitter");
    project.ok(["checkpoint", "--next", NEXT]);
    project
}

fn with_uncommitted_work() -> Sandbox {
    let project = Sandbox::lean();
    project.append(SOURCE, CANCELLATION);
    project.ok(["checkpoint", "--next", NEXT]);
    project
}

#[test]
fn a_checkout_that_has_not_moved_is_ready_with_nothing_to_say() {
    let project = with_uncommitted_work();

    let recovery = project.recover().verdict("ready").finds(&[]).has("/next/text", NEXT);

    for moment in ["recorded", "current"] {
        let git = &recovery.json()["git"][moment];
        assert_eq!(git["branch"], "main");
        assert_eq!(git["head"], project.head());
        assert_eq!(git["uncommitted"], json!([SOURCE]));
    }
}

#[test]
fn edits_are_named_and_hold_nothing() {
    let project = Sandbox::checkpointed();
    project.append(SOURCE, CANCELLATION).write("src/new/deep.sh", "x\n").remove("AGENTS.md");

    let recovery = project.recover().verdict("ready").finds(&["worktree-changed"]);

    let recovery =
        recovery.explains("worktree-changed", "AGENTS.md, src/new/deep.sh, src/retry.sh");
    project.repair(&recovery, "worktree-changed").says("worktree-changed");
    project.recover().finds(&[]);
}

#[test]
fn a_second_edit_to_a_file_that_was_already_uncommitted_is_named() {
    let project = with_uncommitted_work();
    project.append(SOURCE, "jitter=on\n");
    project.recover().verdict("ready").explains("worktree-changed", SOURCE);
}

#[test]
fn commits_are_named_and_hold_nothing() {
    let project = Sandbox::checkpointed();
    project.append(SOURCE, CANCELLATION).commit("Stop on cancel");

    let recovery = project.recover().verdict("ready").finds(&["head-advanced"]);

    let commit = format!("{} \"Stop on cancel\"", &project.head()[..7]);
    let recovery = recovery.explains("head-advanced", &commit).explains("head-advanced", SOURCE);
    project.repair(&recovery, "head-advanced");
    project.recover().finds(&[]);
}

#[test]
fn committing_the_block_alone_is_no_change() {
    let project = Sandbox::checkpointed();
    project.commit("Checkpoint");

    project.recover().verdict("ready").finds(&[]);
    project.json("checkpoint").has("/changed", false);
    assert_eq!(project.git("status --porcelain"), "");
}

#[test]
fn committing_the_recorded_work_loses_nothing() {
    let project = with_uncommitted_work();
    project.commit("Stop on cancel");
    project.recover().verdict("ready").finds(&["head-advanced"]);

    project.replace(SOURCE, CANCELLATION, "").commit("Take it out again");
    project.recover().verdict("ready").finds(&["head-advanced"]);
}

#[test]
fn extending_the_plan_is_no_change_to_the_code() {
    let project = Sandbox::checkpointed();
    project.append(PLAN, "\n## Flow\n\nUpload, wait, retry.\n").write(".specs/notes.md", "Hm.\n");
    project.recover().verdict("ready").finds(&[]);
}

#[test]
fn an_amend_a_squash_or_a_rebase_keeps_the_work() {
    for rewrite in [
        "git commit -q --amend -m 'Add some jitter'",
        "git switch -q main && git merge -q --squash feat && git commit -qm Squashed",
        "git switch -q main && echo x >other && git add other && git commit -qm Other \
         && git rebase -q main feat",
    ] {
        let project = on_a_branch();
        project.sh(rewrite).exits(0);

        project.repair(&project.recover().verdict("ready"), "head-rewritten");
        project.recover().finds(&[]);
    }
}

#[test]
fn a_head_behind_the_checkpoint_is_stale_until_the_work_is_back() {
    let project = on_a_branch();
    let commit = project.head();
    project.git("reset -q --hard main");

    let recovery = project.recover().verdict("stale").explains("head-diverged", &commit[..7]);

    project.repair(&recovery, "head-diverged");
    project.recover().verdict("ready").finds(&[]);
}

#[test]
fn a_branch_without_the_work_is_stale_until_the_agent_switches_back() {
    let project = on_a_branch();
    project.git("switch -q main");
    project.write("other", "x\n").commit("Other");

    let recovery = project.recover().verdict("stale").finds(&["head-diverged", "branch-changed"]);

    project.repair(&recovery, "head-diverged");
    project.recover().verdict("ready").finds(&[]);
}

#[test]
fn another_branch_with_the_same_work_is_only_mentioned() {
    let project = Sandbox::checkpointed();
    project.git("switch -qc feat");

    let recovery = project.recover().verdict("ready").finds(&["branch-changed"]);

    project.repair(&recovery, "branch-changed");
    project.recover().finds(&[]).has("/git/recorded/branch", "feat");
}

#[test]
fn a_clone_that_lacks_the_commit_and_differs_is_stale() {
    let project = Sandbox::checkpointed();
    project.append(SOURCE, CANCELLATION).commit("Stop on cancel");
    let clone = project.clone_to("shallow", "--depth 1");

    let recovery = clone.recover().verdict("stale").finds(&["head-unknown"]);

    clone.repair(&recovery, "head-unknown");
    clone.recover().verdict("ready");
}

#[test]
fn discarded_work_is_lost_until_a_checkpoint_accepts_that() {
    for discard in ["git checkout -q src/retry.sh", "rm src/new.sh"] {
        let project = with_uncommitted_work();
        project.write("src/new.sh", "x\n").ok("checkpoint");
        project.sh(discard).exits(0);

        let path = discard.rsplit(' ').next().unwrap();
        project.recover().verdict("stale").explains("work-lost", path);

        project.ok("checkpoint").says("work-lost");
        project.recover().verdict("ready").finds(&[]);
    }
}

#[test]
fn stashed_work_comes_back_from_the_stash_that_has_it() {
    let project = with_uncommitted_work();
    project.git("stash push -q src");
    project.append("AGENTS.md", "More.\n").git("stash push -q AGENTS.md");

    let recovery = project.recover().verdict("stale").explains("work-lost", "stash@{1}");

    project.repair(&recovery, "work-lost");
    project.recover().verdict("ready").finds(&[]);
}

#[test]
fn a_stash_that_took_the_block_too_is_mended_by_the_repairs_in_order() {
    let project = with_uncommitted_work();
    project.git("stash -q");

    let recovery = project.recover().verdict("stale").finds(&["work-lost", "block-missing"]);

    for code in recovery.codes() {
        project.repair(&recovery, code);
    }
    project.recover().verdict("ready").finds(&[]);
}

#[test]
fn work_left_in_another_checkout_must_be_fetched_and_not_written_again() {
    let project = with_uncommitted_work();
    project.git(["commit", "-qm", "Checkpoint", CHECKS]);
    let clone = project.clone_to("laptop", "");

    let recovery = clone.recover().verdict("blocked").finds(&["work-elsewhere"]);

    let recovery = recovery.explains("work-elsewhere", SOURCE).explains("work-elsewhere", "app");
    project.commit("Stop on cancel");
    clone.repair(&recovery, "work-elsewhere");
    clone.recover().verdict("ready");
}

#[test]
fn an_open_operation_is_stale_until_it_is_finished() {
    for (name, start) in [
        ("merge", "git merge main"),
        ("rebase", "git rebase main"),
        ("cherry-pick", "git cherry-pick main"),
        ("bisect", "git bisect start"),
    ] {
        let project = on_a_branch();
        project.git("switch -q main");
        project.append(SOURCE, "jitter=off\n").commit("No jitter").git("switch -q feat");
        project.sh(start);

        let recovery = project.recover().verdict("stale").explains("operation-in-progress", name);

        if name != "bisect" {
            project.write(SOURCE, "jitter=on\njitter=off\n").git("add src");
        }
        project.repair(&recovery, "operation-in-progress");
        project.recover().never_says("operation-in-progress");
    }
}

#[test]
fn a_folder_without_git_keeps_its_record_and_says_what_is_unknown() {
    let project = Sandbox::without_git();
    project.add_code().add_lean(FEATURE).ok(["checkpoint", "--next", NEXT, "--limit", "No push"]);

    let recovery = project.recover().verdict("ready").finds(&["no-git"]);

    let recovery = recovery.has("/limits/0/text", "No push").has("/git/current", json!(null));
    project.repair(&recovery, "no-git");
    project.recover().verdict("ready").finds(&[]);
}

#[test]
fn a_repository_with_no_commit_yet_is_checkpointed_like_any_other() {
    let project = Sandbox::unborn();
    project.add_code().add_lean(FEATURE).ok(["checkpoint", "--next", NEXT]);
    project.recover().verdict("ready").finds(&[]).has("/git/recorded/head", json!(null));

    project.commit("First");
    project.recover().verdict("ready").finds(&["head-advanced"]);
}

#[test]
fn more_uncommitted_files_than_a_block_lists_are_counted() {
    let project = Sandbox::lean();
    for number in 0..100 {
        project.write(format!("src/{number:03}.sh"), format!("{number}\n"));
    }
    project.ok(["checkpoint", "--next", NEXT]);

    project.recover().verdict("ready").finds(&[]).has("/git/recorded/unlisted", 0);
    project.json("checkpoint").has("/changed", false);
    project.remove(".wtk-handoff");
    project.recover().verdict("ready").finds(&[]).has("/git/recorded/unlisted", 60);
    project.append("src/099.sh", "more\n");
    project.recover().verdict("ready").finds(&["worktree-changed"]);
}
