//! Our own journal: a task is a session, and each revision a record.

use std::collections::HashSet;

use wtk_model::TaskId;
use wtk_store::{JournalEntry, Store};

use super::reader::{Reader, TaskLog};
use super::session::session_id;
use crate::record::{LogRecord, Part, Role};
use crate::skipped::Skipped;

pub(super) const READER: Reader = Reader::Store(task_logs);

fn task_logs(store: &Store, project: &str, skipped: &mut Skipped) -> Vec<TaskLog> {
    let mut tasks = Vec::new();
    for task in store.journalled(project) {
        match records(store, project, &task) {
            Ok(records) if records.is_empty() => {}
            Ok(records) => tasks.push((task, records)),
            Err(_) => skipped.files += 1,
        }
    }
    // Of the tasks with one name the oldest keeps it, so that a newcomer changes no ref.
    tasks.sort_by_key(|(_, records)| records[0].time);
    let mut taken = HashSet::new();
    let named = tasks.into_iter().map(|(task, records)| {
        let id = if taken.insert(task.name.clone()) { task.name } else { task.to_string() };
        TaskLog { id: session_id(&id), records }
    });
    named.collect()
}

/// Numbered by their place in the journal, since two branches can use one revision number.
fn records(
    store: &Store,
    project: &str,
    task: &TaskId,
) -> Result<Vec<LogRecord>, wtk_store::Error> {
    let entries: Vec<_> =
        store.journal(project, task)?.revisions(None).collect::<Result<_, _>>()?;
    Ok(entries.iter().rev().zip(1..).map(|(entry, turn)| record(task, entry, turn)).collect())
}

fn record(task: &TaskId, entry: &JournalEntry, turn: usize) -> LogRecord {
    let JournalEntry { revision, command, changes, .. } = entry;
    let heading = format!("{} revision {revision}: {command}\n{}", task.name, changes.join("\n"));
    let parts = vec![
        Part::new(Role::Prompt, "", heading),
        Part::new(Role::Reply, "", visible_text(&entry.block)),
    ];
    LogRecord::new(turn, Some(entry.at), parts)
}

/// The block as a person sees it: without its comments, and with its escapes undone.
fn visible_text(block: &str) -> String {
    let mut text = String::new();
    for line in block.lines().filter(|line| !line.trim_start().starts_with("<!--")) {
        let mut chars = line.chars().peekable();
        while let Some(c) = chars.next() {
            text.push(chars.next_if(|next| c == '\\' && next.is_ascii_punctuation()).unwrap_or(c));
        }
        text.push('\n');
    }
    text.trim_start().to_owned()
}
