//! The lines of a Codex rollout.

mod calls;
mod deeds;
mod script;
mod user;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::event::{Event, ParsedLine};
use super::json::Json;
use super::marks::Marks;
use super::reader::{FileFormat, Header, Reader, stem};
use super::session::session_id;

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
    activity: deeds::ACTIVITY,
    rollback_mark: Some(ROLLBACK),
    correct: None,
});

const ROLLBACK: &str = "thread_rolled_back";
const GOAL: &str = "thread_goal_updated";
const ANSWER: &str = "verified_answer";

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

fn read_header(line: Json<'_>, file: &Path, header: &mut Header) -> bool {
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
        header.start.branch = payload.get("git").get("branch").owned();
        header.start.commit = payload.get("git").get("commit_hash").owned();
        let stem = stem(file).unwrap_or_default();
        // A reverted thread keeps its id in a further file, whose turns need refs of their own.
        header.id = payload
            .get("id")
            .string()
            .map(|id| stem.find(&format!("{id}_")).map_or(&*id, |start| &stem[start..]).to_owned());
    }
    header.start.folder = payload.get("cwd").owned().map(PathBuf::from);
    header.start.folder.is_some()
}

fn is_marked(line: &[u8]) -> bool {
    static MARKS: LazyLock<Marks> = LazyLock::new(|| {
        let of_prompt = [r#""user"#, r#""UserMessage""#];
        let others = [ROLLBACK, GOAL, ANSWER, calls::QUESTION_TOOL, calls::GOAL_TOOL];
        Marks::new(&[&of_prompt[..], &others, &[calls::ANSWERS]].concat())
    });
    MARKS.are_in(line)
}

fn read_line(line: Json<'_>) -> ParsedLine {
    let payload = line.get("payload");
    let mut parsed = ParsedLine { time: line.get("timestamp").time(), ..ParsedLine::default() };
    match (&*line.kind(), &*payload.kind()) {
        ("response_item", "message") => match &*payload.get("role").text() {
            "user" => parsed.events.extend(user::prompt(payload.get("content"))),
            "assistant" => parsed.events.push(reply(payload.get("content"))),
            _ => {}
        },
        ("response_item", kind) => parsed.events = calls::read(kind, payload),
        ("retained_context", ANSWER) => parsed.events = user::answers(payload),
        ("event_msg", "turn_aborted") => parsed.events.push(Event::Interrupted),
        ("event_msg", ROLLBACK) => {
            parsed.events.extend(payload.get("num_turns").number().map(Event::RolledBack));
        }
        ("event_msg", GOAL) => parsed.events.extend(user::goal(payload)),
        ("event_msg", "user_message") => parsed.echoes.extend(user::prompt(payload.get("message"))),
        ("event_msg", "agent_message") => parsed.echoes.push(reply(payload.get("message"))),
        ("event_msg", "item_completed") => completed(payload.get("item"), &mut parsed),
        _ => {}
    }
    parsed
}

fn completed(item: Json<'_>, parsed: &mut ParsedLine) {
    match &*item.kind() {
        "UserMessage" => parsed.echoes.extend(user::prompt(item.get("content"))),
        "AgentMessage" => parsed.echoes.push(reply(item.get("content"))),
        "CommandExecution" => calls::execution(item, parsed),
        _ => {}
    }
}

fn reply(content: Json<'_>) -> Event {
    let mut text = content.joined("\n\n");
    if text.trim_end().ends_with("</oai-mem-citation>") {
        text.truncate(text.rfind("<oai-mem-citation>").unwrap_or(text.len()));
    }
    Event::Reply(text)
}
