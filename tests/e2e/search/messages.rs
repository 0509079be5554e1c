//! The user's words that are no prompts, and Gemini CLI's chats.

use serde_json::{Value, json};

use super::logs::Agent::Claude;
use super::logs::{claude_line, jsonl, with};
use crate::sandbox::{Output, Sandbox};

/// The brief after a compaction, for a session that logged `lines` after the checkpoint.
fn brief(project: &Sandbox, lines: &[Value]) -> Output {
    let later = lines.iter().map(|line| with(line.clone(), "timestamp", "2120-01-01T00:00:00Z"));
    project.session_log(Claude, "s", &Claude.turns(&["Build the export"]));
    project.extend_log(Claude, "s", jsonl(&later.collect::<Vec<_>>()));
    let event = json!({
        "hook_event_name": "SessionStart",
        "source": "compact",
        "session_id": "s",
        "cwd": project.dir(),
        "transcript_path": project.log_path(Claude, "s"),
    });
    project.feed("hook claude", event.to_string()).exits(0)
}

#[test]
fn an_answer_and_a_prompt_typed_mid_turn_are_unrecorded_and_found() {
    let project = Sandbox::checkpointed();
    let call = json!([{"type": "tool_use", "id": "q", "name": "AskUserQuestion", "input": {}}]);
    let result = json!([{"type": "tool_result", "tool_use_id": "q", "content": "Answered."}]);
    let answers = json!({"answers": {"Delete it now?": "Keep it until March"}});
    let lines = [
        claude_line(2, "assistant", &call),
        with(claude_line(2, "user", &result), "toolUseResult", answers),
        json!({"type": "queue-operation", "operation": "enqueue", "content": "Never force push"}),
        json!({"type": "queue-operation", "operation": "remove"}),
    ];

    brief(&project, &lines).says("claude/s/b").says("until March").says("Never force push");

    assert_eq!(project.found("search --query force --kind user --parts"), ["claude/s/1/a2"]);
    project.ok("show claude/s/1/a1").says("Delete it now?").says("Keep it until March");
}

#[test]
fn acknowledgements_push_no_instruction_out_of_the_brief() {
    let prompts = ["Never force push", "ok", "go on", "thanks", "yes", "continue", "sounds good"];

    brief(&Sandbox::checkpointed(), &Claude.turns(&prompts)).says("Never force push");
}

#[test]
fn a_gemini_chat_is_searched() {
    let project = Sandbox::new();
    let folder = project.home().join(".gemini/tmp/app");
    let lines = [
        json!({"sessionId": "cbb498c0-0e47", "projectHash": "0", "kind": "main"}),
        json!({"id": "1", "type": "user", "content": [{"text": "Settle the retry cap"}]}),
        json!({"id": "2", "type": "gemini", "content": "The cap is 2."}),
    ];
    project.write(folder.join(".project_root"), project.dir().to_str().unwrap());
    project.write(folder.join("chats/session-2026-01-01T00-00-cbb498c0.jsonl"), jsonl(&lines));

    assert_eq!(project.found("search --query cap"), ["gemini/cbb498c0-0e47/1"]);
    project.ok("show gemini/cbb498c0/1").says("The cap is 2.");
}
