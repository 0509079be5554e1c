//! Keeps a result within what a host passes on whole, and says what that cost.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

/// Claude Code cuts a result at 25,000 tokens, wherever that falls.
pub(crate) const RESULT_BYTES: usize = 60_000;
/// A text this short may be an id or a command, which is of no use in part.
const SHORT_TEXT: usize = 1_000;

/// Never cut: what binds the agent.
const BINDING: [&str; 5] = ["next", "constraints", "limits", "approvals", "blockers"];
/// Cut from their start, since their newest entries matter most.
const GROWING: [&str; 4] = ["/decisions", "/tried", "/ended", "/session/messages"];
/// Never cut here: a search has fitted them already, and has said how to read on.
const RECORDS: [&str; 4] = ["anchors", "items", "contents", "workset"];

#[derive(Serialize, JsonSchema)]
pub(crate) struct Bounded<T> {
    #[serde(flatten)]
    result: T,
    /// The lists and texts that were cut short to fit. The command line's `--json` cuts nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    left_out: Vec<Cut>,
}

#[derive(Serialize, JsonSchema)]
struct Cut {
    /// Where it is, as a JSON pointer.
    at: String,
    /// How many entries or bytes are here.
    kept: usize,
    /// How many there are.
    total: usize,
}

/// Halves the largest list or text of `result` until it takes at most `budget` bytes.
pub(crate) fn fit(mut result: Value, budget: usize) -> Value {
    let mut cuts = BTreeMap::new();
    while size(&result) > budget
        && let Some((_, at)) = largest(&result, "")
        && let Some((kept, total)) =
            result.pointer_mut(&at).and_then(|it| halve(it, GROWING.contains(&&*at)))
    {
        cuts.entry(at.clone()).or_insert(Cut { at, kept, total }).kept = kept;
    }
    serde_json::json!(Bounded { result, left_out: cuts.into_values().collect() })
}

/// The size and the place of the largest value that may be halved.
fn largest(value: &Value, at: &str) -> Option<(usize, String)> {
    match value {
        Value::String(text) if text.len() > SHORT_TEXT => Some((text.len(), at.to_owned())),
        Value::Array(entries) if entries.len() > 1 => Some((size(value), at.to_owned())),
        Value::Array(entries) => largest(entries.first()?, &format!("{at}/0")),
        Value::Object(fields) => {
            let is_whole =
                |key| at.is_empty() && (BINDING.contains(&key) || RECORDS.contains(&key));
            let fields = fields.iter().filter(|(key, _)| !is_whole(key.as_str()));
            fields.filter_map(|(key, field)| largest(field, &format!("{at}/{key}"))).max()
        }
        _ => None,
    }
}

/// The length after and before.
fn halve(value: &mut Value, keeps_end: bool) -> Option<(usize, usize)> {
    match value {
        Value::String(text) => {
            let total = text.len();
            text.truncate(text.floor_char_boundary(total / 2));
            Some((text.len(), total))
        }
        Value::Array(entries) => {
            let total = entries.len();
            entries.drain(if keeps_end { 0..total - total / 2 } else { total / 2..total });
            Some((entries.len(), total))
        }
        _ => None,
    }
}

fn size(value: &Value) -> usize {
    value.to_string().len()
}
