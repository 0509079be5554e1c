//! What an agent is told when a session starts, resumes or is compacted.

use serde_json::json;

use super::{HOSTS, assert_holds};
use crate::sandbox::{CHECKS, NEXT, SOURCE, Sandbox};

#[test]
fn every_host_gets_the_brief_of_recover_after_a_compaction() {
    let project = Sandbox::checkpointed();
    project.append(SOURCE, "jitter=on\n");
    let brief = project.ok("recover").stdout;
    for host in HOSTS {
        let told = project.session(host, host).compact();
        assert_holds(&told, &["was compacted", "not a new order", &brief]);
    }
}

#[test]
fn a_new_session_is_told_of_work_that_the_user_may_not_want_continued() {
    let project = Sandbox::checkpointed();
    let before = project.snapshot();
    for host in HOSTS {
        let told = project.session(host, "s").start("startup");
        assert_holds(&told, &["may or may not want continued", NEXT]);
    }
    assert_holds(&project.session("codex", "s").start("resume"), &["was resumed", NEXT]);
    assert_holds(&project.inside("src").session("claude", "s").start("not-yet-known"), &[NEXT]);
    before.assert_unchanged();
}

#[test]
fn with_several_tasks_the_candidates_are_given_and_no_next_action() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint docs --objective 'Explain retries' --next 'Write the page'");
    let told = project.session("claude", "s").compact();
    assert_holds(&told, &["AMBIGUOUS", "docs", "retry-policy"]);
    assert!(!told.contains(NEXT) && !told.contains("Write the page"), "{told}");
}

#[test]
fn a_hook_with_nothing_to_say_starts_no_git() {
    let finished = Sandbox::checkpointed();
    finished.ok("checkpoint --done --because 'Given up'");
    let busy = Sandbox::checkpointed();
    let taskless = Sandbox::new();
    let untouched = taskless.snapshot();

    for (project, has_work) in [(&taskless, false), (&finished, false), (&busy, true)] {
        let watched = project.with_git_as(r#"touch "$HOME/git-ran""#);
        let ran = || project.home().join("git-ran").exists();
        for host in HOSTS {
            let session = watched.session(host, host);
            assert_eq!(session.after_running("ls"), "");
            assert_eq!(session.send("Stop", json!({})), "");
            if !has_work {
                assert_eq!(session.start("resume") + &session.start("compact"), "");
            }
        }
        assert!(!ran());
        watched.session("claude", "s").start("compact");
        assert_eq!(ran(), has_work);
    }
    untouched.assert_unchanged();
}

#[test]
fn a_state_file_of_decisions_alone_is_no_work_in_progress() {
    let project = Sandbox::new();
    project.add_decisions().commit("Record decisions");
    assert_eq!(project.session("claude", "s").start("startup"), "");
}

#[test]
fn a_subagent_that_compacts_is_not_handed_the_planners_next_action() {
    let project = Sandbox::checkpointed();
    let before = project.snapshot();
    for host in ["claude", "codex"] {
        let session = project.session(host, "s");
        assert_eq!(session.send("PreCompact", json!({ "agent_id": "a1" })), "");
        assert_eq!(
            session.send("SessionStart", json!({ "source": "compact", "agent_id": "a1" })),
            ""
        );
    }
    before.assert_unchanged();
    // `claude --agent` sets the type in a main session.
    let main = json!({ "source": "compact", "agent_type": "reviewer" });
    assert_holds(&project.session("claude", "s").send("SessionStart", main), &[NEXT]);
}

#[test]
fn a_long_record_fits_the_hosts_cap_with_all_that_binds() {
    let project = Sandbox::checkpointed();
    let decisions: Vec<_> = (0..60).map(|n| format!("{n} {}", "決定".repeat(100))).collect();
    let input =
        json!({ "decisions": decisions, "limits": ["No deploy"], "asks": ["Drop the table"] });
    project.feed("checkpoint --input -", input.to_string()).exits(0);
    assert!(project.run("recover --full").stdout.len() > 30_000);
    for host in HOSTS {
        let told = project.session(host, host).compact();
        assert_holds(&told, &["BLOCKED", NEXT, "No deploy", "Drop the table", "Left out"]);
    }
}

#[test]
fn a_compaction_is_journalled_and_renews_nothing() {
    let project = Sandbox::checkpointed();
    project.append(SOURCE, "jitter=on\n");
    let block = project.read(CHECKS);

    project.session("claude", "s").before_compaction();

    assert_eq!(project.json("log").at("/compactions").as_array().unwrap().len(), 1);
    assert_eq!(project.read(CHECKS), block);
    project.recover().has("/revision", 1).finds(&["worktree-changed"]);
}

#[test]
fn the_user_can_commit_while_hooks_run() {
    let project = Sandbox::checkpointed();
    std::thread::scope(|scope| {
        let committer = scope.spawn(|| {
            for round in 0..8 {
                project.append(SOURCE, &format!("round={round}\n")).commit("Go on");
            }
        });
        while !committer.is_finished() {
            assert_holds(&project.session("claude", "s").compact(), &[NEXT]);
        }
    });
    assert_eq!(project.git("rev-list --count HEAD"), "9");
}
