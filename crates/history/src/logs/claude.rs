//! The lines of a Claude Code transcript.

use std::borrow::Cow;

use super::event::{self, Event, ParsedLine};
use super::json::{Json, Object};
use super::reader::{FileFormat, Header, Reader};
use crate::record::Exit;

pub(super) const READER: Reader = Reader::Files(&FileFormat {
    root_variable: "CLAUDE_CONFIG_DIR",
    default_root: ".claude",
    folders: &["projects"],
    // Below a project's own files lie only subagents and tool results.
    max_depth: 2,
    arrange: |_| {},
    id_in_name: |stem| stem,
    has_continuations: false,
    read_header,
    read_line,
    prompt_marks: &["\"user\"", "\"queued_command\""],
});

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

fn read_header(line: &Object<'_>, stem: &str, header: &mut Header) -> bool {
    if line.get("isSidechain").is_true() {
        return false;
    }
    if header.id.is_none() {
        // The lines that a fork copied may still name the parent, which the file's name never does.
        let id = if is_uuid(stem) { Some(stem.into()) } else { line.get("sessionId").string() };
        header.id = id.map(Cow::into_owned);
    }
    if header.cwd.is_none() {
        header.cwd = line.get("cwd").string().map(|cwd| cwd.into_owned().into());
    }
    header.id.is_some() && header.cwd.is_some()
}

fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

fn read_line(line: &Object<'_>) -> ParsedLine {
    let unspoken = ["isSidechain", "isMeta", "isCompactSummary", "isApiErrorMessage"];
    if unspoken.iter().any(|flag| line.get(flag).is_true()) {
        return ParsedLine::default();
    }
    let events = match &*line.kind() {
        "user" => user(line.get("message").object().get("content")),
        "assistant" => assistant(&line.get("message").object()),
        "attachment" => queued_prompt(&line.get("attachment").object()),
        _ => Vec::new(),
    };
    let parent = line.get("forkedFrom").object().get("sessionId").string();
    let time = line.get("timestamp").time();
    ParsedLine { events, time, is_echo: false, copied_from: parent.map(Cow::into_owned) }
}

fn queued_prompt(attachment: &Object<'_>) -> Vec<Event> {
    let is_typed = attachment.kind() == "queued_command"
        && attachment.get("commandMode").text() == "prompt"
        && !attachment.get("isMeta").is_true();
    if is_typed { user(attachment.get("prompt")) } else { Vec::new() }
}

fn user(content: Json<'_>) -> Vec<Event> {
    let (mut events, mut has_picture) = (Vec::new(), false);
    let mut texts = Vec::from_iter(content.string());
    for block in content.items().map(Json::object) {
        match &*block.kind() {
            "tool_result" => events.push(tool_result(&block)),
            "text" => texts.push(block.get("text").text()),
            "image" => has_picture = true,
            _ => {}
        }
    }
    let is_tool_output = !events.is_empty();
    let mut typed = Vec::new();
    for text in &texts {
        if event::starts_with_any(text, &[INTERRUPTION]) {
            events.push(Event::Interrupted);
        } else if event::starts_with_any(text, SHELL_OUTPUT) {
            let streams = ["bash-stdout", "bash-stderr"].map(|name| event::element(text, name));
            let text = streams.into_iter().flatten().collect::<Vec<_>>().join("\n");
            events.push(Event::Output { id: String::new(), text, exit: Exit::Unknown });
        } else {
            typed.extend(typed_words(&without_reminders(text)).map(Cow::Owned));
        }
    }
    if !is_tool_output {
        events.extend(event::prompt(&typed, has_picture));
    }
    events
}

/// A block of user text as it was typed, unless nobody typed it.
fn typed_words(text: &str) -> Option<String> {
    if event::starts_with_any(text, BOILERPLATE) {
        None
    } else if event::starts_with_any(
        text,
        &["<command-name>", "<command-message>", "<command-args>"],
    ) {
        let words = ["command-name", "command-args"].map(|name| event::element(text, name));
        Some(words.into_iter().flatten().collect::<Vec<_>>().join(" "))
    } else if event::starts_with_any(text, &["<bash-input>"]) {
        event::element(text, "bash-input").map(|command| format!("! {command}"))
    } else {
        Some(text.to_owned())
    }
}

fn tool_result(block: &Object<'_>) -> Event {
    let id = block.get("tool_use_id").text().into_owned();
    let text = without_reminders(&block.get("content").texts().join("\n"));
    if !block.get("is_error").is_true() {
        return Event::Succeeded { id, text };
    }
    let exit = text.lines().next().and_then(|line| event::exit_after(line, "Exit code "));
    Event::Output { id, exit: exit.unwrap_or(Exit::Failed), text }
}

fn without_reminders(mut text: &str) -> String {
    let mut kept = String::new();
    while let Some((before, rest)) = text.split_once("<system-reminder>")
        && let Some((_, after)) = rest.split_once("</system-reminder>")
    {
        kept.extend([before, "\n"]);
        text = after;
    }
    kept + text
}

fn assistant(message: &Object<'_>) -> Vec<Event> {
    if message.get("model").text() == "<synthetic>" {
        return Vec::new();
    }
    let content = message.get("content");
    let blocks = content.items().map(Json::object).filter_map(|block| match &*block.kind() {
        "text" => Some(Event::Reply(block.get("text").text().into_owned())),
        "tool_use" => Some(tool_use(&block)),
        _ => None,
    });
    content.string().map(|text| Event::Reply(text.into_owned())).into_iter().chain(blocks).collect()
}

fn tool_use(block: &Object<'_>) -> Event {
    let id = block.get("id").text().into_owned();
    let (tool, input) = (block.get("name").text().into_owned(), block.get("input"));
    if tool == "Bash"
        && let Some(command) = input.object().get("command").string()
    {
        return Event::Command { id, command: command.into_owned() };
    }
    Event::Call { id, tool, input: input.outline() }
}
