//! Short, single-line descriptions of what snapshots hold and how two of them differ.

use std::collections::BTreeSet;

use serde_json::Value;

const MAX_VALUE_CHARS: usize = 80;
const MAX_MESSAGE_CHARS: usize = 240;

/// One value that differs, under its dotted name.
pub(crate) struct Difference {
    pub(crate) name: String,
    pub(crate) old: String,
    pub(crate) new: String,
}

/// Every difference between two JSON values, sorted by name. A missing key counts as null.
pub(crate) fn changes(old: &Value, new: &Value) -> Vec<Difference> {
    let mut found = Vec::new();
    collect(&mut Vec::new(), old, new, &mut found);
    found
}

fn collect<'a>(
    path: &mut Vec<&'a str>,
    old: &'a Value,
    new: &'a Value,
    found: &mut Vec<Difference>,
) {
    match (old, new) {
        _ if old == new => {}
        (Value::Object(old_keys), Value::Object(new_keys)) => {
            // The agent file follows from the provider, whose change is listed already.
            let keys = old_keys.keys().chain(new_keys.keys()).filter(|&key| key != "agent_file");
            for key in keys.collect::<BTreeSet<_>>() {
                path.push(key);
                collect(path, &old[key], &new[key], found);
                path.pop();
            }
        }
        _ => found.push(Difference {
            name: clip(&path.join("."), MAX_VALUE_CHARS),
            old: show(old),
            new: show(new),
        }),
    }
}

pub(crate) fn show(value: &Value) -> String {
    match value {
        Value::Null => "none".to_owned(),
        Value::String(text) => clip(text, MAX_VALUE_CHARS),
        other => clip(&other.to_string(), MAX_VALUE_CHARS),
    }
}

/// A message that may quote a file, made fit for one line of a brief.
pub(crate) fn one_line(message: &str) -> String {
    clip(message, MAX_MESSAGE_CHARS)
}

fn clip(text: &str, limit: usize) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() || c.is_whitespace() { ' ' } else { c });
    let mut line: String = chars.by_ref().take(limit).collect();
    line.extend(chars.next().map(|_| '…'));
    line
}
