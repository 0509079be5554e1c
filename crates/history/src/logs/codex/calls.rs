//! Codex's tool calls and their outputs.

use super::script;
use crate::logs::document::Document;
use crate::logs::event::{self, Event, ParsedLine};
use crate::logs::json::Json;
use crate::record::Exit;

const SHELLS: &[&str] = &["exec_command", "shell_command", "shell"];
const SCRIPT_TOOL: &str = "exec";
pub(super) const QUESTION_TOOL: &str = "request_user_input";
pub(super) const GOAL_TOOL: &str = "create_goal";
/// The key of the question tool's output, as it is spelled inside a string.
pub(super) const ANSWERS: &str = r#"\"answers\""#;

/// The events of a response item of this `kind`.
pub(super) fn read(kind: &str, item: Json<'_>) -> Vec<Event> {
    let id = item.get("call_id").text().into_owned();
    let tool = item.get("name").text().into_owned();
    match kind {
        "function_call" => function_call(id, tool, item.get("arguments")),
        "custom_tool_call" if tool == SCRIPT_TOOL => {
            let input = item.get("input").outline();
            vec![Event::Script { id, tool, commands: script::commands(&input), input }]
        }
        "custom_tool_call" => vec![Event::Call { id, tool, input: item.get("input").outline() }],
        "local_shell_call" => {
            let command = command(item.get("action").get("command"));
            Vec::from_iter(command.map(|command| Event::Command { id, command }))
        }
        "web_search_call" => {
            vec![Event::Call { id, tool: "web_search".into(), input: item.get("action").outline() }]
        }
        "function_call_output" | "custom_tool_call_output" => output(id, item.get("output")),
        _ => Vec::new(),
    }
}

/// The account of a command that has ended, whether a call or a script started it.
pub(super) fn execution(item: Json<'_>, parsed: &mut ParsedLine) {
    let whole = command(item.get("command")).unwrap_or_default();
    let output = item.get("aggregated_output").text().into_owned();
    let exit = item.get("exit_code").number().map_or(Exit::Unknown, Exit::Code);
    parsed.echoes = vec![
        Event::Command { id: String::new(), command: whole.clone() },
        Event::Output { id: String::new(), text: output.clone(), exit },
    ];
    let words: Vec<_> = item.get("command").items().map(Json::text).collect();
    let command = match words.as_slice() {
        [_shell, flag, line] if flag == "-lc" || flag == "-c" => line.to_string(),
        _ => whole,
    };
    let id = item.get("id").text().into_owned();
    parsed.events.push(Event::Ran { id, command, output, exit });
}

fn function_call(id: String, tool: String, arguments: Json<'_>) -> Vec<Event> {
    let text = arguments.text();
    let embedded = Document::embedded(&text);
    let arguments = embedded.as_ref().map_or(arguments, Document::root);
    if SHELLS.contains(&tool.as_str())
        && let Some(command) =
            command(arguments.get("cmd")).or_else(|| command(arguments.get("command")))
    {
        return vec![Event::Command { id, command }];
    }
    let input = arguments.outline();
    match tool.as_str() {
        QUESTION_TOOL => {
            let questions = arguments.get("questions").items();
            let questions =
                questions.map(|it| ["id", "question"].map(|key| it.get(key).text().into()));
            vec![Event::Question { id, tool, input, questions: questions.collect() }]
        }
        GOAL_TOOL => {
            let goal = arguments.get("objective").text().trim().to_owned();
            vec![Event::Scheduled(goal), Event::Call { id, tool, input }]
        }
        _ => vec![Event::Call { id, tool, input }],
    }
}

/// A command line, given as a string or as its arguments.
fn command(value: Json<'_>) -> Option<String> {
    let words = value.string().into_iter().chain(value.items().filter_map(Json::string));
    Some(words.collect::<Vec<_>>().join(" ")).filter(|command| !command.is_empty())
}

fn output(id: String, output: Json<'_>) -> Vec<Event> {
    let text = output.joined("\n");
    let embedded = Document::embedded(&text);
    let wrapper = embedded.as_ref().map(Document::root).unwrap_or_default();
    let code = wrapper.get("metadata").get("exit_code").number();
    if let (Some(text), Some(code)) = (wrapper.get("output").owned(), code) {
        return vec![Event::Output { id, text, exit: Exit::Code(code) }];
    }
    let mut events = Vec::new();
    for (question, answer) in wrapper.get("answers").fields() {
        let chosen: Vec<_> = answer.get("answers").items().map(Json::text).collect();
        let (call, question) = (id.clone(), question.text().into_owned());
        events.push(Event::Answer { call, is_verified: false, question, text: chosen.join("\n") });
    }
    if event::starts_with_any(&text, &["Script completed", "Script failed"]) {
        events.push(Event::ScriptEnded { id: id.clone(), exits: script::exits(&text) });
    }
    // Below this line the words are the command's own, and prove nothing.
    let header = event::split_once(&text, "\nOutput:").map_or("", |(header, _)| header);
    let exit = header.lines().find_map(|line| {
        event::exit_after(line, "Process exited with code ")
            .or_else(|| event::exit_after(line, "Exit code: "))
    });
    events.push(Event::Output { id, exit: exit.unwrap_or(Exit::Unknown), text });
    events
}
