//! Codex's patches, plans and counts of tokens.

use wtk_model::patch;

use super::script;
use crate::logs::deed::{Deed, Done, Usage};
use crate::logs::document::Document;
use crate::logs::json::Json;
use crate::logs::reader::Activity;
use crate::logs::trace::Trace;

pub(super) const ACTIVITY: Activity = Activity {
    deed_marks: &[
        "apply_patch",
        "patch_apply_end",
        r#""FileChange""#,
        "update_plan",
        r#""Plan""#,
        REFUSED[1],
    ],
    deeds,
    command_marks: &[
        "exec_command",
        "shell_command",
        r#""shell""#,
        "local_shell_call",
        "CommandExecution",
    ],
    usage_marks: &[
        "token_usage_record",
        "model_context_window",
        r#""token_count""#,
        r#""compacted""#,
    ],
    usage,
};

/// How the output starts of a patch that was not applied.
const REFUSED: [&str; 2] = ["apply_patch verification failed", "patch rejected"];

fn deeds(line: Json<'_>) -> Vec<Done> {
    let payload = line.get("payload");
    let item = payload.get("item");
    let deeds = match (&*payload.kind(), &*item.kind()) {
        ("function_call", _) => of_function(payload),
        ("custom_tool_call", _) => of_script_or_patch(payload),
        ("function_call_output" | "custom_tool_call_output", _) => {
            let text = payload.get("output").joined("\n");
            let was_refused = REFUSED.iter().any(|start| text.starts_with(start));
            if was_refused { vec![Deed::Failure] } else { Vec::new() }
        }
        ("patch_apply_end", _) => of_changes(payload, payload.get("success").is_true()),
        (_, "FileChange") => of_changes(item, item.get("status").text() == "completed"),
        (_, "Plan") => Vec::from_iter(Deed::plan(item.get("text"))),
        _ => Vec::new(),
    };
    let id = payload.get("call_id").owned().or_else(|| item.get("id").owned()).unwrap_or_default();
    deeds.into_iter().map(|deed| (id.clone(), deed)).collect()
}

/// A patch may also be an argument of a shell tool.
fn of_function(call: Json<'_>) -> Vec<Deed> {
    let text = call.get("arguments").text();
    let embedded = Document::embedded(&text);
    let arguments = embedded.as_ref().map_or(call.get("arguments"), Document::root);
    if call.get("name").text() == "update_plan" {
        return vec![Deed::list(arguments.get("plan"), "step")];
    }
    let values = arguments.fields().flat_map(|(_, value)| [value].into_iter().chain(value.items()));
    values.flat_map(|value| of_patch(&value.text())).collect()
}

fn of_script_or_patch(call: Json<'_>) -> Vec<Deed> {
    let input = call.get("input").text();
    if call.get("name").text() == "apply_patch" {
        return of_patch(&input);
    }
    let patches = script::patches(&input).into_iter().flat_map(|patch| of_patch(&patch));
    patches.chain(script::plan(&input).map(Deed::List)).collect()
}

fn of_patch(text: &str) -> Vec<Deed> {
    let deed = |file: patch::File<'_>| {
        Deed::Edit(
            file.path.into(),
            if file.is_removed { Trace::Removal } else { Trace::of_diff(file.diff) },
        )
    };
    patch::files(text).into_iter().map(deed).collect()
}

/// The host's own account of a patch.
fn of_changes(account: Json<'_>, was_applied: bool) -> Vec<Deed> {
    if !was_applied {
        return vec![Deed::Failure];
    }
    let mut deeds = Vec::new();
    for (path, change) in account.get("changes").fields() {
        let (path, moved_to) = (path.text().into_owned(), change.get("move_path").owned());
        let trace = match (&*change.kind(), change.get("content").string()) {
            ("delete", _) => Trace::Removal,
            (_, Some(whole)) => Trace::of_whole(&whole),
            (_, None) => Trace::of_diff(&change.get("unified_diff").text()),
        };
        if moved_to.is_some() {
            deeds.push(Deed::Edit(path.clone(), Trace::Removal));
        }
        deeds.push(Deed::Edit(moved_to.unwrap_or(path), trace));
    }
    deeds
}

fn usage(line: Json<'_>) -> Option<Usage> {
    let payload = line.get("payload");
    let info = payload.get("info");
    let total = |usage: Json<'_>| usage.get("total_tokens").number();
    let window = |holder: Json<'_>| holder.get("model_context_window").number();
    let (tokens, window) = match (&*line.kind(), &*payload.kind()) {
        ("compacted", _) => return Some(Usage::Compacted),
        ("token_usage_record", _) | (_, "token_usage_record") => {
            (total(payload.get("usage")), None)
        }
        (_, "token_count") => (total(info.get("last_token_usage")), window(info)),
        (_, "task_started") => (None, window(payload)),
        _ => return None,
    };
    Some(Usage::Reported { tokens, window })
}
