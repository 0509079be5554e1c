//! The model: which facts a clone can see, and what stands among them. It knows nothing of blocks.

use std::collections::{BTreeMap, BTreeSet};

/// What a fact says of its subject, strictest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    /// An item that was added, or a dispatch that was started.
    Standing,
    Denied,
    Pending,
    Withdrawn,
    Granted,
    Ended,
}

impl Status {
    fn tightens(self) -> bool {
        matches!(self, Self::Standing | Self::Denied | Self::Pending)
    }
}

/// Facts, by their places in [`Model::facts`].
pub(super) type Facts = BTreeSet<usize>;

/// The status of each subject that has not ended. A subject is an item's text, which is unique.
pub(super) type Statuses = BTreeMap<String, Status>;

struct Fact {
    subject: String,
    status: Status,
    replaces: Facts,
}

/// What a clone has from its own writes, in all of its worktrees and on all of its branches.
#[derive(Default)]
struct Memory {
    kept: Facts,
    /// Items that a write saw only as ended. They may come back when the ending is out of sight.
    faint: Facts,
}

#[derive(Default)]
pub(super) struct Model {
    facts: Vec<Fact>,
    clones: [Memory; 2],
}

impl Model {
    /// The facts that count in `clone`, where Git shows `in_sight` and `recover` shows `shown`.
    ///
    /// `shown` decides nothing but whether a faint item has come back.
    pub(super) fn seen(&self, clone: usize, in_sight: &Facts, shown: &Statuses) -> Facts {
        let Memory { kept, faint } = &self.clones[clone];
        let back = faint.iter().filter(|&&fact| shown.contains_key(&self.facts[fact].subject));
        kept.iter().chain(in_sight).chain(back).copied().collect()
    }

    /// Of the facts that nothing replaces, the strictest about each subject.
    pub(super) fn statuses(&self, seen: &Facts) -> Statuses {
        let mut statuses = Statuses::new();
        for fact in seen.difference(&self.replaced(seen)).map(|&fact| &self.facts[fact]) {
            let status = statuses.entry(fact.subject.clone()).or_insert(fact.status);
            *status = fact.status.min(*status);
        }
        statuses.retain(|_, status| *status != Status::Ended);
        statuses
    }

    /// What counts of the facts of a branch whose merge is not yet committed: requests, and all
    /// that tightens there.
    pub(super) fn merging(&self, theirs: &Facts) -> Facts {
        let replaced = self.replaced(theirs);
        let counts = |fact: &usize| {
            let Fact { status, replaces, .. } = &self.facts[*fact];
            let is_request = *status == Status::Pending && replaces.is_empty();
            is_request || (status.tightens() && !replaced.contains(fact))
        };
        theirs.iter().copied().filter(counts).collect()
    }

    fn replaced(&self, facts: &Facts) -> Facts {
        facts.iter().flat_map(|&fact| &self.facts[fact].replaces).copied().collect()
    }

    /// A command in `clone` makes a fact, which replaces all that it has `seen` of the subject.
    pub(super) fn make(&mut self, clone: usize, seen: &mut Facts, subject: &str, status: Status) {
        let replaces =
            seen.iter().copied().filter(|&it| self.facts[it].subject == subject).collect();
        seen.insert(self.facts.len());
        self.clones[clone].kept.insert(self.facts.len());
        self.facts.push(Fact { subject: subject.to_owned(), status, replaces });
    }

    /// A write in `clone` stores what it has `seen`. Of that, only what tightens stays in force.
    /// An answer that another has replaced is not stored.
    pub(super) fn store(&mut self, clone: usize, seen: &Facts) {
        let statuses = self.statuses(seen);
        let replaced = self.replaced(seen);
        let is_stored = |fact: &&usize| {
            let Fact { status, replaces, .. } = &self.facts[**fact];
            status.tightens() && (replaces.is_empty() || !replaced.contains(fact))
        };
        let Memory { kept, faint } = &mut self.clones[clone];
        for &fact in seen.iter().filter(is_stored) {
            if statuses.contains_key(&self.facts[fact].subject) {
                kept.insert(fact);
            } else {
                faint.insert(fact);
            }
        }
    }
}
