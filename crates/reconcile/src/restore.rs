//! Bringing a record back without losing anything that binds.

use std::collections::HashSet;

use wtk_model::{Answer, Detail, Item, ItemId, ItemKind, Record};

use crate::Amended;

/// The record of an earlier revision, brought back on top of the `current` one.
///
/// What was added since and binds is kept, because only a drop by id ends it. So are the newer
/// answers, results and ownership: an old pass must not hide a new failure, nor an old owner return.
pub fn restore(current: &Record, mut earlier: Record, revision: u64) -> Amended {
    let kept = absorb(&mut earlier, current);
    // A request that is pending again lost its grant with the block, and this brings that back.
    let settled = |item: &&Item| item.detail != Detail::Approval(Answer::Pending);
    for item in binding(current).filter(settled) {
        if let Some(own) = earlier.item_mut(item.id()).filter(|own| own.text == item.text) {
            own.detail = item.detail.clone();
        }
    }
    earlier.facts.runs.clone_from(&current.facts.runs);
    earlier.facts.ownership.clone_from(&current.facts.ownership);
    earlier.facts.receipt = current.facts.receipt.clone().or(earlier.facts.receipt);
    let mut changes = vec![format!("Restored revision {revision}")];
    changes.extend(kept.iter().map(|id| format!("Kept {id}, which binds until it is dropped")));
    Amended { record: earlier, changes }
}

/// Adds to `record` what binds in `other`, and returns the ids of the items that are new to it.
pub fn absorb(record: &mut Record, other: &Record) -> Vec<ItemId> {
    let mut added = Vec::new();
    for item in binding(other) {
        match counterpart(record, item).and_then(|id| record.item_mut(id)) {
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
    keep_later_facts(record, other);
    added
}

/// Another branch may bring back an older block, but never an older owner or dispatch, nor a pass
/// that has since failed on the same code.
pub fn keep_later_facts(record: &mut Record, other: &Record) {
    if other.facts.ownership.progress() > record.facts.ownership.progress() {
        record.facts.ownership = other.facts.ownership.clone();
    }
    for run in &mut record.facts.runs {
        let same_code = other.facts.runs.iter().find(|it| it.fingerprint() == run.fingerprint());
        for (check, later) in same_code.iter().flat_map(|it| &it.results) {
            if let Some(own) = run.results.get_mut(check)
                && later.outcome < own.outcome
                && later.at >= own.at
                && later.wording == own.wording
                && later.disturbed.is_none()
            {
                *own = later.clone();
            }
        }
    }
}

/// Adds to `record` what holds in `displaced`, the record whose place it took, and returns the ids.
///
/// `history` is the revisions that led to `record`. What one of those had was ended on purpose.
pub fn keep_displaced(record: &mut Record, displaced: &Record, history: &[Record]) -> Vec<ItemId> {
    let seen: HashSet<_> = history.iter().flat_map(binding).map(wording).collect();
    let is_settled = |item: &Item| {
        matches!(item.detail, Detail::Approval(Answer::Granted { .. } | Answer::Withdrawn { .. }))
    };
    let lost = binding(displaced).filter(|it| !is_settled(it) && !seen.contains(&wording(it)));
    let lost = Record { items: lost.cloned().collect(), ..Record::default() };
    absorb(record, &lost)
}

fn binding(record: &Record) -> impl Iterator<Item = &Item> {
    record.items.iter().filter(|item| item.id().kind.binds())
}

fn wording(item: &Item) -> (ItemKind, &str) {
    (item.id().kind, &item.text)
}

/// The item of `record` that `item` is another state of. A request that was withdrawn and made
/// again is two items with one text.
fn counterpart(record: &Record, item: &Item) -> Option<ItemId> {
    let is_withdrawn = |it: &Item| matches!(it.detail, Detail::Approval(Answer::Withdrawn { .. }));
    let alike = |own: &&Item| wording(own) == wording(item);
    let mut renumbered = record.items.iter().filter(|own| is_withdrawn(own) == is_withdrawn(item));
    record.item(item.id()).filter(alike).or_else(|| renumbered.find(alike)).map(Item::id)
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
