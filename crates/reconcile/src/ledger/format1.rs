//! What the order of revisions says in format 1, which recorded no ending.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use wtk_model::{Digest, Fact, Item, Ledger, Outline, Reading, Says, words};

/// One revision in a journal of format 1.
pub struct Format1Revision {
    /// Its block.
    pub reading: Reading,
    /// What its writer said had changed; none if it came through Git.
    pub changes: Option<Vec<String>>,
}

/// What a commit with one parent did to a task, by changing its block from `old` to `new`.
pub fn endings_in_commit(old: &Reading, new: &Reading) -> Ledger {
    let is_intact = |block: &Reading| block.is_format_1() && !block.edits.touched;
    if !is_intact(old) || !is_intact(new) || new.revision.number <= old.revision.number {
        return Ledger::default();
    }
    if starts_other_work(&old.record.outline(), &new.record.outline()) {
        return Ledger::default();
    }
    old.ledger.changes_to(&new.ledger, new.revision.number, |_| None)
}

/// What a journal of format 1 keeps of its last task, from its `revisions`, oldest first.
pub fn replay_format_1(
    revisions: impl Iterator<Item = Format1Revision>,
) -> Option<(Ledger, Outline)> {
    // Most revisions change no fact, and share one ledger.
    let mut known = HashMap::<Digest, Rc<Ledger>>::new();
    let (mut kept, mut last) = (Ledger::default(), None::<Outline>);
    for Format1Revision { reading, changes } in revisions {
        if reading.record.books.moved_to.is_some() {
            // The record went on, whole, in the journal of its checklist.
            (kept, known, last) = Default::default();
            continue;
        }
        let outline = reading.record.outline();
        if last.as_ref().is_some_and(|last| starts_other_work(last, &outline)) {
            (kept, known) = Default::default();
        }
        last = Some(outline);

        let Reading { ledger, revision, .. } = reading;
        let parent = revision.parent.and_then(|parent| known.get(&parent)).cloned();
        if let Some(parent) = parent.as_ref().filter(|parent| ***parent == ledger) {
            known.insert(revision.id, Rc::clone(parent));
            continue;
        }
        match (parent, changes) {
            (_, None) => kept.join(&ledger.without_loosening()),
            (None, Some(_)) => kept.join(&ledger),
            (Some(parent), Some(changes)) => {
                kept.join(&ledger.without_loosening());
                let made = made_here(&kept, (&parent, &ledger), revision.number, &changes);
                kept.join(&made);
            }
        }
        known.insert(revision.id, Rc::new(ledger));
    }
    Some((kept.compacted(), last?))
}

/// Format 1 went on counting when new work took the name of finished work.
fn starts_other_work(old: &Outline, new: &Outline) -> bool {
    old.is_done && !new.is_done && old.objective != new.objective
}

/// The facts of a command that made `new` from `old`, where `kept` is what was known by then.
fn made_here(
    kept: &Ledger,
    (old, new): (&Ledger, &Ledger),
    clock: u64,
    changes: &[String],
) -> Ledger {
    let reason = |item: &Item| {
        let start = format!("Dropped {} ({}): ", item.id(), words::clip(&item.text, 200));
        changes.iter().find_map(|change| change.strip_prefix(&start)).map(str::to_owned)
    };
    let mut made = old.changes_to(new, clock, reason);
    for fact in new.facts().filter(|fact| old.facts().all(|it| it.subject != fact.subject)) {
        // `restore --revision` brought a dropped item back under its old id and text.
        let endings = kept
            .facts()
            .filter(|it| it.subject == fact.subject && matches!(it.says, Says::Ending(_)));
        let replaces: BTreeSet<_> = endings.map(|ending| ending.id).collect();
        let clock = if replaces.is_empty() { 0 } else { clock };
        made.add(Fact { replaces, clock, ..fact.clone() });
    }
    made
}
