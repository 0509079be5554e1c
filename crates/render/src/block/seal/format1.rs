//! The facts comment of format 1, which is read and never written.

use std::collections::BTreeMap;

use serde::Deserialize;
use wtk_model::{Cover, Digest, Facts, Ledger, Timestamp};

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
    facts: Facts,
}

pub(super) fn read(json: &str) -> Option<Sealed> {
    let Comment { task, revision, parent, written, text, lines, covers, mut facts } =
        serde_json::from_str(json).ok()?;
    for (check, evidence) in facts.runs.iter_mut().flat_map(|run| &mut run.results) {
        evidence.wording = check.with_wording(evidence.wording);
    }
    let mut ledger = Ledger::from_format_1(&std::mem::take(&mut facts.ownership));
    ledger.ids.insert(Ledger::format_1_id());
    ledger.counters.extend(&facts.counters);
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
        facts,
    })
}
