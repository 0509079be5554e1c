//! Reads the lines of items and endings, and the facts that they spell.

use wtk_model::{Answer, Detail, Digest, Ending, Fact, Grant, Item, ItemId, Says};

use super::Decoder;
use crate::block::line::Line;
use crate::block::spelling::{item_line, parse_ending, parse_item};

/// A higher one could use up the ids of its kind, and the next item would then replace it.
const HIGHEST_TYPED_NUMBER: u32 = 999_999_999;

impl Decoder<'_> {
    /// Keeps an item as we wrote it.
    pub(super) fn keep(&mut self, mut item: Item, at: usize) {
        let id = item.id();
        if let Detail::Approval(Answer::Granted(Grant { covers, .. })) = &mut item.detail {
            *covers = self.sealed.covers.remove(&id.to_string()).unwrap_or_default();
        }
        self.seal(item, at, false);
    }

    fn seal(&mut self, item: Item, at: usize, is_stand_in: bool) {
        if item.id().kind.is_in_ledger() {
            let mut fact = self.fact_of(&item);
            fact.is_stand_in |= is_stand_in;
            self.reading.spelled.insert(item.id(), fact.id);
            self.reading.ledger.add(fact);
        }
        self.reading.lines.insert(self.reading.record.insert(item), at);
    }

    /// The fact that the sealed line of `item` spells.
    fn fact_of(&self, item: &Item) -> Fact {
        match self.sealed.heads.get(&item.id().to_string()) {
            Some(head) => head.with(Says::Item(item.clone())),
            None => Fact::from_content(item.clone()),
        }
    }

    /// Keeps an item as it was typed: a new one, or one in the place of the `sealed` item.
    fn keep_typed(&mut self, item: Item, at: usize, sealed: Option<&Item>) {
        if item.id().kind.is_in_ledger() {
            let revision = self.reading.revision;
            let id = Digest::combine([revision.id, item_line(&item).digest()]);
            let mut fact = Fact::adding(id, Says::Item(item.clone()));
            if let Some(old) = sealed.map(|sealed| self.fact_of(sealed)) {
                fact.subject = old.subject;
                fact.clock = old.clock.max(revision.number).saturating_add(1);
                fact.replaces = old.replaces.into_iter().chain([old.id]).collect();
            }
            self.reading.spelled.insert(item.id(), id);
            self.reading.typed.add(fact);
        }
        self.reading.lines.insert(self.reading.record.insert(item), at);
    }

    pub(super) fn edited_item(&mut self, mut typed: Item, at: usize, typed_digest: Digest) {
        let id = typed.id();
        let is_sealed = self.sealed.lines.contains_key(&id.to_string());
        // Git merges line by line, and so brings in lines that another copy seals. They count as
        // that copy has them. But anybody may type `pending` back over an answer.
        let asks_again = is_sealed && typed.detail == Detail::Approval(Answer::Pending);
        if id.kind.is_in_ledger() && !asks_again && self.is_sealed_elsewhere(typed_digest) {
            return;
        }

        let typed_a_grant = matches!(typed.detail, Detail::Approval(Answer::Granted(_)));
        match &mut typed.detail {
            Detail::Approval(Answer::Denied(said)) => said.witness = None,
            Detail::Approval(answer) => *answer = Answer::Pending,
            _ => {}
        }
        match self.sealed.lines.remove(&id.to_string()) {
            None => self.added_item(typed, at, typed_a_grant),
            Some(_) if !id.kind.is_in_ledger() => self.keep(typed, at),
            Some(digest) => self.reworded_item(typed, at, digest, typed_a_grant),
        }
    }

    fn is_sealed_elsewhere(&self, digest: Digest) -> bool {
        (self.original)(digest).is_some_and(|original| original.is_sealed)
    }

    fn added_item(&mut self, mut typed: Item, at: usize, typed_a_grant: bool) {
        if typed.number > HIGHEST_TYPED_NUMBER {
            typed.number = 0;
        }
        typed.number = self.reading.record.add(typed.clone()).number;
        if typed_a_grant {
            self.reading.edits.grants.insert(typed.id());
        }
        self.keep_typed(typed, at, None);
    }

    /// `digest` is that of the sealed line which `typed` stands in the place of.
    fn reworded_item(&mut self, mut typed: Item, at: usize, digest: Digest, typed_a_grant: bool) {
        let id = typed.id();
        // Where only the word `pending` was replaced, putting it back gives the sealed line.
        let undone = Some(item_line(&typed)).filter(|line| line.digest() == digest);
        let own = undone.or_else(|| self.original_line(digest)).as_ref().and_then(parse_item);
        if !id.kind.binds() {
            let own = own.unwrap_or_else(|| typed.clone());
            return self.keep_typed(typed, at, Some(&own));
        }
        let edits = &mut self.reading.edits;
        let Some(own) = own else {
            typed.text += " (reworded by hand; the wording that stands is not in this clone)";
            edits.loosened.push(id.to_string());
            if typed_a_grant {
                edits.grants.insert(id);
            }
            return self.seal(typed, at, true);
        };

        let was_granted = matches!(own.detail, Detail::Approval(Answer::Granted(_)));
        let says_no = matches!(typed.detail, Detail::Approval(Answer::Denied(_)));
        let keeps_guards = own.guards.iter().all(|guard| typed.guards.contains(guard));
        let adds_guard = own.detail == typed.detail && typed.guards.len() > own.guards.len();
        let tightens = !typed_a_grant
            && own.text == typed.text
            && keeps_guards
            && (was_granted || says_no || adds_guard);
        if typed_a_grant && !was_granted {
            edits.grants.insert(id);
        } else if !tightens {
            edits.loosened.push(id.to_string());
        }
        self.keep(own, at);
        if tightens {
            let own = self.reading.record.item(id).cloned();
            self.keep_typed(typed, at, own.as_ref());
        }
    }

    pub(super) fn deleted_item(&mut self, id: ItemId, digest: Digest) {
        if !id.kind.binds() {
            return;
        }
        self.reading.edits.loosened.push(id.to_string());
        let text = format!("{id} was deleted by hand, and its wording is not in this clone");
        if let Some(item) = self.original_line(digest).as_ref().and_then(parse_item) {
            self.keep(item, 0);
        } else if let Some(item) = parse_item(&Line::new(format!("{} {id}", id.kind.label()), text))
        {
            self.seal(item, 0, true);
        }
    }

    pub(super) fn ending_line(&mut self, key: &str, ending: Ending, digest: Digest) {
        if self.unseal(key, digest) {
            self.keep_ending(key, ending);
        } else if !self.is_sealed_elsewhere(digest) {
            self.reading.edits.endings.insert(ending.id);
        }
    }

    pub(super) fn deleted_ending(&mut self, key: &str, digest: Digest) {
        if let Some(ending) = self.original_line(digest).as_ref().and_then(parse_ending) {
            self.keep_ending(key, ending);
        }
    }

    fn keep_ending(&mut self, key: &str, ending: Ending) {
        if let Some(head) = self.sealed.heads.get(key) {
            self.reading.ledger.add(head.with(Says::Ending(ending)));
        }
    }
}
