//! From every copy of a record that can be seen to the one record that stands.
//!
//! The position comes from one revision. What binds is the join of the ledgers of all copies.

mod copies;
mod identity;
mod lacks;
mod position;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use wtk_model::{Answer, Detail, Digest, ItemId, ItemKind, Ledger, Reading, Record, Says};

pub use self::copies::{Copies, InFile, LedgerCopy, Lineage, Origin, RevisionCopy};
pub use self::identity::{Identity, Link};
pub use self::lacks::Lack;
use crate::ledger::{show_ledger, showing};
use crate::marks::mark_last_failures;
use crate::masking::{mask_hand_edits, mask_ledger};
use crate::{Block, BlockState, has_only_rules};

/// What stands for a task.
#[derive(Clone, Debug, Default)]
pub struct Resolved {
    /// The record.
    pub record: Record,
    /// How the block in the file stands to it.
    pub block: Block,
    /// The facts that this repository's own writes have stored, which count on every branch.
    pub kept: Ledger,
}

/// Gives the record that stands. Every reader and every writer starts here.
pub fn resolve(mut copies: Copies) -> Resolved {
    let mut identity = copies.identity();
    let is_other = |copy: &mut LedgerCopy| !identity.admit(&copy.ledger, &copy.outline, copy.link);
    let namesakes: Vec<LedgerCopy> = copies.ledgers.extract_if(.., is_other).collect();
    copies.revisions.retain(|copy| {
        identity.admit(&copy.reading.ledger, &copy.reading.record.outline(), copy.link)
    });
    let mut merging = Ledger::default();
    for copy in &mut copies.ledgers {
        mask_ledger(&mut copy.ledger);
        if copy.origin == Origin::Merging {
            // What that branch has both added and ended is not brought in.
            merging.join(&copy.ledger);
            copy.ledger = merging.without_loosening();
        }
    }

    let in_file = copies.file.ledger();
    let join = |counts: fn(&Origin) -> bool, mut ledger: Ledger| {
        for copy in copies.ledgers.iter().filter(|copy| counts(&copy.origin)) {
            ledger.join(&copy.ledger);
        }
        ledger
    };
    let mut ledger = join(|_| true, in_file.clone());
    if ledger.ids.is_empty() {
        ledger.join(&cleanup_left_by(&namesakes));
    }
    identity.mark(&mut ledger);
    let names = copies.file.readings().iter().map(|reading| &reading.task);
    for name in names.chain(copies.ledgers.iter().map(|copy| &copy.name)) {
        if !name.is_empty() && *name != copies.task.name {
            ledger.names.extend([name.clone(), copies.task.name.clone()]);
        }
    }

    let (state, position) = position::choose(&copies);
    let mut block = Block { state, unreadable: copies.unreadable.clone(), ..Block::default() };
    let mut record = position.map(|reading| reading.record.clone()).unwrap_or_default();
    record.ledger = ledger;
    show_ledger(&mut record);
    if let Some(reading) = position {
        adopt(reading, &mut record, &mut block);
        record.ledger.join_marks(&reading.ledger);
        if reading.is_format_1() {
            mark_last_failures(&mut record);
        }
    }
    position::keep_later_failures(&mut record, &copies);

    block.is_renamed = copies.file.readings().iter().any(|it| it.task != copies.task.name);
    block.lacks = lacks::find(&record, &in_file, &copies.ledgers);
    block.sides = lacks::by_side(&record, copies.file.readings());
    block.grants_elsewhere = grants_not_in(&record, &in_file);
    // The project's rules need no file, so no block is missed where they have none.
    if copies.task.is_project()
        && block.state == BlockState::Gone
        && has_only_rules(&record, &block)
    {
        block.state = BlockState::Absent;
        block.lacks.retain(|lack| matches!(lack.origin, Origin::Commit(_)));
    }
    block.own_ownership = record.books.ownership.clone();
    if copies.ledgers.iter().any(|copy| copy.origin == Origin::Remote) {
        let ledger = join(|origin| *origin != Origin::Remote, in_file);
        block.own_ownership = showing(ledger).books.ownership;
    }
    Resolved { record, block, kept: join(Origin::is_journal, Ledger::default()) }
}

/// An MCP server that finished work of the same name left on is still on, for new work to turn off.
fn cleanup_left_by(namesakes: &[LedgerCopy]) -> Ledger {
    let mut cleanup = Ledger::default();
    let last = namesakes.iter().find(|copy| copy.origin == Origin::Journal);
    for fact in
        last.filter(|copy| copy.outline.is_done).into_iter().flat_map(|it| it.ledger.current())
    {
        if matches!(&fact.says, Says::Item(item) if item.id().kind == ItemKind::Cleanup) {
            cleanup.add(fact.clone());
        }
    }
    cleanup
}

/// The id that the item which `reading` calls `id` has in `record`, where numbers may differ.
pub(crate) fn id_now(record: &Record, reading: &Reading, id: ItemId) -> Option<ItemId> {
    if !id.kind.is_in_ledger() {
        return Some(id);
    }
    let subject = reading.subject_of(id)?;
    let is_it = |id: &str| record.facts_behind(id).any(|fact| fact.subject == subject);
    if is_it(&id.to_string()) {
        return Some(id);
    }
    record.shown.keys().find(|other| is_it(other))?.parse().ok()
}

/// Points what `reading` says by its own ids to the items of `record`, which has its position.
fn adopt(reading: &Reading, record: &mut Record, block: &mut Block) {
    block.revision = Some(reading.revision).filter(|revision| revision.number > 0);
    record.books.conditions.independent_of = independence(record, reading);
    if reading.edits.touched {
        mask_hand_edits(record);
    }
    if block.state != BlockState::Present {
        return;
    }

    let now = |id: &ItemId| id_now(record, reading, *id);
    block.lines = reading.lines.iter().filter_map(|(id, at)| Some((now(id)?, *at))).collect();
    block.edits = reading.edits.clone();
    // A line that a merge took out, or brought in, is no hand edit where the facts agree with it.
    let stands = |id: &ItemId| {
        let shown = now(id).and_then(|now| record.facts_behind(&now.to_string()).next());
        shown.is_some_and(|fact| Some(&fact.id) == reading.spelled.get(id))
    };
    block.edits.loosened.retain(|name| name.parse().ok().is_none_or(|id| stands(&id)));
    block.edits.grants = reading.edits.grants.iter().filter_map(now).collect();
    block.edits.grants.retain(|id| !is_granted(record, *id));
}

/// What the next action of `reading` does not wait for, by the ids of `record`.
pub(crate) fn independence(record: &Record, reading: &Reading) -> BTreeMap<String, Digest> {
    let named = reading.record.books.conditions.independent_of.iter();
    let now = |(name, text): (&String, &Digest)| {
        let Ok(id) = name.parse() else { return Some((name.clone(), *text)) };
        let item = record.item(id_now(record, reading, id)?)?;
        Some((item.id().to_string(), *text))
    };
    named.filter_map(now).collect()
}

fn is_granted(record: &Record, id: ItemId) -> bool {
    record.item(id).is_some_and(|item| matches!(item.detail, Detail::Approval(Answer::Granted(_))))
}

fn grants_not_in(record: &Record, in_file: &Ledger) -> Vec<ItemId> {
    let granted = record.items.iter().map(wtk_model::Item::id).filter(|id| is_granted(record, *id));
    let is_in_file =
        |id: &ItemId| record.facts_behind(&id.to_string()).any(|it| in_file.fact(it.id).is_some());
    granted.filter(|id| !is_in_file(id)).collect()
}
