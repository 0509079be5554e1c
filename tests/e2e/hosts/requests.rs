//! Gemini CLI, where a brief is kept in each request to the model.

use serde_json::{Value, json};

use super::relays::summary;
use super::{Session, assert_holds};
use crate::sandbox::{NEXT, Sandbox};

pub(super) const PREAMBLE: &str = "<session_context>A folder</session_context>";
const SUMMARY: &str = "<state_snapshot>So far</state_snapshot>";

impl Session<'_> {
    /// The messages that reach the model, when the host is about to send `texts`.
    #[track_caller]
    pub(super) fn request(&self, texts: &[&str]) -> Vec<String> {
        let messages: Value =
            texts.iter().map(|it| json!({"role": "user", "content": it})).collect();
        let event = self.event("BeforeModel", json!({"llm_request": {"messages": messages}}));
        let reply = self.project.feed("hook gemini", event).exits(0);
        assert!(reply.stdout.is_ascii(), "{reply}");
        let changed = reply.json().pointer("/hookSpecificOutput/llm_request/messages");
        let sent = changed.unwrap_or(&messages).as_array().unwrap();
        sent.iter().map(|message| message["content"].as_str().unwrap().to_owned()).collect()
    }
}

#[test]
fn the_first_request_after_a_compaction_has_the_brief_and_later_ones_keep_it() {
    let project = Sandbox::checkpointed();
    let session = project.session("gemini", "s");
    assert_eq!(session.request(&[PREAMBLE, "Work"]), [PREAMBLE, "Work"]);
    session.logs(&summary("So far"));

    let compacted = [PREAMBLE, SUMMARY, "Café 😀"];
    let first = session.request(&compacted);
    assert_eq!(first[..3], compacted);
    assert_holds(&first[3], &["was compacted", NEXT]);

    assert_eq!(session.after_running("ls"), "");
    let with_brief = format!("{SUMMARY}\n\n{}", first[3]);
    assert_eq!(session.request(&compacted), [PREAMBLE, &with_brief, "Café 😀"]);
    assert_eq!(project.json("log").at("/compactions").as_array().unwrap().len(), 1);
}

#[test]
fn a_compaction_is_seen_with_no_log_and_ends_the_brief_of_a_finished_task() {
    let project = Sandbox::new();
    project.ok("checkpoint csv --objective Export --next 'Write the header'");
    let session = project.session("gemini", "s");
    assert_holds(&session.request(&[PREAMBLE, SUMMARY]).concat(), &["Write the header"]);

    project.ok("checkpoint csv --done");

    let again = [PREAMBLE, "<state_snapshot>All done</state_snapshot>"];
    assert_eq!(session.request(&again), again);
    assert_eq!(session.request(&again), again);
}

#[test]
fn a_brief_that_the_host_escaped_is_put_right() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --next 'Return Vec<u8>'");
    let session = project.session("gemini", "s");
    let brief = session.start("startup");

    let escaped = brief.replace('<', "&lt;").replace('>', "&gt;");

    assert_eq!(session.request(&[PREAMBLE, &escaped]), [PREAMBLE, &brief]);
    assert_eq!(session.request(&[PREAMBLE, &brief]), [PREAMBLE, &brief]);
}

#[test]
fn a_resumed_session_is_briefed_at_its_first_prompt_unless_that_has_the_brief() {
    let project = Sandbox::checkpointed();
    let session = project.session("gemini", "s");
    let prompt = |text: &str| session.send("BeforeAgent", json!({"prompt": text}));

    session.start("resume");
    assert_holds(&prompt("Go on"), &["was resumed", NEXT]);
    assert_eq!(prompt("And on"), "");

    let brief = session.start("resume");
    assert_eq!(prompt(&format!("<hook_context>{brief}</hook_context> Go on")), "");
    assert_eq!(prompt("And on"), "");
}
