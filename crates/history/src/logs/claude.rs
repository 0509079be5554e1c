//! The lines of a Claude Code transcript.

mod deeds;
mod user;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::event::{Event, ParsedLine};
use super::json::Json;
use super::marks::Marks;
use super::reader::{FileFormat, Header, Reader, stem};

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
    activity: deeds::ACTIVITY,
    rollback_mark: None,
    correct: None,
});

const QUESTION_TOOL: &str = "AskUserQuestion";
/// Tools whose `prompt` comes back later in the user's role.
const SCHEDULERS: [&str; 2] = ["CronCreate", "ScheduleWakeup"];

fn read_header(line: Json<'_>, file: &Path, Header { id, start, .. }: &mut Header) -> bool {
    if line.get("isSidechain").is_true() {
        return false;
    }
    if id.is_none() {
        // The lines that a fork copied may still name the parent, which the file's name never does.
        let named = stem(file).filter(|stem| is_uuid(stem)).map(str::to_owned);
        *id = named.or_else(|| line.get("sessionId").owned());
    }
    if start.folder.is_none() {
        start.folder = line.get("cwd").owned().map(PathBuf::from);
        start.branch = line.get("gitBranch").owned();
    }
    id.is_some() && start.folder.is_some()
}

fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

/// A tool's result has the user's role too, and is most of a log.
fn is_marked(line: &[u8]) -> bool {
    static MARKS: LazyLock<Marks> = LazyLock::new(|| {
        let of_result = [r#""user""#, r#""message""#, r#""tool_use_id""#, r#""text""#];
        let others = [r#""queue"#, r#""answers""#, QUESTION_TOOL, user::FEEDBACK.trim_end()];
        Marks::new(&[&of_result[..], &others, &SCHEDULERS].concat())
    });
    let (mut is_user, mut is_result, mut has_text) = (false, false, false);
    for mark in MARKS.in_line(line) {
        match mark {
            br#""user""# => is_user = true,
            // A prompt may have been appended to a result that was cut.
            br#""message""# => is_result = false,
            br#""tool_use_id""# => is_result = true,
            br#""text""# => has_text = true,
            _ => return true,
        }
    }
    is_user && (has_text || !is_result)
}

fn read_line(line: Json<'_>) -> ParsedLine {
    let unspoken = ["isSidechain", "isCompactSummary", "isApiErrorMessage"];
    if unspoken.iter().any(|flag| line.get(flag).is_true()) {
        return ParsedLine::default();
    }
    let events = match &*line.kind() {
        "user" => user::message(line),
        "attachment" => user::attachment(line),
        "queue-operation" => Vec::from_iter(user::queue_operation(line)),
        "assistant" if !line.get("isMeta").is_true() => assistant(line.get("message")),
        _ => Vec::new(),
    };
    let copied_from = line.get("forkedFrom").get("sessionId").owned();
    let mut parsed = ParsedLine {
        events,
        time: line.get("timestamp").time(),
        copied_from,
        ..ParsedLine::default()
    };
    if let [Event::Prompt(_)] = parsed.events[..] {
        parsed.follows = line.get("parentUuid").owned().filter(|id| *id != line.get("uuid").text());
    }
    parsed
}

fn assistant(message: Json<'_>) -> Vec<Event> {
    if message.get("model").text() == "<synthetic>" {
        return Vec::new();
    }
    let content = message.get("content");
    let mut events = Vec::from_iter(content.owned().map(Event::Reply));
    for block in content.items() {
        match &*block.kind() {
            "text" => events.push(Event::Reply(block.get("text").text().into_owned())),
            "tool_use" => tool_use(block, &mut events),
            _ => {}
        }
    }
    events
}

fn tool_use(block: Json<'_>, events: &mut Vec<Event>) {
    let id = block.get("id").text().into_owned();
    let (tool, input) = (block.get("name").text().into_owned(), block.get("input"));
    if SCHEDULERS.contains(&tool.as_str()) {
        events.push(Event::Scheduled(input.get("prompt").text().trim().to_owned()));
    }
    events.push(match (tool.as_str(), input.get("command").owned()) {
        ("Bash", Some(command)) => Event::Command { id, command },
        (QUESTION_TOOL, _) => {
            Event::Question { id, tool, input: input.outline(), questions: Vec::new() }
        }
        _ => Event::Call { id, tool, input: input.outline() },
    });
}
