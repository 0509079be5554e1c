//! `log`: every revision of a record that this checkout knows.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;
use wtk_model::report::TaskRef;
use wtk_model::{Digest, Timestamp};
use wtk_store::JournalEntry;
use wtk_tasks::guards::Denial;
use wtk_tasks::{ProjectView, diff, to_the_second};

use crate::{Project, Result};

/// A record's history.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Log {
    /// The task.
    pub task: TaskRef,
    /// Its revisions, newest first.
    pub revisions: Vec<Logged>,
    /// When the host was about to compact the agent's context, newest first.
    #[schemars(with = "Vec<String>")]
    pub compactions: Vec<Timestamp>,
    /// The calls that its guards stopped, newest first.
    pub denials: Vec<Denial>,
}

/// One revision.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Logged {
    /// Its number, which another branch or clone may use too.
    pub revision: u64,
    /// Its id.
    pub id: String,
    /// The id of the revision that it was made from.
    pub parent: Option<String>,
    /// When it was written.
    #[schemars(with = "String")]
    pub at: Timestamp,
    /// The name that its writer gave.
    pub by: Option<String>,
    /// The branch that was checked out.
    pub branch: Option<String>,
    /// The command that wrote it.
    pub command: String,
    /// What changed, a sentence each.
    pub changes: Vec<String>,
    /// With `--patch`, how its lines differ from its parent's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    /// With `--patch`, the hand-edited or damaged text that it overwrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaced: Option<String>,
}

/// The history of `task`, with each revision's difference if `patch` is set.
pub fn log(project: &Project, task: Option<&str>, patch: bool) -> Result<Log> {
    let view = ProjectView::lazily(project)?;
    let loaded = view.select(view.or_the_rules(task))?;
    let entries = loaded.revisions(&view)?;
    let blocks: HashMap<Digest, &str> = entries.iter().map(|it| (it.id, &*it.block)).collect();
    let logged = |entry: &JournalEntry| {
        let old = entry.parent.and_then(|parent| blocks.get(&parent)).unwrap_or(&"");
        Logged {
            revision: entry.revision,
            id: entry.id.to_string(),
            parent: entry.parent.map(|parent| parent.to_string()),
            at: to_the_second(entry.at),
            by: entry.by.clone(),
            branch: entry.branch.clone(),
            command: entry.command.clone(),
            changes: entry.changes.clone(),
            patch: patch.then(|| diff(&visible(old), &visible(&entry.block))),
            replaced: entry.replaced.as_deref().filter(|_| patch).map(visible),
        }
    };
    let journal = project.journal(&loaded.task.id)?;
    Ok(Log {
        task: loaded.reference(),
        revisions: entries.iter().map(logged).collect(),
        compactions: journal.compactions().collect(),
        denials: project.denials(&loaded),
    })
}

/// The lines of a block that people see.
fn visible(block: &str) -> String {
    block.lines().filter(|line| !line.starts_with("<!--")).flat_map(|line| [line, "\n"]).collect()
}
