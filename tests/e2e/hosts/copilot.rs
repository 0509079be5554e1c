//! GitHub Copilot CLI, which also runs the hooks that a project has for Claude Code.

use serde_json::{Value, json};

use crate::sandbox::{NEXT, Output, Sandbox};

fn send(project: &Sandbox, hook: &str, name: &str, mut more: Value) -> Output {
    more["timestamp"] = "2026-01-02T12:00:00Z".into();
    let event = project.session("copilot", "s").event(name, more);
    project.with_env("COPILOT_CLI", "1").feed(["hook", hook], event).exits(0)
}

#[test]
fn the_brief_comes_at_the_start_and_once_at_the_first_event_after_a_compaction() {
    let project = Sandbox::checkpointed();
    let after_tool = || send(&project, "copilot", "PostToolUse", json!({"tool_name": "Bash"}));

    assert!(
        send(&project, "copilot", "SessionStart", json!({"source": "new"}))
            .text("/additionalContext")
            .contains(NEXT)
    );
    assert_eq!(send(&project, "copilot", "PreCompact", json!({})).stdout, "");
    assert!(after_tool().text("/additionalContext").contains(NEXT));
    assert_eq!(after_tool().stdout, "");
}

#[test]
fn the_hook_for_claude_answers_in_copilots_form_until_copilot_has_its_own() {
    let project = Sandbox::checkpointed();
    let start =
        |project: &Sandbox| send(project, "claude", "SessionStart", json!({"source": "resume"}));
    assert!(start(&project).text("/additionalContext").contains(NEXT));

    project.ok("install copilot");

    assert_eq!(start(&project.inside("src")).stdout, "");
    assert!(
        project.with_env("COPILOT_CLI", "1").session("claude", "inner").compact().contains(NEXT)
    );
}

#[test]
fn guards_stop_its_commands_and_its_edits() {
    let project = Sandbox::new();
    project.ok("checkpoint project --limit Quiet --guard 'git push' --guard 'edit:db/**'");

    for (tool, input) in [
        ("Bash", json!({"command": "git push"})),
        ("Write", json!({"path": project.path("db/1.sql")})),
    ] {
        let reply = send(
            &project,
            "copilot",
            "PreToolUse",
            json!({"tool_name": tool, "tool_input": input}),
        );
        reply.has("/hookSpecificOutput/permissionDecision", "deny");
    }
}
