//! Going back to an earlier revision without losing anything that binds.

use wtk_model::{Answer, Detail, Ending, Item, ItemId, Reading, Record};

use crate::Amended;
use crate::resolve::{id_now, independence};

/// The record of the revision `earlier`, brought back on top of the `current` one.
///
/// What was added since and binds is kept, because only a drop by id ends it. So are the newer
/// answers, results and ownership: an old pass must not hide a new failure, nor an old owner return.
pub fn restore(current: &Record, earlier: &Reading) -> Amended {
    let restored = format!("Restored revision {}", earlier.revision.number);
    let mut record = Record {
        ended: current.ended.clone(),
        ledger: current.ledger.clone(),
        shown: current.shown.clone(),
        ..earlier.record.clone()
    };
    record.items.retain(|item| !item.id().kind.is_in_ledger());
    record.books.counters.clone_from(&current.books.counters);
    record.books.runs.clone_from(&current.books.runs);
    record.books.answered.clone_from(&current.books.answered);
    record.books.asked_again.clone_from(&current.books.asked_again);
    record.books.ownership.clone_from(&current.books.ownership);
    record.books.receipt = current.books.receipt.clone().or(record.books.receipt);

    for item in earlier.record.items.iter().filter(|item| item.id().kind.is_in_ledger()) {
        let alike = current.items_of(item.id().kind).find(|it| it.text == item.text).map(Item::id);
        match id_now(current, earlier, item.id()).or(alike) {
            Some(id) => record.insert(brought_back(item, current.item(id), id)),
            None => record.add(item.clone()),
        };
    }
    let mut changes = vec![restored.clone()];
    for item in current.items.iter().filter(|item| item.id().kind.is_in_ledger()) {
        if record.item(item.id()).is_some() {
            continue;
        }
        if item.id().kind.binds() {
            changes.push(format!("Kept {}, which binds until it is dropped", item.id()));
            record.insert(item.clone());
        } else {
            record.ended.push(Ending::of(item, &restored));
        }
    }
    let standing: Vec<ItemId> = record.items.iter().map(Item::id).collect();
    record.ended.retain(|ending| !standing.contains(&ending.id));
    record.books.conditions.independent_of = independence(&record, earlier);
    Amended { record, changes }
}

/// What stands as `id` once the `earlier` state of an item meets its `current` one.
fn brought_back(earlier: &Item, current: Option<&Item>, id: ItemId) -> Item {
    // A request that is pending again lost its grant with the block, and this brings that back.
    // One that was asked again has a new id, and no old yes answers it.
    let lost_its_grant =
        |item: &Item| item.detail == Detail::Approval(Answer::Pending) && id == earlier.id();
    let is_settled = |item: &&Item| id.kind.binds() && !lost_its_grant(item);
    let mut item =
        Item { number: id.number, ..current.filter(is_settled).unwrap_or(earlier).clone() };
    item.add_guards(current.map_or(&[], |current| &current.guards));
    item
}

/// Turns the grants `ids` back into pending requests.
///
/// A block may have been removed on purpose, so only an explicit `restore` brings a grant back.
pub fn withhold_grants(record: &mut Record, ids: &[ItemId]) {
    for item in record.items.iter_mut().filter(|item| ids.contains(&item.id())) {
        item.detail = Detail::Approval(Answer::Pending);
    }
}
