//! Follows the agent's edits and its to-do list through a log.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use wtk_model::recap::Todo;

use crate::logs::deed::{Deed, Done};
use crate::logs::trace::Trace;
use crate::presentable::presentable;
use crate::record::SourceLine;

/// The last edit of one file.
#[derive(Clone, Debug)]
pub struct LoggedEdit {
    /// The path as the agent gave it.
    pub path: String,
    /// What it left in the file.
    pub trace: Trace,
    /// When.
    pub time: Option<Timestamp>,
    /// Where in the log.
    pub offset: u64,
}

/// The deeds are kept until the end, since a later line may say that a call failed.
#[derive(Default)]
pub(super) struct Work {
    /// Each with its line, and whether it came late enough to count.
    deeds: Vec<(Done, SourceLine, bool)>,
    failed: HashSet<String>,
    /// The key of the entry that each call added.
    keys: HashMap<String, String>,
    /// Whether the list was changed entry by entry, so that earlier lines have the rest of it.
    pub(super) needs_earlier_lines: bool,
}

impl Work {
    pub(super) fn take(&mut self, (call, deed): Done, line: SourceLine, counts: bool) {
        match deed {
            Deed::Failure => _ = self.failed.insert(call),
            Deed::Key(key) => _ = self.keys.insert(call, key),
            deed => {
                self.needs_earlier_lines |=
                    counts && matches!(deed, Deed::Change { .. } | Deed::Entry(_));
                self.deeds.push(((call, deed), line, counts));
            }
        }
    }

    /// The list, if it changed late enough to count, and the edits that do.
    pub(super) fn finish(mut self) -> (Vec<Todo>, Vec<LoggedEdit>) {
        let (mut list, mut has_changed) = (List::default(), false);
        let mut edits = HashMap::new();
        for ((call, deed), SourceLine { offset, time }, counts) in self.deeds {
            match deed {
                _ if !call.is_empty() && self.failed.contains(&call) => {}
                Deed::Edit(path, trace) if counts => {
                    edits.insert(path.clone(), LoggedEdit { path, trace, time, offset });
                }
                Deed::Edit(..) => {}
                deed => {
                    list.apply(deed, self.keys.remove(&call));
                    has_changed |= counts;
                }
            }
        }

        let mut edits: Vec<_> = edits.into_values().collect();
        edits.sort_by(|a, b| (a.offset, &a.path).cmp(&(b.offset, &b.path)));
        let shown = |(_, Todo { text, status })| Todo {
            text: presentable(text),
            status: presentable(status),
        };
        let todo = list.entries.into_iter().filter(|_| has_changed).map(shown).collect();
        (todo, edits)
    }
}

#[derive(Default)]
struct List {
    /// Each with its key, if it was added by itself.
    entries: Vec<(Option<String>, Todo)>,
    added: usize,
}

impl List {
    fn apply(&mut self, deed: Deed, key: Option<String>) {
        match deed {
            Deed::List(entries) => {
                self.entries = entries.into_iter().map(|it| (None, it)).collect();
            }
            Deed::Entry(text) => {
                self.added += 1;
                let key = Some(key.unwrap_or_else(|| self.added.to_string()));
                self.entries.retain(|(old, _)| old.is_some() && *old != key);
                self.entries.push((key, Todo { text, status: "pending".to_owned() }));
            }
            Deed::Change { key, text, status } => {
                let key = Some(key);
                if let Some((_, entry)) = self.entries.iter_mut().find(|(own, _)| *own == key) {
                    entry.text = text.unwrap_or(std::mem::take(&mut entry.text));
                    entry.status = status.unwrap_or(std::mem::take(&mut entry.status));
                }
                self.entries.retain(|(_, entry)| entry.status != "deleted");
            }
            Deed::Edit(..) | Deed::Key(_) | Deed::Failure => {}
        }
    }
}
