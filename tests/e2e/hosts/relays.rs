//! Hosts that cannot carry a brief at the moment of a compaction.

use serde_json::{Value, json};

use super::{Session, assert_holds, told};
use crate::sandbox::{NEXT, Sandbox};

#[test]
fn a_relayed_brief_goes_once_to_the_session_that_was_compacted() {
    let project = Sandbox::checkpointed();
    for host in ["cursor", "gemini"] {
        let session = project.session(host, host);
        session.before_compaction();
        assert_eq!(project.session(host, "another").after_running("ls"), "");

        let replies: Vec<_> = std::thread::scope(|scope| {
            let calls = [(); 6].map(|()| scope.spawn(|| session.after_running("ls")));
            calls.map(|call| call.join().unwrap()).into()
        });
        assert_eq!(replies.iter().filter(|reply| reply.contains(NEXT)).count(), 1, "{replies:?}");
        assert_eq!(session.after_running("ls"), "");
    }
}

#[test]
fn a_subagents_tool_call_leaves_the_relay_for_its_parent() {
    let project = Sandbox::checkpointed();
    let session = project.session("cursor", "s");
    session.before_compaction();
    assert_eq!(session.send("postToolUse", json!({ "parent_tool_call_id": "t1" })), "");
    assert_holds(&session.after_running("ls"), &[NEXT]);
}

#[test]
fn gemini_is_briefed_at_the_first_prompt_after_a_clear() {
    let project = Sandbox::checkpointed();
    let session = project.session("gemini", "s");
    assert_eq!(session.start("clear"), "");
    assert_holds(&session.send("BeforeAgent", json!({})), &["may or may not", NEXT]);
    assert_eq!(session.send("BeforeAgent", json!({})), "");
}

impl Session<'_> {
    pub(super) fn logs(&self, record: &Value) {
        let before = std::fs::read_to_string(self.log()).unwrap_or_default();
        self.project.write(self.log(), format!("{before}{record}\n"));
    }
}

pub(super) fn summary(text: &str) -> Value {
    let text = format!("<state_snapshot>{text}</state_snapshot>");
    json!({ "id": "m1", "type": "user", "content": [{ "text": text }] })
}

#[test]
fn geminis_automatic_compaction_is_known_by_the_summary_in_its_log() {
    let project = Sandbox::checkpointed();
    let session = project.session("gemini", "s");
    let next_request = || {
        assert_eq!(session.send("PreCompress", json!({ "trigger": "auto" })), "");
        session.after_running("ls")
    };
    assert_eq!(next_request(), "");
    let quoted = json!({ "functionResponse": { "response": summary("A file that was read") } });
    session.logs(&json!({ "type": "user", "content": [quoted], "padding": "x".repeat(300_000) }));
    assert_eq!(next_request(), "");

    session.logs(&summary("First"));
    assert_holds(&next_request(), &["was compacted", NEXT]);
    session.logs(&json!({ "$set": { "messages": [summary("First")] } }));
    assert_eq!(next_request(), "");

    session.logs(&json!({ "$set": { "messages": [summary("Second")] } }));
    assert_holds(&next_request(), &[NEXT]);
    assert_eq!(project.json("log").at("/compactions").as_array().unwrap().len(), 2);
}

#[test]
fn gemini_gets_no_second_brief_for_a_compaction_that_was_already_answered() {
    let project = Sandbox::checkpointed();
    let session = project.session("gemini", "s");
    session.logs(&summary("Before the break"));
    assert_holds(&session.start("resume"), &[NEXT]);
    assert_eq!(session.after_running("ls"), "");

    session.before_compaction();
    session.logs(&summary("By hand"));
    assert_holds(&session.send("BeforeAgent", json!({})), &[NEXT]);
    assert_eq!(session.after_running("ls"), "");
}

#[test]
fn claudes_hook_answers_cursor_only_where_cursor_has_none_of_its_own() {
    let project = Sandbox::checkpointed();
    let session = project.session("cursor", "s");
    let through_claude =
        |name| told("cursor", name, &project.feed("hook claude", session.event(name, json!({}))));
    assert_holds(&through_claude("sessionStart"), &[NEXT]);
    assert_eq!(through_claude("preCompact"), "");
    assert_holds(&through_claude("postToolUse"), &[NEXT]);

    project.ok("install cursor");

    assert_eq!(through_claude("sessionStart"), "");
    assert_holds(&session.start("startup"), &[NEXT]);
}

#[test]
fn cursor_finds_the_project_among_several_roots_or_with_none() {
    let project = Sandbox::checkpointed();
    let roots = json!({ "workspace_roots": [project.beside("other").dir(), project.dir()] });
    assert_holds(&project.session("cursor", "s").send("sessionStart", roots), &[NEXT]);

    let named = project.with_env("CURSOR_PROJECT_DIR", project.dir());
    let none = json!({ "workspace_roots": [] });
    assert_holds(&named.session("cursor", "s").send("sessionStart", none), &[NEXT]);
}
