//! The lines of a Gemini CLI chat.

mod deeds;
mod repeats;
mod user;

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::document::Document;
use super::event::{self, Event, ParsedLine};
use super::json::Json;
use super::marks::Marks;
use super::reader::{FileFormat, Header, Reader};
use crate::record::Exit;

pub(super) const READER: Reader = Reader::Files(&FileFormat {
    // The variable stands for the home folder, not for `.gemini`.
    root_variable: "GEMINI_CLI_HOME",
    default_root: "",
    folders: &[".gemini/tmp"],
    // Below a project's chats lie only those of subagents.
    max_depth: 3,
    arrange: chats_newest_first,
    id_in_name,
    has_continuations: false,
    read_header,
    read_line,
    is_marked,
    activity: deeds::ACTIVITY,
    rollback_mark: Some(REWIND),
    correct: Some(repeats::find),
});

const REWIND: &str = "$rewindTo";
const QUESTION_TOOL: &str = "ask_user";
const SHELL_TOOL: &str = "run_shell_command";
/// The lines that the shell tool may write below the exit code.
const TRAILERS: &[&str] =
    &["Signal: ", "Background PIDs: ", "Process Group PGID: ", "</untrusted_context>"];
/// How the shell tool starts the output of a command that has not exited by itself.
const UNFINISHED: &[&str] = &["Command moved to background", "Command was ", "Command is running"];

fn chats_newest_first(paths: &mut Vec<PathBuf>) {
    paths.retain(|path| path.parent().is_some_and(|folder| folder.ends_with("chats")));
    paths.sort_by_cached_key(|path| Reverse(path.file_name().map(ToOwned::to_owned)));
}

/// The start of the id, from `session-<start time>-<start of the id>`.
fn id_in_name(stem: &str) -> &str {
    let id = stem.strip_prefix("session-").and_then(|rest| rest.get("YYYY-MM-DDThh-mm-".len()..));
    id.filter(|id| !id.is_empty()).unwrap_or(stem)
}

/// A chat has only a digest of its folder. The path is in a file beside the project's `chats`.
fn read_header(line: Json<'_>, file: &Path, header: &mut Header) -> bool {
    let marker = file.ancestors().nth(2).map(|project| project.join(".project_root"));
    let folder = marker.filter(|it| it.is_file()).and_then(|it| fs::read_to_string(it).ok());
    header.start.folder = folder.map(|folder| folder.trim().into());
    header.start.folder_digest = line.get("projectHash").owned();
    header.id = line.get("sessionId").owned();
    header.is_side_chain = line.get("kind").text() == "subagent";
    true
}

fn is_marked(line: &[u8]) -> bool {
    static MARKS: LazyLock<Marks> =
        LazyLock::new(|| Marks::new(&[r#""user""#, REWIND, QUESTION_TOOL]));
    MARKS.are_in(line)
}

fn read_line(line: Json<'_>) -> ParsedLine {
    let mut parsed = ParsedLine { time: line.get("timestamp").time(), ..ParsedLine::default() };
    match &*line.kind() {
        "user" => parsed.events = user::message(line),
        "gemini" => {
            parsed.events.push(Event::Reply(texts(line.get("content")).join("\n\n")));
            for call in line.get("toolCalls").items() {
                tool_call(call, &mut parsed.events);
                // A call has the time at which it ended, and so at which a question was answered.
                parsed.time = parsed.time.max(call.get("timestamp").time());
            }
        }
        _ => {}
    }
    parsed
}

/// Content is a string, a part, or a list of these.
fn parts(content: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    [content].into_iter().chain(content.items())
}

/// The texts of `content`, without the model's thoughts.
fn texts(content: Json<'_>) -> Vec<String> {
    let spoken = parts(content).filter(|part| !part.get("thought").is_true());
    spoken.filter_map(|part| part.owned().or_else(|| part.get("text").owned())).collect()
}

fn tool_call(call: Json<'_>, events: &mut Vec<Event>) {
    let (id, tool) = (call.get("id").text().into_owned(), call.get("name").text().into_owned());
    let (arguments, text) = (call.get("args"), result(call));
    let is_shell = tool == SHELL_TOOL;
    let answers = if tool == QUESTION_TOOL { answers(call, text.as_deref()) } else { Vec::new() };
    events.push(match arguments.get("command").owned() {
        Some(command) if is_shell => Event::Command { id: id.clone(), command },
        _ => Event::Call { id: id.clone(), tool, input: arguments.outline() },
    });
    if let Some(text) = text {
        events.push(Event::Output {
            id,
            exit: exit(&call.get("status").text(), is_shell, &text),
            text,
        });
    }
    events.extend(answers);
}

fn result(call: Json<'_>) -> Option<String> {
    let mut responses =
        parts(call.get("result")).map(|it| it.get("functionResponse").get("response"));
    let response = responses.find(|response| !response.is_null())?;
    let text = response.get("output").owned().or_else(|| response.get("error").owned());
    Some(text.unwrap_or_else(|| response.outline()))
}

/// The shell tool names an exit code only when it is not 0.
fn exit(status: &str, is_shell: bool, output: &str) -> Exit {
    let last = output.lines().rfind(|line| !event::starts_with_any(line, TRAILERS));
    let code = last.and_then(|line| event::exit_after(line, "Exit Code: ")).filter(|_| is_shell);
    let is_unfinished = output.lines().take(2).any(|line| event::starts_with_any(line, UNFINISHED));
    let was_killed = output.lines().rev().take(4).any(|line| line.starts_with("Signal: "));
    match (code, status) {
        (Some(code), _) => code,
        (None, "error") => Exit::Failed,
        (None, "success") if is_shell && was_killed => Exit::Failed,
        (None, "success") if is_shell && !is_unfinished => Exit::Code(0),
        (None, _) => Exit::Unknown,
    }
}

/// The result has each answer under the index of its question.
fn answers(call: Json<'_>, result: Option<&str>) -> Vec<Event> {
    let Some(result) = result.and_then(Document::embedded) else { return Vec::new() };
    let answer = |(index, answer): (Json<'_>, Json<'_>)| {
        let mut questions = call.get("args").get("questions").items();
        let question = index.text().parse().ok().and_then(|index| questions.nth(index));
        Event::Answer {
            call: call.get("id").text().into_owned(),
            is_verified: true,
            question: question.unwrap_or_default().get("question").text().into_owned(),
            text: answer.text().into_owned(),
        }
    };
    result.root().get("answers").fields().map(answer).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_commands_exit_is_read_from_below_its_output() {
        let wrapped = "<untrusted_context>\nOutput: a\nExit Code: 3\n</untrusted_context>";
        for (status, output, expected) in [
            ("success", "Output: a\nProcess Group PGID: 7", Exit::Code(0)),
            ("success", "Output: a\nExit Code: 3\nProcess Group PGID: 7", Exit::Code(3)),
            ("success", wrapped, Exit::Code(3)),
            ("success", "Output: a\nExit Code: 3\nb", Exit::Code(0)),
            ("success", "Output: a\nSignal: 9\nProcess Group PGID: 7", Exit::Failed),
            ("success", "Command moved to background (PID: 7).", Exit::Unknown),
            ("error", "Tool execution blocked", Exit::Failed),
            ("cancelled", "", Exit::Unknown),
        ] {
            assert_eq!(exit(status, true, output), expected, "{output}");
        }
    }
}
