//! What Gemini CLI logs in the user's role, and which of it the user wrote.

use super::{parts, texts};
use crate::logs::event::{self, Event};
use crate::logs::json::Json;
use crate::record::Exit;

pub(super) const SESSION_CONTEXT: &str = "<session_context>";
/// How the text starts that Gemini CLI itself sends in the user's role.
const BOILERPLATE: &[&str] = &[
    SESSION_CONTEXT,
    "<state_snapshot>",
    "<scratchpad>",
    "- **Workspace Directories:**",
    "Background execution update:",
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
    "System: Potential loop detected.",
    "System: Please continue.",
    "This is the Gemini CLI. We are setting up the context",
    "User has manually exited Plan Mode.",
];
const CONTINUATION: &str = "Please continue.";
/// What precedes the files that a prompt names with `@`.
const FILES: &str = "--- Content from referenced files ---";
const STEERING: &str = "User steering update:";
const SHELL_ESCAPE: &str = "I ran the following shell command:\n```sh\n";
const SHELL_RESULT: &str = "\n```\n\nThis produced the following result:\n```\n";

pub(super) fn message(line: Json<'_>) -> Vec<Event> {
    let content = line.get("content");
    let (hints, sent): (Vec<_>, Vec<_>) =
        texts(content).into_iter().partition(|text| text.starts_with(STEERING));
    let hints = hints.iter().filter_map(|hint| event::element(hint, "user_input"));
    let mut events: Vec<_> = hints.map(|hint| Event::Message(hint.to_owned())).collect();

    // The results of tools are in the model's message too.
    let has = |key| parts(content).any(|part| !part.get(key).is_null());
    if !events.is_empty() || has("functionResponse") {
        return events;
    }
    if let Some(sent) = typed(sent, has("inlineData")) {
        match sent.strip_prefix(SHELL_ESCAPE).and_then(|rest| rest.split_once(SHELL_RESULT)) {
            Some((command, output)) => events.extend(shell_escape(command, output)),
            None if line.get("displayContent").is_null() => events.push(Event::Prompt(sent)),
            None => events.extend(as_displayed(line).map(Event::Prompt)),
        }
    }
    events
}

/// Whether the host sent other words than the user typed, though there was nothing to expand.
pub(super) fn is_reworded(line: Json<'_>) -> bool {
    as_displayed(line).is_some_and(|shown| {
        let has_reference = shown.starts_with('/') || shown.contains('@');
        !has_reference && Some(shown) != typed(texts(line.get("content")), false)
    })
}

/// The prompt before its commands and references were expanded.
fn as_displayed(line: Json<'_>) -> Option<String> {
    typed(texts(line.get("displayContent")), false)
}

fn typed(texts: Vec<String>, has_picture: bool) -> Option<String> {
    let texts = texts.into_iter().take_while(|text| !event::starts_with_any(text, &[FILES]));
    let texts = texts.map(|text| event::without(text, "<hook_context>", "</hook_context>"));
    let texts: Vec<_> = texts.filter(|text| !event::starts_with_any(text, BOILERPLATE)).collect();
    event::message(&texts, has_picture).filter(|text| text != CONTINUATION)
}

fn shell_escape(command: &str, output: &str) -> [Event; 2] {
    let text = output.trim_end_matches('`').to_owned();
    let output = Event::Output { id: String::new(), text, exit: Exit::Unknown };
    [Event::Prompt(format!("! {command}")), output]
}
