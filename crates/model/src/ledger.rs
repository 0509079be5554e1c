//! The ledger: what binds a task, as a set of facts that only grows.
//!
//! Git swaps files freely, so no one revision can be trusted to have all that binds. Ledgers are
//! [joined](Ledger::join) instead, in any order and any number of times, to the same result.

mod fact;
mod format1;
#[cfg(test)]
mod tests;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

pub use self::fact::{Ending, Fact, Says};
use crate::{CheckId, Digest, Dispatch, ObjectId, TaskId, is_default};

/// The facts of one task that one copy of its record has, or that several have together.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    /// The task's random id. It has several if it was begun in several clones.
    #[serde(skip_serializing_if = "is_default")]
    pub ids: BTreeSet<Digest>,
    /// The ids of other tasks that had its name, or that its file was copied from.
    #[serde(skip_serializing_if = "is_default")]
    pub namesakes: BTreeSet<Digest>,
    /// Every name that it has had, if it was ever renamed.
    #[serde(skip_serializing_if = "is_default")]
    pub names: BTreeSet<String>,
    /// The last number given out for each id letter.
    #[serde(skip_serializing_if = "is_default")]
    pub counters: BTreeMap<char, u32>,
    /// The new number of each subject whose own was given out twice.
    #[serde(skip_serializing_if = "is_default")]
    pub numbers: BTreeMap<Digest, u32>,
    /// The highest epoch of ownership that was ever shown.
    #[serde(skip_serializing_if = "is_default")]
    pub epoch: u64,
    /// The agents whose `accept` came too late, each with the epoch at which another had won.
    #[serde(skip_serializing_if = "is_default")]
    pub too_late: BTreeMap<String, u64>,
    /// The checks that have failed at some time. Marks follow the branch's history, as its checks do.
    #[serde(skip_serializing_if = "is_default")]
    pub marks: BTreeMap<CheckId, Mark>,
    #[serde(with = "as_list", skip_serializing_if = "is_default")]
    facts: BTreeMap<Digest, Fact>,
}

impl Ledger {
    /// Every fact, replaced or not.
    pub fn facts(&self) -> impl Iterator<Item = &Fact> {
        self.facts.values()
    }

    /// The fact with this id.
    pub fn fact(&self, id: Digest) -> Option<&Fact> {
        self.facts.get(&id)
    }

    /// Adds a fact, or what this copy of it knows more.
    pub fn add(&mut self, fact: Fact) {
        match self.facts.entry(fact.id) {
            Entry::Vacant(place) => drop(place.insert(fact)),
            Entry::Occupied(mut own) => own.get_mut().merge(fact),
        }
    }

    /// Adds all that `other` has.
    pub fn join(&mut self, other: &Self) {
        self.ids.extend(&other.ids);
        self.namesakes.extend(&other.namesakes);
        self.names.extend(other.names.iter().cloned());
        keep_highest(&mut self.counters, &other.counters);
        keep_highest(&mut self.numbers, &other.numbers);
        keep_highest(&mut self.too_late, &other.too_late);
        self.join_marks(other);
        self.epoch = self.epoch.max(other.epoch);
        for fact in other.facts() {
            if self.fact(fact.id) != Some(fact) {
                self.add(fact.clone());
            }
        }
    }

    /// Adds the marks of `other` that are later than our own.
    pub fn join_marks(&mut self, other: &Self) {
        keep_highest(&mut self.marks, &other.marks);
    }

    /// Puts a mark that says `failed` in the place of the one that `check` has.
    pub fn mark(&mut self, check: &CheckId, change: impl FnOnce(&mut Mark)) {
        let old = self.marks.get(check).copied().unwrap_or_default();
        let mut new = old;
        change(&mut new);
        if new != old {
            self.marks.insert(check.clone(), Mark { turn: old.turn.saturating_add(1), ..new });
        }
    }

    /// The facts that no other replaces.
    pub fn current(&self) -> impl Iterator<Item = &Fact> {
        let mut replaced_at = HashMap::<Digest, u64>::new();
        for fact in self.facts() {
            for id in fact.replaced() {
                let clock = replaced_at.entry(id).or_default();
                *clock = fact.clock.max(*clock);
            }
        }
        let is_replaced = move |fact: &Fact| {
            replaced_at.get(&fact.id).is_some_and(|at| fact.clock == 0 || *at > fact.clock)
        };
        self.facts().filter(move |fact| !is_replaced(fact))
    }

