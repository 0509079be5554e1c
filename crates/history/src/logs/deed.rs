//! What the agent did to files and to its own to-do list, in terms common to all agents.

use wtk_model::recap::Todo;

use super::json::Json;
use super::trace::Trace;

/// A deed, with the id of the tool call that did it.
pub(crate) type Done = (String, Deed);

pub(crate) enum Deed {
    /// It changed the file at this path, which may be relative.
    Edit(String, Trace),
    /// It replaced its whole list.
    List(Vec<Todo>),
    /// It added an entry, which gets its key from the call's result.
    Entry(String),
    /// The entry that the call added has this key.
    Key(String),
    /// It changed the entry with this key.
    Change { key: String, text: Option<String>, status: Option<String> },
    /// The call failed or was refused, and so did nothing.
    Failure,
}

impl Deed {
    /// An edit whose `arguments` have a `file_path`, and a `content` or an old and a new string.
    pub(super) fn edit(arguments: Json<'_>) -> Option<Self> {
        let path = arguments
            .get("file_path")
            .owned()
            .or_else(|| arguments.get("notebook_path").owned())?;
        let last = arguments.get("edits").items().last().unwrap_or(arguments);
        let trace = match arguments.get("content").string() {
            Some(whole) => Trace::of_whole(&whole),
            None => Trace::of_replacement(
                &last.get("old_string").text(),
                &last.get("new_string").text(),
            ),
        };
        Some(Self::Edit(path, trace))
    }

    /// A list whose entries have a `status`, and their text under `key`.
    pub(super) fn list(entries: Json<'_>, key: &str) -> Self {
        let entry = |it: Json<'_>| {
            Some(Todo { text: it.get(key).owned()?, status: it.get("status").text().into_owned() })
        };
        Self::List(entries.items().filter_map(entry).collect())
    }

    /// A plan in prose.
    pub(super) fn plan(text: Json<'_>) -> Option<Self> {
        Some(Self::List(vec![Todo { text: text.owned()?, status: "plan".to_owned() }]))
    }
}

/// How full a session's context is, as one line of its log has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Usage {
    /// The tokens that are in use, the size of the window, or both.
    Reported { tokens: Option<u32>, window: Option<u32> },
    /// A compaction has made every earlier count void.
    Compacted,
}
