//! What shows that a person gave an answer.

use serde_json::json;

use super::Session;
use crate::sandbox::{BINARY, CHECKS, Output, Sandbox};

const EARLY: &str = "2020-01-01T00:00:00Z";
const LATE: &str = "2100-01-01T00:00:00Z";
const YES: &str = "Yes, ship it to the blue cluster";

/// A request, with one message of the user's before it and two after.
fn asked() -> Sandbox {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --ask Ship --guard 'git push'");
    let session = project.session("claude", "s");
    let reply = json!({"type": "assistant", "timestamp": LATE, "message": {"content": [{"type": "text", "text": "Yes"}]}});
    let mut scheduled = session.prompt(LATE, "I approve");
    (scheduled["isMeta"], scheduled["turnOrigin"]) = (true.into(), "scheduled".into());
    let said = |time, text| Session::prompt(&session, time, text);
    session.appends([
        said(EARLY, "Start"),
        said(LATE, YES),
        reply,
        said(LATE, "And be quick"),
        scheduled,
    ]);
    project
}

fn witnessed_only(project: &Sandbox) {
    project.write(".config/wtk-handoff.toml", "approvals = \"witnessed\"\n");
}

fn at_a_terminal(project: &Sandbox, arguments: &str) -> Output {
    let spawn = "import pty, sys; sys.exit(pty.spawn(sys.argv[1:]) >> 8)";
    project.sh(&format!("python3 -c '{spawn}' {BINARY} {arguments}"))
}

#[test]
fn a_cited_message_is_stored_as_a_ref_and_quoted_while_its_log_is_there() {
    let project = asked();

    project.ok("approve --id A1 --source chat --witness claude/s/2").says(YES);

    project.recover().has("/approvals/0/witness", json!({"kind": "log", "ref": "claude/s/2"}));
    project.ok("recover").says(YES);
    project.ok("audit").says("A1 (log claude/s/2)");
    project.sh("grep -r 'blue cluster' .").exits(1);
    project.remove(project.session("claude", "s").log());
    project.ok("recover").says("claude/s/2").never_says(YES);
}

#[test]
fn only_the_users_own_message_after_the_request_is_a_witness() {
    let project = asked();

    for (flags, code) in [
        ("--id A1 --witness claude/s/1", "bad-witness"),
        ("--id A1 --witness claude/s/2/p2", "bad-witness"),
        ("--id A1 --witness claude/s/4", "bad-witness"),
        ("--id A1 --witness claude/s/9", "bad-witness"),
        ("--id A1 --witness claude/s", "bad-witness"),
        ("--id A1 --witness yes", "bad-witness"),
        ("--id A1 --witness claude/other/1", "unknown-session"),
        ("--scope Deploy --witness claude/s/2", "bad-witness"),
    ] {
        project.refuses(format!("approve --source chat {flags}"), 2, code);
    }
    project.ok("approve --source chat --scope Deploy --witness claude/s/3/p1");
    let agent = |id| project.with_env("CLAUDE_CODE_SESSION_ID", id);
    agent("s").ok("approve --source chat --id A1 --witness latest").says("claude/s/3");
    agent("t").refuses("approve --source chat --id A1 --witness latest", 2, "bad-witness");
}

#[test]
fn a_message_from_before_a_grant_was_spent_does_not_renew_it() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --ask Ship --guard 'git push'");
    let session = project.session("claude", "s");
    let now = project
        .sh("python3 -c 'import datetime as d; print(d.datetime.now(d.timezone.utc).isoformat())'");
    session.appends([session.prompt(now.stdout.trim(), YES)]);
    let approve = "approve --id A1 --source chat --once --witness claude/s/1";

    project.ok(approve);
    assert!(session.may_push());

    project.refuses(approve, 2, "bad-witness");
}

#[test]
fn a_person_at_a_terminal_is_the_witness_and_an_agent_at_one_is_not() {
    let project = asked();
    for variable in
        ["CLAUDECODE", "CODEX_THREAD_ID", "CURSOR_AGENT", "GEMINI_CLI", "WTK_HANDOFF_SESSION"]
    {
        at_a_terminal(&project.with_env(variable, "1"), "approve --id A1 --source chat").exits(0);
        project.recover().has("/approvals/0/witness", json!(null));
    }
    project.ok("recover").says("No witness");
    project.ok("audit").says("no witness");

    at_a_terminal(&project, "approve --id A1 --source chat").exits(0);

    project.recover().has("/approvals/0/witness", json!({"kind": "terminal", "ref": null}));
}

#[test]
fn with_the_setting_an_agents_word_grants_nothing() {
    let project = asked();
    witnessed_only(&project);
    let session = project.session("claude", "s");

    project.json("approve --id A1 --source chat").exits(0).has("/verdict", "blocked");
    project.recover().has("/approvals/0/status", "unsupported");
    project.replace(CHECKS, "**Source:** chat", "**Source:** chat **Witness:** terminal");
    assert!(!session.may_push());

    project.ok("approve --id A1 --source chat --witness claude/s/2");
    project.recover().verdict("ready");
    assert!(session.may_push());
}

#[test]
fn with_the_setting_a_guarded_item_ends_only_on_the_users_word() {
    let project = asked();
    witnessed_only(&project);
    project.ok("checkpoint --constraint Backoff");
    project.ok("checkpoint --drop K1 --because 'It has no guard'");
    let drop = "checkpoint --drop A1 --because 'Not needed'";

    project.refuses(drop, 2, "missing-witness");
    project.refuses(format!("{drop} --witness claude/s/1"), 2, "bad-witness");
    project.refuses("checkpoint --witness claude/s/2", 2, "usage");

    project.ok(format!("{drop} --witness claude/s/2"));
    project.ok("log").says("Witnessed in claude/s/2");
}

#[test]
fn an_old_message_or_one_in_another_project_is_no_witness_by_any_way() {
    let project = Sandbox::new();
    let session = project.session("claude", "s");
    session.appends([session.prompt(EARLY, "Never push unasked")]);
    let other = project.beside("other");
    other.write("file", "");
    let stranger = other.session("claude", "o");
    stranger.appends([stranger.prompt(LATE, "Hello")]);
    project.ok("checkpoint project --ask Push --guard 'git push'");

    for flags in ["--scope Push --witness claude/s/1", "--id A1 --witness claude/o/1"] {
        project.refuses(format!("approve project --source chat {flags}"), 2, "bad-witness");
    }
    session.appends([session.prompt(project.sh("date -u +%FT%TZ").stdout.trim(), YES)]);
    project.ok("approve project --id A1 --source chat --deny");
    project.refuses("approve project --id A1 --source chat --witness claude/s/2", 2, "bad-witness");

    project.ok("approve project --id A1 --source chat");
    project.run("recover").says("granted with no witness");
    project.ok("audit").says("A1");
}
