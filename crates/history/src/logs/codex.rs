//! The lines of a Codex rollout.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::LazyLock;

use super::document::Document;
use super::event::{self, Event, ParsedLine};
use super::json::Json;
use super::marks::Marks;
use super::reader::{FileFormat, Header, Reader, stem};
use super::session::session_id;
use crate::record::Exit;

pub(super) const READER: Reader = Reader::Files(&FileFormat {
    root_variable: "CODEX_HOME",
    default_root: ".codex",
    folders: &["sessions", "archived_sessions"],
    max_depth: usize::MAX,
    arrange: newest_first,
    id_in_name,
    // A thread that is reverted goes on in a new file.
    has_continuations: true,
    read_header,
    read_line,
    is_marked,
    rollback_mark: Some(ROLLBACK),
});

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
const ROLLBACK: &str = "thread_rolled_back";
const EDITOR_REQUEST: &str = "## My request for Codex:";
const APP_REQUEST: &str = "## My request:";
const APP_CONTEXT: &[&str] = &["# Files mentioned by the user:", "<in-app-browser-context"];
const SHELLS: &[&str] = &["exec_command", "shell_command", "shell"];

/// One rollout may be there both plain and compressed; the plain one is the one that grows.
fn newest_first(paths: &mut Vec<PathBuf>) {
    let named = paths.drain(..).map(|path| (stem(&path).unwrap_or_default().to_owned(), path));
    let mut named: Vec<_> = named.collect();
    named.sort_by(|(a, a_path), (b, b_path)| {
        b.cmp(a).then_with(|| a_path.extension().cmp(&b_path.extension()))
    });
    named.dedup_by(|(later, _), (kept, _)| later == kept && id_in_name(later) != later);
    paths.extend(named.into_iter().map(|(_, path)| path));
}

/// The id in `rollout-<start time>-<id>`.
fn id_in_name(stem: &str) -> &str {
    let id =
        stem.strip_prefix("rollout-").and_then(|rest| rest.get("YYYY-MM-DDThh-mm-ss-".len()..));
    id.filter(|id| !id.is_empty()).unwrap_or(stem)
}

fn read_header(line: Json<'_>, stem: &str, header: &mut Header) -> bool {
    let kind = line.kind();
    if kind != "session_meta" && kind != "turn_context" {
        return false;
    }
    let payload = line.get("payload");
    if kind == "session_meta" && header.id.is_none() {
        let source = payload.get("source");
        header.is_side_chain = ["subagent", "internal"].iter().any(|it| !source.get(it).is_null());
        // A fork with a `history_base` points at its parent's lines, and holds no copies.
        let parent = payload.get("forked_from_id").string().map(|id| session_id(&id));
        header.copies_from = parent.filter(|_| payload.get("history_base").is_null());
        // A reverted thread keeps its id in a further file, whose turns need refs of their own.
        header.id = payload
            .get("id")
            .string()
            .map(|id| stem.find(&format!("{id}_")).map_or(&*id, |start| &stem[start..]).to_owned());
    }
    header.cwd = payload.get("cwd").string().map(|cwd| cwd.into_owned().into());
    header.cwd.is_some()
}

