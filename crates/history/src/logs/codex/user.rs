//! What Codex logs in the user's name, and which of it the user wrote.

use std::borrow::Cow;

use crate::logs::event::{self, Event};
use crate::logs::json::Json;

/// How the text starts that Codex itself sends in the user's role.
const BOILERPLATE: &[&str] = &[
    "# AGENTS.md instructions",
    "<environment_context",
    "<user_instructions",
    "<skill>",
    "<turn_aborted",
    "<subagent_notification",
    "<agent_message_board_notification",
    "<codex_internal_context",
    "<goal_context",
    "<recommended_plugins",
    "<hook_prompt",
    "<external_",
    "<user_action",
    "<image",
    "</image>",
    "Warning: apply_patch was requested via ",
    "Warning: The maximum number of unified exec processes you can keep open is",
    "Warning: Your account was flagged for potentially high-risk cyber activity",
];
/// How the summary of a compaction starts, which some releases log in the user's role.
const SUMMARY: &str = "Another language model started to solve this problem";
const EDITOR_REQUEST: &str = "## My request for Codex:";
const APP_REQUEST: &str = "## My request:";
const APP_CONTEXT: &[&str] = &["# Files mentioned by the user:", "<in-app-browser-context"];

pub(super) fn prompt(content: Json<'_>) -> Option<Event> {
    let texts = content.texts();
    let typed = texts.iter().filter(|text| !event::starts_with_any(text, BOILERPLATE));
    let typed: Vec<Cow<'_, str>> = typed
        .map(|text| match request(text) {
            Some(request) => request.into(),
            None if event::starts_with_any(text, &["<user_shell_command>"]) => {
                shell_escape(text).unwrap_or_else(|| text.to_string()).into()
            }
            None => text.as_ref().into(),
        })
        .collect();
    let has_picture = content.items().any(|item| item.kind() == "input_image");
    let text = event::message(&typed, has_picture)?;
    Some(if text.starts_with(SUMMARY) { Event::Notice(text) } else { Event::Prompt(text) })
}

/// The user's words, if an editor or the desktop app has put its context above them.
fn request(text: &str) -> Option<&str> {
    // The shorter heading is one that people type too.
    let has_context = event::starts_with_any(text, APP_CONTEXT);
    let short = || if has_context { text.split_once(APP_REQUEST) } else { None };
    event::split_once(text, EDITOR_REQUEST).or_else(short).map(|(_, request)| request)
}

fn shell_escape(text: &str) -> Option<String> {
    let result = event::element(text, "result")?;
    Some(format!("! {}\n{result}", event::element(text, "command")?))
}

/// Codex logs these only for what came through its own dialog.
pub(super) fn answers(payload: Json<'_>) -> Vec<Event> {
    let answer = |item: Json<'_>| Event::Answer {
        call: payload.get("call_id").text().into_owned(),
        is_verified: true,
        question: item.get("question").text().into_owned(),
        text: item.get("answer").text().into_owned(),
    };
    payload.get("questions").items().map(answer).collect()
}

/// An update that a turn caused is the agent's doing, or an account of its tokens.
pub(super) fn goal(payload: Json<'_>) -> Option<Event> {
    let goal = payload.get("goal");
    let text = goal.get("objective").string()?.trim().to_owned();
    let [created, updated] = ["createdAt", "updatedAt"].map(|key| goal.get(key).number::<u64>());
    let is_new = created == updated;
    match (payload.get("turnId").is_null(), is_new) {
        (true, _) => Some(Event::Goal { text, is_new }),
        (false, true) => Some(Event::Scheduled(text)),
        (false, false) => None,
    }
}
