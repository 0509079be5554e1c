//! What Claude Code logs in the user's role, and which of it the user wrote.

use crate::logs::event::{self, Event};
use crate::logs::json::Json;
use crate::logs::queue::QueueEvent;
use crate::record::Exit;

const INTERRUPTION: &str = "[Request interrupted by user";
/// How the text starts that Claude Code itself sends in the user's role.
const BOILERPLATE: &[&str] = &[
    "<system-reminder",
    "<local-command-caveat",
    "<local-command-stdout",
    "<local-command-stderr",
    "<ide_opened_file",
    "<ide_selection",
    "<task-notification",
    "<teammate-message",
    INTERRUPTION,
];
const SHELL_OUTPUT: &[&str] = &["<bash-stdout>", "<bash-stderr>"];
/// How the text starts that opens a turn, though a hook, another agent or the host wrote it.
const NOTICES: &[&str] = &[
    "<agent-message",
    "<channel ",
    "<cross-session-message",
    "<user-prompt-submit-hook",
    "Stop hook feedback:",
    "This session is being continued from a previous conversation",
];
/// How the text starts that the host adds to a tool's result.
const ADDITIONS: &[&str] =
    &["Base directory for this skill:", "PostToolUse", "PreToolUse", "Tool loaded.", "[Image"];
const IN_BACKGROUND: &str = "Command running in background";
const REJECTION: &str = "The user doesn't want to proceed with this tool use.";
/// What precedes the reason that the user gave for a rejection.
pub(super) const FEEDBACK: &str = "the user said:\n";

pub(super) fn message(line: Json<'_>) -> Vec<Event> {
    let content = line.get("message").get("content");
    if line.get("isMeta").is_true() {
        return injected(content);
    }
    let mut events = spoken(content, is_human(line));
    let call = || content.items().find_map(|block| block.get("tool_use_id").owned());
    let result = line.get("toolUseResult");
    for (question, answer) in result.get("answers").fields() {
        let question = question.text().into_owned();
        let notes = result.get("annotations").get(&question).get("notes");
        let said = [answer].into_iter().chain(answer.items()).chain([notes]);
        let text = said.filter_map(Json::string).collect::<Vec<_>>().join(", ");
        let call = call().unwrap_or_default();
        events.push(Event::Answer { call, is_verified: false, question, text });
    }
    events
}

pub(super) fn attachment(line: Json<'_>) -> Vec<Event> {
    let attachment = line.get("attachment");
    if attachment.kind() != "queued_command" {
        return Vec::new();
    }
    let is_meta = line.get("isMeta").is_true() || attachment.get("isMeta").is_true();
    if is_meta || attachment.get("commandMode").text() != "prompt" {
        return injected(attachment.get("prompt"));
    }
    spoken(attachment.get("prompt"), is_human(attachment))
}

pub(super) fn queue_operation(line: Json<'_>) -> Option<Event> {
    let text = typed_text(line.get("content"));
    Some(Event::Queue(match &*line.get("operation").text() {
        "enqueue" => {
            let is_typed = is_human(line) && text.as_deref().is_some_and(is_own_words);
            QueueEvent::Added { text: text.unwrap_or_default(), is_typed }
        }
        "dequeue" => QueueEvent::Sent(named(line, text)),
        "remove" => QueueEvent::Handed(named(line, text)),
        "popAll" => QueueEvent::Cleared,
        _ => return None,
    }))
}

/// The text by which an operation names its prompt. That of a notification is empty.
fn named(line: Json<'_>, text: Option<String>) -> Option<String> {
    if line.get("content").is_null() { None } else { Some(text.unwrap_or_default()) }
}

/// Whether nothing on the line says that somebody else is its author.
fn is_human(line: Json<'_>) -> bool {
    let origin = line.get("origin").get("kind").string();
    origin.is_none_or(|kind| kind == "human" || kind == "user")
        && line.get("turnOrigin").text() != "scheduled"
        && !line.get("isMeta").is_true()
}