    /// The ledger as it is stored: without the facts that are replaced, whose ids stay named.
    pub fn compacted(&self) -> Self {
        let mut compact = self.filtered(|_| false);
        for mut fact in self.current().cloned() {
            let mut unread: Vec<Digest> = fact.replaced().collect();
            while let Some(id) = unread.pop() {
                let earlier = self.fact(id).into_iter().flat_map(|it| &it.replaces);
                unread.extend(earlier.filter(|id| **id != fact.id && fact.replaces.insert(**id)));
            }
            fact.replaces.remove(&fact.subject);
            compact.add(fact);
        }
        compact
    }

    /// What of this ledger counts wherever it was read: all that stands, but no ending, grant or
    /// step of ownership. A request that was granted or withdrawn is pending.
    pub fn without_loosening(&self) -> Self {
        let compact = self.compacted();
        let mut strict = compact.filtered(|fact| !fact.says.loosens());
        for request in compact.facts().filter(|it| it.says.loosens()).filter_map(Fact::request) {
            strict.add(request);
        }
        strict
    }

    /// The same ledger with only the facts that `keep` picks.
    pub fn filtered(&self, keep: impl Fn(&Fact) -> bool) -> Self {
        let facts = self.facts().filter(|fact| keep(fact));
        Self {
            ids: self.ids.clone(),
            namesakes: self.namesakes.clone(),
            names: self.names.clone(),
            counters: self.counters.clone(),
            numbers: self.numbers.clone(),
            epoch: self.epoch,
            too_late: self.too_late.clone(),
            marks: self.marks.clone(),
            facts: facts.map(|fact| (fact.id, fact.clone())).collect(),
        }
    }

    /// The part that clones share on a remote: who owns the task, and what has been sent out.
    pub fn of_ownership(&self) -> Self {
        let Self { mut counters, mut numbers, epoch, facts, .. } =
            self.filtered(|it| it.says.is_about_ownership());
        counters.retain(|letter, _| *letter == Dispatch::LETTER);
        numbers.retain(|subject, _| facts.values().any(|fact| fact.subject == *subject));
        Self { counters, numbers, epoch, facts, ..Self::default() }
    }

    /// Every text that somebody gave, to be changed in place.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.facts.values_mut().flat_map(|fact| fact.says.texts_mut())
    }
}

fn keep_highest<K: Ord + Clone, N: Ord + Copy>(own: &mut BTreeMap<K, N>, other: &BTreeMap<K, N>) {
    for (key, number) in other {
        let own = own.entry(key.clone()).or_insert(*number);
        *own = (*number).max(*own);
    }
}

/// Whether a check is failing. Of two marks the later counts, and of two as late, a failure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Mark {
    /// How often the check's mark has changed.
    pub turn: u32,
    /// The wording in which it failed, until it passes in that wording or a change is accepted.
    #[serde(skip_serializing_if = "is_default")]
    pub failed: Option<Digest>,
    /// The most tests that ran while it failed, until as many pass or fewer are accepted.
    #[serde(skip_serializing_if = "is_default")]
    pub tests: u64,
}

/// What tells one piece of work from another of the same name, where their ids do not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outline {
    /// The digest of its objective.
    pub objective: Option<Digest>,
    /// The commit at its last checkpoint.
    pub head: Option<ObjectId>,
    /// The branch at its last checkpoint.
    pub branch: Option<String>,
    /// Whether it was marked done.
    pub is_done: bool,
    /// Whether it has an open approval or a blocker.
    pub is_waiting: bool,
}

/// A ledger as a journal keeps it: the facts that count on every branch of this repository.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeptLedger {
    /// The task, as it was then called.
    pub task: TaskId,
    /// How its work then stood.
    pub outline: Outline,
    /// The facts.
    pub ledger: Ledger,
    /// Whether it has all that the journal kept of this task before, so that a reader may stop.
    pub is_whole: bool,
}

/// Facts carry their ids, so they are stored as a list.
mod as_list {
    use std::collections::BTreeMap;

    use serde::{Deserialize as _, Deserializer, Serializer};

    use super::{Digest, Fact};

    type Facts = BTreeMap<Digest, Fact>;

    pub(super) fn serialize<S: Serializer>(facts: &Facts, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(facts.values())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Facts, D::Error> {
        Ok(Vec::<Fact>::deserialize(from)?.into_iter().map(|fact| (fact.id, fact)).collect())
    }
}
