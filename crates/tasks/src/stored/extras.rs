//! What a block has no room for. It stays in this checkout, and its loss costs only some detail.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wtk_model::{Content, Digest, Record, TaskId};
use wtk_render::block::LISTED_CHANGES;

use crate::Project;

#[derive(Default, Serialize, Deserialize)]
struct Extras {
    /// The wording of the contract's terms at the checkpoint.
    terms: BTreeMap<Digest, String>,
    /// The states of the code that have more uncommitted paths than a block lists.
    contents: Vec<Content>,
}

/// The route is left out of the name, so that the document follows a record into its checklist.
fn document(project: &Project, task: &TaskId) -> String {
    format!("extras/{}.json", Digest::of([&project.prefix, &task.name]))
}

fn load(project: &Project, task: &TaskId) -> Extras {
    project.store.load(document(project, task)).ok().flatten().unwrap_or_default()
}

/// Keeps the long lists of changes in `record`, and the wording of its `terms`.
pub(crate) fn save(
    project: &Project,
    task: &TaskId,
    record: &mut Record,
    terms: BTreeMap<Digest, String>,
) {
    let mut contents: Vec<Content> = contents(record)
        .filter(|content| content.changes.len() > LISTED_CHANGES)
        .map(|content| content.clone())
        .collect();
    contents.dedup();
    let _ = project.store.save_unsynced(document(project, task), &Extras { terms, contents });
}

/// The wording that the contract's terms had at the last checkpoint made here.
pub(crate) fn terms(project: &Project, task: &TaskId) -> BTreeMap<Digest, String> {
    load(project, task).terms
}

/// Completes the lists of changes that the block cut short.
pub(super) fn list_all_changes(project: &Project, task: &TaskId, record: &mut Record) {
    let mut extras = None;
    for cut in contents(record).filter(|content| content.unlisted > 0) {
        let mut kept = extras.get_or_insert_with(|| load(project, task)).contents.iter();
        if let Some(whole) =
            kept.find(|it| it.head == cut.head && it.fingerprint == cut.fingerprint)
        {
            cut.clone_from(whole);
        }
    }
}

fn contents(record: &mut Record) -> impl Iterator<Item = &mut Content> {
    let books = &mut record.books;
    let seen = books.baseline.iter_mut().filter_map(|it| Some(&mut it.git.as_mut()?.content));
    let watched =
        books.stock_taken_on.iter_mut().chain(&mut books.watched).map(|it| &mut it.content);
    seen.chain(watched).chain(books.runs.iter_mut().filter_map(|run| run.content.as_mut()))
}