/// Stricter than the test of a prompt, since the host wraps most of what it injects in some tag.
fn is_own_words(text: &str) -> bool {
    let is_element = text.starts_with('<') && text.ends_with('>');
    !is_element
        && !event::starts_with_any(text, NOTICES)
        && !event::starts_with_any(text, ADDITIONS)
}

fn injected(content: Json<'_>) -> Vec<Event> {
    Vec::from_iter(typed_text(content).map(|text| Event::Queue(QueueEvent::Injected(text))))
}

fn typed_text(content: Json<'_>) -> Option<String> {
    let typed = content.texts().into_iter().filter_map(|text| typed_words(text.into_owned()));
    event::message(&typed.collect::<Vec<_>>(), false)
}

fn spoken(content: Json<'_>, is_human: bool) -> Vec<Event> {
    let (mut events, mut has_picture) = (Vec::new(), false);
    let mut texts = Vec::from_iter(content.string());
    for block in content.items() {
        match &*block.kind() {
            "tool_result" => tool_result(block, &mut events),
            "text" => texts.push(block.get("text").text()),
            "image" => has_picture = true,
            _ => {}
        }
    }
    let is_tool_output = !events.is_empty();
    let mut typed = Vec::new();
    for text in texts {
        if event::starts_with_any(&text, &[INTERRUPTION]) {
            events.push(Event::Interrupted);
        } else if event::starts_with_any(&text, SHELL_OUTPUT) {
            let streams = ["bash-stdout", "bash-stderr"].map(|name| event::element(&text, name));
            let text = streams.into_iter().flatten().collect::<Vec<_>>().join("\n");
            events.push(Event::Output { id: String::new(), text, exit: Exit::Unknown });
        } else {
            typed.extend(typed_words(text.into_owned()));
        }
    }
    if is_tool_output {
        let own = typed.iter().map(|text| text.trim()).filter(|it| is_human && is_own_words(it));
        events.extend(own.map(|text| Event::Message(text.to_owned())));
    } else if let Some(text) = event::message(&typed, has_picture) {
        let is_notice = !is_human || event::starts_with_any(&text, NOTICES);
        events.push(if is_notice { Event::Notice(text) } else { Event::Prompt(text) });
    }
    events
}

/// A block of user text as it was typed, unless nobody typed it.
fn typed_words(text: String) -> Option<String> {
    let text = without_reminders(text);
    if event::starts_with_any(&text, BOILERPLATE) {
        None
    } else if event::starts_with_any(
        &text,
        &["<command-name>", "<command-message>", "<command-args>"],
    ) {
        let words = ["command-name", "command-args"].map(|name| event::element(&text, name));
        Some(words.into_iter().flatten().collect::<Vec<_>>().join(" "))
    } else if event::starts_with_any(&text, &["<bash-input>"]) {
        event::element(&text, "bash-input").map(|command| format!("! {command}"))
    } else {
        Some(text)
    }
}

fn tool_result(block: Json<'_>, events: &mut Vec<Event>) {
    let id = block.get("tool_use_id").text().into_owned();
    let text = without_reminders(block.get("content").joined("\n"));
    if text.starts_with(IN_BACKGROUND) {
        return events.push(Event::Output { id, text, exit: Exit::Unknown });
    }
    if !block.get("is_error").is_true() {
        return events.push(Event::Succeeded { id, text });
    }
    let exit = text.lines().next().and_then(|line| event::exit_after(line, "Exit code "));
    let feedback = text.strip_prefix(REJECTION).and_then(|rest| rest.split_once(FEEDBACK));
    let feedback = feedback.map(|(_, said)| Event::Message(said.trim().to_owned()));
    events.push(Event::Output { id, exit: exit.unwrap_or(Exit::Failed), text });
    events.extend(feedback);
}

fn without_reminders(text: String) -> String {
    event::without(text, "<system-reminder>", "</system-reminder>")
}
