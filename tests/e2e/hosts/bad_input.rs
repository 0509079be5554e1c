//! Whatever a hook meets, it exits 0 and lets the host go on.

use std::fs::File;
use std::io::Write as _;
use std::process::Stdio;

use serde_json::json;

use super::{HOSTS, assert_holds, told};
use crate::sandbox::{BINARY, CHECKS, NEXT, Running, Sandbox};

#[test]
fn empty_or_broken_input_gets_a_brief_where_the_project_can_be_found() {
    let (project, taskless) = (Sandbox::checkpointed(), Sandbox::new());
    let deep = "[".repeat(100_000);
    let cut = br#"{"cwd": "/no"#;
    for input in [&b""[..], b"\n", b"null", b"\xff\xfe\0{", cut, deep.as_bytes()] {
        for host in HOSTS {
            let reply = |at: &Sandbox| told(host, "SessionStart", &at.feed(["hook", host], input));
            assert_holds(&reply(&project), &[NEXT]);
            assert_eq!(reply(&taskless), "");
        }
    }
}

#[test]
fn broken_input_that_names_a_stop_or_a_subagent_gets_nothing() {
    let project = Sandbox::checkpointed();
    for input in [r#"{"hook_event_name":"Stop","#, r#"{"agent_id":"a1","#] {
        assert_eq!(told("claude", "", &project.feed("hook claude", input)), "");
    }
}

#[test]
fn byte_order_marks_and_fields_of_the_wrong_type_spoil_nothing() {
    let project = Sandbox::checkpointed();
    let odd = json!({ "source": "compact", "session_id": 7, "transcript_path": [], "new": {} });
    let event = project.session("claude", "s").event("SessionStart", odd);
    let reply =
        project.inside(project.home()).feed("hook claude", format!("\u{feff}\u{feff}{event}"));
    assert_holds(&told("claude", "SessionStart", &reply), &["was compacted", NEXT]);
}

#[test]
fn a_huge_event_is_answered_like_any_other() {
    let project = Sandbox::checkpointed();
    let session = project.session("cursor", "../../s");
    session.before_compaction();
    let huge = json!({ "tool_output": "x".repeat(8 << 20) });
    assert_holds(&session.send("postToolUse", huge), &[NEXT]);
}

#[test]
fn a_host_that_leaves_stdin_open_gets_its_answer_to_an_event_of_any_size() {
    let project = Sandbox::checkpointed();
    let outside = project.inside(project.home());
    for (mark, size) in [("", 0), ("\u{feff}", 0), ("", 70 << 20)] {
        let mut hook = Running::start(outside.command(BINARY, "hook claude").stdin(Stdio::piped()));
        let mut stdin = hook.child.stdin.take().unwrap();
        let event = project.session("claude", "s").event("SessionStart", json!({}));
        write!(stdin, r#"{mark}{{"output":"{}",{}"#, "x".repeat(size), &event[1..]).unwrap();
        assert_holds(&told("claude", "SessionStart", &hook.wait()), &[NEXT]);
    }
}

#[test]
fn bad_arguments_are_explained_on_stderr_and_block_nothing() {
    let project = Sandbox::checkpointed();
    for (args, stdout) in [
        ("hook", ""),
        ("hook vim", ""),
        ("--json hook claude --new-flag", ""),
        ("-C . --new-flag hook gemini", "{}"),
        ("hook cursor extra", "{}"),
    ] {
        assert_eq!(project.ok(args).says("error").stdout, stdout, "{args}");
    }
    assert_eq!(project.ok("-C nowhere hook gemini").stdout, "{}");
    project.run("recover hook --new-flag").exits(2);
}

#[test]
fn a_held_lock_costs_the_note_in_the_journal_and_not_the_brief() {
    let project = Sandbox::checkpointed();
    let lock = File::open(project.path(".wtk-handoff/lock")).unwrap();
    lock.lock().unwrap();
    for host in HOSTS {
        assert_holds(&project.session(host, host).compact(), &[NEXT]);
    }
    project.json("log").has("/compactions", json!([]));
}

#[test]
fn a_checkout_in_which_nothing_can_be_stored_still_gives_its_brief() {
    let project = Sandbox::checkpointed();
    // Modes do not bind the superuser, but a file in the folder's place binds everyone.
    project.remove(".wtk-handoff").write(".wtk-handoff", "");
    project.sh("chmod -R a-w .").exits(0);
    let before = project.snapshot();

    let briefs = ["claude", "codex"].map(|host| project.session(host, "s").compact());
    project.session("cursor", "s").before_compaction();

    assert!(before.changed().iter().all(|path| path.starts_with(".git/wtk-handoff/")));
    project.sh("chmod -R u+w .").exits(0);
    for brief in briefs {
        assert_holds(&brief, &[NEXT]);
    }
}

#[test]
fn a_failed_recovery_is_reported_in_one_line() {
    let project = Sandbox::checkpointed();
    let broken_git = project.with_git_as("echo 'fatal: out of\norder' >&2; exit 128");
    let of_git = broken_git.session("cursor", "s").compact();
    project.replace(CHECKS, "begin v2", "begin v9");
    let of_format = project.session("claude", "s").compact();

    for (told, cause) in [(of_git, "out of"), (of_format, CHECKS)] {
        assert_holds(&told, &["recovery failed", cause, "wtk-handoff recover"]);
        assert_eq!(told.lines().count(), 1);
    }
}

#[test]
fn a_git_that_hangs_is_not_waited_for() {
    let project = Sandbox::checkpointed();
    // It ends with the sandbox, and so only after the hook.
    let stuck = project.with_git_as(r#"while [ -d "$HOME" ]; do sleep 1; done"#);
    assert_holds(&stuck.session("claude", "s").start("compact"), &["UNCHECKED"]);
}
