//! The lines of a Claude Code transcript.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::event::{self, Event, ParsedLine};
use super::json::Json;
use super::marks::Marks;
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
    is_marked,
    rollback_mark: None,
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

fn read_header(line: Json<'_>, stem: &str, header: &mut Header) -> bool {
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

/// A tool's result has the user's role too, and is most of a log.
fn is_marked(line: &[u8]) -> bool {
    static MARKS: LazyLock<Marks> = LazyLock::new(|| {
        Marks::new(&[r#""user""#, r#""message""#, r#""tool_use_id""#, r#""queued_command""#])
    });
    let (mut is_user, mut is_result) = (false, false);
    for mark in MARKS.in_line(line) {
        match mark {
            br#""user""# => is_user = true,
            // A prompt may have been appended to a result that was cut.
            br#""message""# => is_result = false,
            br#""tool_use_id""# => is_result = true,
            _ => return true,
        }
    }
    is_user && !is_result
}

fn read_line(line: Json<'_>) -> ParsedLine {
    let unspoken = ["isSidechain", "isMeta", "isCompactSummary", "isApiErrorMessage"];
    if unspoken.iter().any(|flag| line.get(flag).is_true()) {
        return ParsedLine::default();
    }
    let events = match &*line.kind() {
        "user" => user(line.get("message").get("content")),
        "assistant" => assistant(line.get("message")),
        "attachment" => queued_prompt(line.get("attachment")),
        _ => Vec::new(),
    };
    let parent = line.get("forkedFrom").get("sessionId").string();
    let time = line.get("timestamp").time();
    ParsedLine { events, time, is_echo: false, copied_from: parent.map(Cow::into_owned) }
}

fn queued_prompt(attachment: Json<'_>) -> Vec<Event> {
    let is_typed = attachment.kind() == "queued_command"
        && attachment.get("commandMode").text() == "prompt"
        && !attachment.get("isMeta").is_true();
    if is_typed { user(attachment.get("prompt")) } else { Vec::new() }
}

fn user(content: Json<'_>) -> Vec<Event> {
    let (mut events, mut has_picture) = (Vec::new(), false);
    let mut texts = Vec::from_iter(content.string());
    for block in content.items() {
        match &*block.kind() {
            "tool_result" => events.push(tool_result(block)),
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
            typed.extend(typed_words(&without_reminders(text.into_owned())).map(Cow::Owned));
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

fn tool_result(block: Json<'_>) -> Event {
    let id = block.get("tool_use_id").text().into_owned();
    let text = without_reminders(block.get("content").joined("\n"));
    if !block.get("is_error").is_true() {
        return Event::Succeeded { id, text };
    }
    let exit = text.lines().next().and_then(|line| event::exit_after(line, "Exit code "));
    Event::Output { id, exit: exit.unwrap_or(Exit::Failed), text }
}

fn without_reminders(text: String) -> String {
    let (mut kept, mut rest) = (String::new(), text.as_str());
    while let Some((before, reminder)) = event::split_once(rest, "<system-reminder>")
        && let Some((_, after)) = event::split_once(reminder, "</system-reminder>")
    {
        kept.extend([before, "\n"]);
        rest = after;
    }
    if kept.is_empty() { text } else { kept + rest }
}

fn assistant(message: Json<'_>) -> Vec<Event> {
    if message.get("model").text() == "<synthetic>" {
        return Vec::new();
    }
    let content = message.get("content");
    let blocks = content.items().filter_map(|block| match &*block.kind() {
        "text" => Some(Event::Reply(block.get("text").text().into_owned())),
        "tool_use" => Some(tool_use(block)),
        _ => None,
    });
    content.string().map(|text| Event::Reply(text.into_owned())).into_iter().chain(blocks).collect()
}

fn tool_use(block: Json<'_>) -> Event {
    let id = block.get("id").text().into_owned();
    let (tool, input) = (block.get("name").text().into_owned(), block.get("input"));
    if tool == "Bash"
        && let Some(command) = input.get("command").string()
    {
        return Event::Command { id, command: command.into_owned() };
    }
    Event::Call { id, tool, input: input.outline() }
}
