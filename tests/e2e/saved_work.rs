//! Uncommitted work that a checkpoint or a compaction saved, and `restore --work`.

use serde_json::json;

use crate::sandbox::{CHECKS, SOURCE, Sandbox};

/// Every path with its kind, mode and bytes.
const LISTING: &str = "find . -name .git -prune -o -name .wtk-handoff -prune -o ! -type d -print | sort \
    | while IFS= read -r f; do ls -ld \"$f\" | cut -c1-10; echo \"$f\"; readlink \"$f\" || cksum <\"$f\"; done";
const START: &str = "checkpoint t --objective Work --next Commit";

fn with_files() -> Sandbox {
    let project = Sandbox::new();
    for path in ["edited", "deleted", "script", "folder/inner", "file", "staged"] {
        project.write(path, "old\n");
    }
    project.commit("Add files");
    project
}

#[test]
fn bytes_modes_links_and_deletions_come_back_after_any_loss() {
    for loss in ["git checkout . && git clean -fd", "git reset --hard && git clean -xdf"] {
        let project = with_files();
        project
            .write("edited", b"\xff\0new\r\n")
            .write("new dir/é 1", "")
            .write("staged", "half\n");
        project.git("add staged");
        let work = "echo whole >staged; rm -r deleted folder file; echo x >folder; mkdir file; \
            echo y >file/inner; chmod 755 script; ln -s /nowhere link; echo z >own; chmod 600 own";
        project.sh(work).exits(0);
        let (before, index) = (project.sh(LISTING).stdout, project.bytes(".git/index"));
        project.ok(START);
        assert_eq!(project.bytes(".git/index"), index);
        assert_eq!(project.git("for-each-ref --format=%(refname)"), "refs/heads/main");

        project.sh(loss).exits(0);
        let (lost, untouched) = (project.recover(), project.snapshot());
        let planned = project.json("restore --work --dry-run").exits(0);
        untouched.assert_unchanged();
        assert_eq!(lost.finding("work-lost")["repair"], "wtk-handoff restore t --work");
        project.json("restore t --work").exits(0).has("/restored", planned.at("/restored").clone());

        assert_eq!(project.sh(LISTING).stdout, before, "{loss}");
        assert!(!project.recover().codes().contains(&"work-lost"));
        project.json("restore --work").exits(0).has("/restored", json!([]));
    }
}

#[test]
fn other_edits_are_never_overwritten() {
    let project = with_files();
    for path in ["edited", "file", "script", "new", "ignored", "folder/inner"] {
        project.write(path, "work\n");
    }
    project.ok(START);
    project.sh("git reset --hard && git clean -fd").exits(0);
    project.write("script", "committed\n").write(".gitignore", "ignored\n").commit("Other work");
    let outside = project.beside("outside");
    project.write("edited", "other\n").write("new", "other\n").write("ignored", "other\n");
    project.sh("rm -r folder && ln -s ../outside folder").exits(0);

    let restored = project.json("restore --work").exits(3).has("/restored", json!(["file"]));

    restored.has("/kept", json!(["edited", "folder/inner", "ignored", "new", "script"]));
    assert!(project.read("edited") == "other\n" && !outside.exists("inner"));
}

