//! The facts that a record of format 1 stands for.
//!
//! That format had no identities and kept no endings. Identities are made from the content, so that
//! every reader makes the same ones. Endings are inferred where one revision follows another.

use std::collections::{BTreeSet, HashMap};

use super::{Ending, Fact, Ledger, Says};
use crate::{Answer, Detail, Digest, DispatchState, Grant, Item, Ownership};

const UNKNOWN_REASON: &str = "its reason is not on record here";

impl Fact {
    /// The fact that `item` stands, with its kind, id and text for its identity.
    pub fn from_content(item: Item) -> Self {
        let subject =
            Digest::combine([Digest::of([item.id().to_string()]), Digest::of_words(&item.text)]);
        let mut state = Vec::new();
        match &item.detail {
            Detail::Approval(Answer::Granted(Grant { said, covers, .. })) => {
                state.extend(["granted", &said.source].map(Digest::of_words));
                state.extend(covers.iter().flat_map(|cover| &cover.holds));
            }
            Detail::Approval(Answer::Denied(said)) => {
                state.extend(["denied", &said.source].map(Digest::of_words));
            }
            Detail::Approval(Answer::Withdrawn { because }) => {
                state.extend(["withdrawn", because].map(Digest::of_words));
            }
            Detail::Blocker { until } => state.push(Digest::of_words(until)),
            _ => {}
        }
        Self::in_state(subject, state, Says::Item(item))
    }

    /// Whether it is a step of format 1, where only the epoch says which step came later.
    pub fn is_ordered_by_epoch(&self) -> bool {
        self.subject == step_subject()
    }

    /// A fact about `subject`. With no `state` it is the adding.
    fn in_state(subject: Digest, mut state: Vec<Digest>, says: Says) -> Self {
        let adding = Self::adding(subject, says);
        if state.is_empty() {
            return adding;
        }
        state.push(subject);
        Self { id: Digest::combine(state), ..adding }
    }
}

fn step_subject() -> Digest {
    Digest::of(["ownership in format 1"])
}

impl Ledger {
    /// Stands among a ledger's ids for the one that a task of format 1 did not have.
    pub fn format_1_id() -> Digest {
        Digest::of(["a task in format 1"])
    }

    /// The facts that an ownership of format 1 stands for.
    pub fn from_format_1(ownership: &Ownership) -> Self {
        let mut ledger = Self { epoch: ownership.epoch, ..Self::default() };
        if ownership.dispatched > 0 {
            ledger.counters.insert(crate::Dispatch::LETTER, ownership.dispatched);
        }
        if ownership.owner.is_some() {
            let step = ownership.step();
            let state = vec![Digest::of(serde_json::to_string(&step))];
            ledger.add(Fact::in_state(step_subject(), state, Says::Step(step.into())));
        }
        for dispatch in &ownership.dispatches {
            let subject = Digest::of([&dispatch.id, &dispatch.work, &dispatch.role]);
            let state = match dispatch.state {
                DispatchState::Pending => Vec::new(),
                _ => vec![Digest::of([dispatch.to_string()])],
            };
            ledger.add(Fact::in_state(subject, state, Says::Dispatch(dispatch.clone())));
        }
        ledger
    }

    /// What happened between this ledger of format 1 and `later`, which is revision `clock`: each
    /// answer or state that took another's place, and an ending for each thing that is gone.
    pub fn changes_to(
        &self,
        later: &Self,
        clock: u64,
        reason: impl Fn(&Item) -> Option<String>,
    ) -> Self {
        let now: HashMap<Digest, &Fact> = later.facts().map(|fact| (fact.subject, fact)).collect();
        let mut changes = Self::default();
        for old in self.facts() {
            let ended = |says| Fact::in_state(old.subject, vec![Digest::of(["ended"])], says);
            let new = match (now.get(&old.subject), &old.says, old.says.number()) {
                (Some(new), ..) if new.id == old.id => continue,
                (Some(new), ..) => (*new).clone(),
                (None, Says::Item(item), _) => {
                    let reason = reason(item);
                    let ending = Ending::of(item, reason.as_deref().unwrap_or(UNKNOWN_REASON));
                    Fact { is_stand_in: reason.is_none(), ..ended(Says::Ending(ending)) }
                }
                (None, Says::Dispatch(_), Some((_, number))) => ended(Says::DispatchEnd(number)),
                (None, ..) => continue,
            };
            changes.add(Fact { replaces: BTreeSet::from([old.id]), clock, ..new });
        }
        changes
    }
}