fn is_marked(line: &[u8]) -> bool {
    static MARKS: LazyLock<Marks> =
        LazyLock::new(|| Marks::new(&[r#""user"#, r#""UserMessage""#, ROLLBACK]));
    MARKS.in_line(line).next().is_some()
}

fn read_line(line: Json<'_>) -> ParsedLine {
    let mut parsed = ParsedLine::default();
    match &*line.kind() {
        "response_item" => parsed.events.extend(response_item(line.get("payload"))),
        "event_msg" => {
            let payload = line.get("payload");
            match &*payload.kind() {
                "turn_aborted" => parsed.events.push(Event::Interrupted),
                ROLLBACK => {
                    parsed.events.extend(payload.get("num_turns").number().map(Event::RolledBack));
                }
                _ => (parsed.events, parsed.is_echo) = (echo(payload), true),
            }
        }
        _ => {}
    }
    parsed.time = line.get("timestamp").time();
    parsed
}

fn response_item(item: Json<'_>) -> Option<Event> {
    let id = item.get("call_id").text().into_owned();
    let tool = item.get("name").text().into_owned();
    match &*item.kind() {
        "message" => match &*item.get("role").text() {
            "user" => prompt(item.get("content")),
            "assistant" => Some(reply(item.get("content"))),
            _ => None,
        },
        "function_call" => Some(function_call(id, tool, item.get("arguments"))),
        "custom_tool_call" => Some(Event::Call { id, tool, input: item.get("input").outline() }),
        "local_shell_call" => {
            Some(Event::Command { id, command: command(item.get("action").get("command"))? })
        }
        "web_search_call" => {
            Some(Event::Call { id, tool: "web_search".into(), input: item.get("action").outline() })
        }
        "function_call_output" | "custom_tool_call_output" => Some(output(id, item.get("output"))),
        _ => None,
    }
}

fn echo(payload: Json<'_>) -> Vec<Event> {
    let item = payload.get("item");
    match (&*payload.kind(), &*item.kind()) {
        ("user_message", _) => prompt(payload.get("message")).into_iter().collect(),
        ("agent_message", _) => vec![reply(payload.get("message"))],
        ("item_completed", "UserMessage") => prompt(item.get("content")).into_iter().collect(),
        ("item_completed", "AgentMessage") => vec![reply(item.get("content"))],
        ("item_completed", "CommandExecution") => vec![
            Event::Command {
                id: String::new(),
                command: command(item.get("command")).unwrap_or_default(),
            },
            Event::Output {
                id: String::new(),
                text: item.get("aggregated_output").text().into_owned(),
                exit: item.get("exit_code").number().map_or(Exit::Unknown, Exit::Code),
            },
        ],
        _ => Vec::new(),
    }
}

fn prompt(content: Json<'_>) -> Option<Event> {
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
    event::prompt(&typed, content.items().any(|item| item.kind() == "input_image"))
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

fn reply(content: Json<'_>) -> Event {
    let mut text = content.joined("\n\n");
    if text.trim_end().ends_with("</oai-mem-citation>") {
        text.truncate(text.rfind("<oai-mem-citation>").unwrap_or(text.len()));
    }
    Event::Reply(text)
}

fn function_call(id: String, tool: String, arguments: Json<'_>) -> Event {
    let text = arguments.text();
    let embedded = Document::embedded(&text);
    let arguments = embedded.as_ref().map_or(arguments, Document::root);
    if SHELLS.contains(&tool.as_str())
        && let Some(command) =
            command(arguments.get("cmd")).or_else(|| command(arguments.get("command")))
    {
        return Event::Command { id, command };
    }
    Event::Call { id, tool, input: arguments.outline() }
}

/// A command line, given as a string or as its arguments.
fn command(value: Json<'_>) -> Option<String> {
    let words = value.string().into_iter().chain(value.items().filter_map(Json::string));
    Some(words.collect::<Vec<_>>().join(" ")).filter(|command| !command.is_empty())
}

fn output(id: String, output: Json<'_>) -> Event {
    let text = output.joined("\n");
    let embedded = Document::embedded(&text);
    let wrapper = embedded.as_ref().map(Document::root).unwrap_or_default();
    let code = wrapper.get("metadata").get("exit_code").number();
    if let (Some(text), Some(code)) = (wrapper.get("output").string(), code) {
        return Event::Output { id, text: text.into_owned(), exit: Exit::Code(code) };
    }
    // Below this line the words are the command's own, and prove nothing.
    let header = event::split_once(&text, "\nOutput:").map_or("", |(header, _)| header);
    let exit = header.lines().find_map(|line| {
        event::exit_after(line, "Process exited with code ")
            .or_else(|| event::exit_after(line, "Exit code: "))
    });
    Event::Output { id, exit: exit.unwrap_or(Exit::Unknown), text }
}
