//! Turns what a command changed in a record into new facts of its ledger.

use std::collections::{BTreeMap, BTreeSet};

use wtk_model::{Digest, Dispatch, Fact, Item, ItemId, ItemKind, Ledger, Record, Says};

use super::standing::{current_steps, show_ledger, showing};

/// Makes the ledger of `record` say what the record shows, and gives the facts that this took.
///
/// `nonce` is random, and `revision` is the number of the revision that is being written.
pub fn record_changes(record: &mut Record, nonce: Digest, revision: u64) -> Ledger {
    let mut before = record.clone();
    show_ledger(&mut before);
    let latest = before.ledger.facts().map(|fact| fact.clock).max().unwrap_or_default();
    let clock = revision.max(latest.saturating_add(1));
    let mut writer = Writer { before: &before, nonce, clock, given: 0, made: Ledger::default() };

    for item in record.items.iter().filter(|item| item.id().kind.is_in_ledger()) {
        if let Some(earlier) = asked_again(&before, record, item) {
            writer.ask_again(earlier, item);
        } else if before.item(item.id()) != Some(item) {
            writer.say(&item.id().to_string(), &Says::Item(item.clone()));
        }
    }
    for ending in record.ended.iter().filter(|ending| !before.ended.contains(ending)) {
        writer.say(&ending.id.to_string(), &Says::Ending(ending.clone()));
    }
    writer.note_ownership(record);

    let ledger = &mut record.ledger;
    ledger.ids.remove(&Ledger::format_1_id());
    if ledger.ids.is_empty() {
        ledger.ids.insert(writer.new_id());
    }
    let mut made = writer.made;
    made.counters.clone_from(&record.books.counters);
    ledger.join(&made);
    *ledger = ledger.compacted();
    show_ledger(record);
    record.ledger.filtered(|fact| made.fact(fact.id).is_some())
}

/// The id that the request `item` had `before`, if this write has given it a new one.
fn asked_again(before: &Record, record: &Record, item: &Item) -> Option<ItemId> {
    let earlier = record.books.asked_again.iter().filter(|(_, now)| **now == item.id());
    earlier.map(|(id, _)| *id).find(|id| before.item(*id).is_some() && record.item(*id).is_none())
}

/// The record of new work in the place of `old`. It inherits the cleanup that is owed, the ids that
/// were used, and the owner.
pub fn start_afresh(old: &Record) -> Record {
    let is_inherited = |fact: &Fact| match &fact.says {
        Says::Item(item) => item.id().kind == ItemKind::Cleanup,
        says => says.is_about_ownership(),
    };
    let mut ledger = old.ledger.compacted().filtered(is_inherited);
    ledger.namesakes.append(&mut ledger.ids);
    ledger.marks.clear();
    showing(ledger)
}

struct Writer<'a> {
    before: &'a Record,
    nonce: Digest,
    clock: u64,
    /// How many ids have been made from the nonce.
    given: u64,
    made: Ledger,
}

impl<'a> Writer<'a> {
    fn new_id(&mut self) -> Digest {
        self.given += 1;
        Digest::combine([self.nonce, Digest::of([self.given.to_be_bytes()])])
    }

    /// The facts behind what is shown as `id`, by their subjects.
    fn subjects(&self, id: &str) -> BTreeMap<Digest, Vec<&'a Fact>> {
        let mut subjects = BTreeMap::<Digest, Vec<&Fact>>::new();
        for fact in self.before.facts_behind(id) {
            subjects.entry(fact.subject).or_default().push(fact);
        }
        subjects
    }

    /// Puts `request`, under its own new number, in the place of the answers to `earlier`.
    fn ask_again(&mut self, earlier: ItemId, request: &Item) {
        for (subject, facts) in self.subjects(&earlier.to_string()) {
            self.replace(
                subject,
                facts.iter().map(|it| it.id).collect(),
                Says::Item(request.clone()),
            );
        }
    }

    /// Records `says` of everything that is shown as `id`, in the place of all that was known of it.
    fn say(&mut self, id: &str, says: &Says) {
        let ledger = &self.before.ledger;
        let subjects = self.subjects(id);
        if subjects.is_empty() {
            return self.add(says);
        }
        for (subject, facts) in subjects {
            // What was renumbered keeps its first number, by which an old id is still recognized.
            let first = facts[0].says.number().filter(|_| ledger.numbers.contains_key(&subject));
            let says = match first {
                Some((_, number)) => says.clone().numbered(number),
                None => says.clone(),
            };
            self.replace(subject, facts.iter().map(|fact| fact.id).collect(), says);
        }
    }

    fn add(&mut self, says: &Says) {
        let adding = Fact::adding(self.new_id(), says.clone());
        // An adding is what is left of a request whose answer does not count, so it has none.
        if adding.request().is_some_and(|request| request != adding) || says.loosens() {
            self.replace(adding.subject, BTreeSet::new(), adding.says);
        } else {
            self.made.add(adding);
        }
    }

    fn replace(&mut self, subject: Digest, replaces: BTreeSet<Digest>, says: Says) {
        let (id, clock) = (self.new_id(), self.clock);
        self.made.add(Fact { id, subject, replaces, clock, says, is_stand_in: false });
    }

    fn note_ownership(&mut self, record: &Record) {
        let (old, new) = (&self.before.books.ownership, &record.books.ownership);
        for dispatch in new.dispatches.iter().filter(|it| !old.dispatches.contains(it)) {
            self.say(&dispatch.id, &Says::Dispatch(dispatch.clone()));
        }
        for gone in
            old.dispatches.iter().filter(|it| new.dispatches.iter().all(|live| live.id != it.id))
        {
            self.say(&gone.id, &Says::DispatchEnd(Dispatch::number(&gone.id).unwrap_or_default()));
        }

        if (old.step(), &old.rivals) == (new.step(), &new.rivals) {
            return;
        }
        let is_a_rivals =
            |owner: &Option<String>| owner.as_ref().is_some_and(|it| new.rivals.contains(it));
        let steps = current_steps(&self.before.ledger).into_iter();
        let replaces = steps.filter(|(_, step)| !is_a_rivals(&step.owner)).map(|(fact, _)| fact.id);
        self.replace(Digest::of(["ownership"]), replaces.collect(), Says::Step(new.step().into()));
    }
}
