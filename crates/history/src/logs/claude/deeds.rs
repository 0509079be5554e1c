//! Claude Code's edits, to-do lists and counts of tokens.

use crate::logs::deed::{Deed, Done, Usage};
use crate::logs::json::Json;
use crate::logs::reader::Activity;

pub(super) const ACTIVITY: Activity = Activity {
    deed_marks: &[
        r#""Edit""#,
        r#""Write""#,
        r#""MultiEdit""#,
        r#""NotebookEdit""#,
        r#""TodoWrite""#,
        r#""TaskCreate""#,
        r#""TaskUpdate""#,
        r#""ExitPlanMode""#,
        r#""is_error":true"#,
        r#""is_error": true"#,
        CREATED,
    ],
    deeds,
    command_marks: &[r#""Bash""#],
    usage_marks: &[r#""usage""#, "compact_boundary"],
    usage,
};

/// What stands before the key in the result of `TaskCreate`.
const CREATED: &str = "Task #";

fn deeds(line: Json<'_>) -> Vec<Done> {
    if line.get("isSidechain").is_true() {
        return Vec::new();
    }
    let read = |block: Json<'_>| match &*block.kind() {
        "tool_use" => Some((block.get("id").text().into_owned(), of_call(block)?)),
        "tool_result" => Some((block.get("tool_use_id").owned()?, of_result(block)?)),
        _ => None,
    };
    line.get("message").get("content").items().filter_map(read).collect()
}

fn of_call(block: Json<'_>) -> Option<Deed> {
    let input = block.get("input");
    match &*block.get("name").text() {
        "Edit" | "MultiEdit" | "NotebookEdit" | "Write" => Deed::edit(input),
        "TodoWrite" => Some(Deed::list(input.get("todos"), "content")),
        "TaskCreate" => input.get("subject").owned().map(Deed::Entry),
        "TaskUpdate" => Some(Deed::Change {
            key: input.get("taskId").owned()?,
            text: input.get("subject").owned(),
            status: input.get("status").owned(),
        }),
        "ExitPlanMode" => Deed::plan(input.get("plan")),
        _ => None,
    }
}

fn of_result(block: Json<'_>) -> Option<Deed> {
    if block.get("is_error").is_true() {
        return Some(Deed::Failure);
    }
    let text = block.get("content").joined("\n");
    Some(Deed::Key(text.strip_prefix(CREATED)?.split(' ').next()?.to_owned()))
}

/// The log does not have the size of the window.
fn usage(line: Json<'_>) -> Option<Usage> {
    let message = line.get("message");
    if line.get("isSidechain").is_true() || message.get("model").text() == "<synthetic>" {
        return None;
    }
    if line.get("subtype").text() == "compact_boundary" {
        return Some(Usage::Compacted);
    }
    let kinds = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
    let counts = kinds.into_iter().filter_map(|kind| message.get("usage").get(kind).number());
    Some(Usage::Reported { tokens: Some(counts.reduce(u32::saturating_add)?), window: None })
}
