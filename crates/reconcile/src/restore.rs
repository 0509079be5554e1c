//! Bringing a record back without losing anything that binds.

use wtk_model::{Answer, Detail, Item, ItemId, Record};

use crate::Amended;

/// The record of an earlier revision, brought back on top of the `current` one.
///
/// What was added since and binds is kept, because only a drop by id ends it. So are the newer
/// results and the ownership: an old pass must not hide a new failure, nor an old owner return.
pub fn restore(current: &Record, mut earlier: Record, revision: u64) -> Amended {
    let kept = absorb(&mut earlier, current);
    earlier.facts.runs.clone_from(&current.facts.runs);
    let mut changes = vec![format!("Restored revision {revision}")];
    changes.extend(kept.iter().map(|id| format!("Kept {id}, which binds until it is dropped")));
    Amended { record: earlier, changes }
}

/// Adds to `record` what binds in `other`, and returns the ids of the items that are new to it.
pub fn absorb(record: &mut Record, other: &Record) -> Vec<ItemId> {
    let mut added = Vec::new();
    for item in other.items.iter().filter(|item| item.id().kind.binds()) {
        let same = |own: &&mut Item| own.id().kind == item.id().kind && own.text == item.text;
        match record.items.iter_mut().find(same) {
            Some(own) if weight(&item.detail) > weight(&own.detail) => {
                own.detail = item.detail.clone();
            }
            Some(_) => {}
            None => added.push(record.add(item.clone())),
        }
    }
    for (&letter, &last) in &other.facts.counters {
        let own = record.facts.counters.entry(letter).or_default();
        *own = last.max(*own);
    }
    if other.facts.custody.progress() >= record.facts.custody.progress() {
        record.facts.custody = other.facts.custody.clone();
    }
    added
}

/// Of two states of one approval, an answer outweighs none, and a no outweighs a yes.
fn weight(detail: &Detail) -> u8 {
    match detail {
        Detail::Approval(Answer::Granted { .. }) => 1,
        Detail::Approval(Answer::Withdrawn { .. }) => 2,
        Detail::Approval(Answer::Denied { .. }) => 3,
        _ => 0,
    }
}

/// Turns every grant back into a pending request, and returns their ids.
///
/// A block may have been removed on purpose, so only an explicit `restore` brings a grant back.
pub fn withhold_grants(record: &mut Record) -> Vec<ItemId> {
    let granted =
        |item: &&mut Item| matches!(item.detail, Detail::Approval(Answer::Granted { .. }));
    let withhold = |item: &mut Item| {
        item.detail = Detail::Approval(Answer::Pending);
        item.id()
    };
    record.items.iter_mut().filter(granted).map(withhold).collect()
}