#[test]
fn a_compaction_saves_the_work_with_or_without_a_task() {
    for has_task in [true, false] {
        let project = with_files();
        project.refuses("restore --work", 2, "no-saved-work");
        project.write("edited", "first\n");
        if has_task {
            project.ok(START);
        }
        project.write("edited", "second\n");
        project.feed("hook claude", r#"{"hook_event_name": "PreCompact"}"#).exits(0);
        assert_eq!(project.exists(".wtk-handoff"), has_task);

        project.git("checkout .");
        project.ok("restore --work");

        assert_eq!(project.read("edited"), "second\n");
    }
}

#[test]
fn work_that_is_missed_is_found_behind_later_saves() {
    let project = with_files();
    project.write("edited", "work\n").ok(START);
    project.git("checkout .");
    project.write("other", "x").ok("checkpoint --limit 'No push'");

    project.json("restore --work").has("/restored", json!(["edited"]));

    project.git("checkout .");
    project.ok("checkpoint --next 'Go on without it'");
    project.json("restore --work").has("/restored", json!([]));
    project.json("restore --work --revision 1").has("/restored", json!(["edited"]));
}

#[test]
fn each_content_is_kept_once_and_credentials_and_large_files_are_only_named() {
    let project = with_files();
    let token = format!("ghp_{}", "a1B2".repeat(9));
    project
        .write("a", "same")
        .write("b", "same")
        .write("keys", &token)
        .write("large", vec![b'x'; (16 << 20) + 1]);

    project
        .ok(START)
        .says("keys (it holds what looks like a GitHub token), large (it is over 16 MiB)");
    project.ok("checkpoint --next More");

    assert_eq!(project.sh("find .git/wtk-handoff/work -type f").stdout.lines().count(), 2);
    project.git("clean -fd");
    project.recover().explains("work-lost", "all but keys, large");
    project.json("restore --work").exits(0).has("/unsaved", json!(["keys", "large"]));
}

#[test]
fn the_work_of_a_removed_worktree_comes_back_where_its_branch_does() {
    let project = Sandbox::new();
    let worktree = project.worktree("side");
    worktree.write("new", "work\n").ok(START);
    project.git("worktree remove --force ../side");
    project.git("switch side");

    project.repair(&project.recover().verdict("blocked"), "work-elsewhere");

    assert_eq!(project.read("new"), "work\n");
    project.recover().verdict("ready");
}

#[test]
fn work_saved_in_a_sandbox_reaches_the_mirror_with_the_next_hook() {
    let project = with_files();
    project.write("new", "work\n").write(".git/wtk-handoff", "no folder can be made here");
    project.ok(START);
    project.remove(".git/wtk-handoff");

    let call = json!({"hook_event_name": "PostToolUse", "tool_input": {"command": "wtk-handoff checkpoint t"}});
    project.feed("hook codex", call.to_string()).exits(0);
    project.git("clean -xdf");

    project.json("restore --work").has("/restored", json!(["new"]));
}

const OFFER: &str = "transfer offer --as first --to implementer --reason Budget --with-work";

/// A project that has offered its task with the work, and a clone that has the offer.
fn offered() -> (Sandbox, Sandbox) {
    let project = Sandbox::checkpointed();
    let remote = project.commit("Start").clone_to("remote", "--bare");
    project.git("remote add origin ../remote");
    project.append(SOURCE, "jitter=on\n").write("docs/new", "work\n");
    project.refuses(OFFER, 2, "usage");
    project.ok(format!("{OFFER} --remote origin"));
    project.git("commit --message Offer .specs");
    project.git("push origin main");
    (project, remote.clone_to("far", ""))
}

#[test]
fn an_offer_carries_the_work_to_another_machine() {
    let (project, far) = offered();
    let recovery = far.json("recover --as second").verdict("blocked");

    far.repair(&recovery, "work-elsewhere");

    assert_eq!((far.read(SOURCE), far.read("docs/new")), (project.read(SOURCE), "work\n".into()));
    far.repair(&far.json("recover --as second"), "transfer-open");
    far.json("recover --as second").verdict("ready");
}

#[test]
fn work_from_a_remote_writes_nothing_outside_the_working_tree() {
    let (_, far) = offered();
    let (remote, name) = (far.beside("remote"), "refs/wtk-handoff/retry-policy.work");
    let message = remote.git(["log", "--format=%B", name]);
    for path in ["../outside", ".git/hooks/pre-commit", "docs/../.GIT/config"] {
        let forged = remote.git([
            "commit-tree",
            &format!("{name}^{{tree}}"),
            "-m",
            &message.replace("docs/new", path),
        ]);
        remote.git(["update-ref", name, &forged]);

        far.refuses("restore --work --remote origin", 1, "remote-garbled");
    }
}

fn compact(project: &Sandbox) {
    let event = json!({"hook_event_name": "PreCompact", "session_id": "s", "cwd": project.dir()});
    project.feed("hook claude", event.to_string()).exits(0);
}

#[test]
fn work_that_a_later_save_lacks_or_another_branch_has_is_named_and_comes_back() {
    let project = Sandbox::new();
    project.write("first", "1\n");
    compact(&project);
    project.remove("first").write("second", "2\n");
    compact(&project);

    project
        .json("restore --work")
        .has("/earlier/0/save", 2)
        .has("/earlier/0/paths", json!(["first"]));
    project.git("switch -qc other");
    project.refuses("restore --work", 2, "no-saved-work").says("--save 2");

    project.json("restore --work --save 2").has("/restored", json!(["first"]));
}

#[test]
fn what_was_written_beside_a_committed_block_comes_back() {
    let project = Sandbox::checkpointed();
    project.commit("Checkpoint");
    project.append(CHECKS, "\n## Design\n\nHours of thought.\n").ok("checkpoint");
    project.git("reset -q --hard");
    project.ok("restore");

    project.json("restore --work").has("/restored", json!([CHECKS]));

    assert!(project.read(CHECKS).contains("Hours of thought"));
}
