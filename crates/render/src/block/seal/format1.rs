//! The facts comment of format 1, which is read and never written.

use std::collections::BTreeMap;

use serde::Deserialize;
use wtk_model::{Bookkeeping, Cover, Digest, Ledger, Timestamp};

use super::Sealed;

#[derive(Deserialize)]
struct Comment {
    task: String,
    revision: u64,
    parent: Option<Digest>,
    written: Timestamp,
    text: Option<Digest>,
    lines: BTreeMap<String, Digest>,
    #[serde(default)]
    covers: BTreeMap<String, Vec<Cover>>,
    #[serde(rename = "facts")]
    books: Bookkeeping,
}

pub(super) fn read(json: &str) -> Option<Sealed> {
    let Comment { task, revision, parent, written, text, lines, covers, mut books } =
        serde_json::from_str(json).ok()?;
    for (check, evidence) in books.runs.iter_mut().flat_map(|run| &mut run.results) {
        evidence.wording = check.with_wording(evidence.wording);
    }
    let mut ledger = Ledger::from_format_1(&std::mem::take(&mut books.ownership));
    ledger.ids.insert(Ledger::format_1_id());
    ledger.counters.extend(&books.counters);
    Some(Sealed {
        task,
        revision,
        parent,
        written,
        text,
        lines,
        heads: BTreeMap::new(),
        covers,
        ledger,
        books,
    })
}
