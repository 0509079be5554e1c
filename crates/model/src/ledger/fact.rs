//! One fact of a ledger: an adding, an answer, an ending or a step of ownership.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{
    Answer, Detail, Digest, Dispatch, Grant, Grounds, Item, ItemId, Ownership, is_default, words,
};

/// The most characters of an item's text that its ending keeps.
const ENDED_TEXT_CHARS: usize = 120;

/// Something that was recorded about one item or dispatch, or about who owns the task.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fact {
    /// Its identity.
    pub id: Digest,
    /// The identity of what it is about: the id of the fact that added that.
    pub subject: Digest,
    /// The facts that its writer saw and put it in place of. The adding goes without saying.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replaces: BTreeSet<Digest>,
    /// Higher than that of every fact that it replaces; 0 for an adding. Format 1 gives a repeated
    /// answer the same id twice, and only this says which came last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clock: u64,
    /// What it says.
    pub says: Says,
    /// Whether its wording is lost, as after a hand edit, so that any other copy of it is better.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_stand_in: bool,
}

/// What a fact says. The numbers in it are those that its writer showed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Says {
    /// The item stands like this.
    Item(Item),
    /// The item was dropped.
    Ending(Ending),
    /// The dispatch is live.
    Dispatch(Dispatch),
    /// The dispatch with this number has ended.
    DispatchEnd(u32),
    /// The task is owned like this. The dispatches are facts of their own.
    Step(Box<Ownership>),
}

/// What is kept of an item that was dropped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
    /// The id that it had.
    pub id: ItemId,
    /// The start of its text.
    pub text: String,
    /// Why it was dropped.
    pub because: String,
}

impl Ending {
    /// The ending of `item`.
    pub fn of(item: &Item, because: impl Into<String>) -> Self {
        Self {
            id: item.id(),
            text: words::clip(&item.text, ENDED_TEXT_CHARS),
            because: because.into(),
        }
    }
}

impl Fact {
    /// The fact that adds something, and so gives it its identity.
    pub fn adding(id: Digest, says: Says) -> Self {
        Self { id, subject: id, replaces: BTreeSet::new(), clock: 0, says, is_stand_in: false }
    }

    /// The ids of the facts that it replaces, the adding among them.
    pub fn replaced(&self) -> impl Iterator<Item = Digest> {
        let adding = Some(self.subject).filter(|subject| *subject != self.id);
        self.replaces.iter().copied().chain(adding)
    }

    /// The unanswered request that it is about, if it is about one.
    pub fn request(&self) -> Option<Self> {
        let Says::Item(item @ Item { detail: Detail::Approval(_), .. }) = &self.says else {
            return None;
        };
        let request = Item { detail: Detail::Approval(Answer::Pending), ..item.clone() };
        Some(Self::adding(self.subject, Says::Item(request)))
    }

    /// Takes in another copy of this fact. A formatter or a mask may have changed its wording, and
    /// every reader must settle on the same one.
    pub(super) fn merge(&mut self, mut other: Self) {
        let order = |fact: &Self| (fact.is_stand_in, serde_json::to_string(&fact.says).ok());
        if (self.is_stand_in, &self.says) != (other.is_stand_in, &other.says) {
            // A line shows the guards of all the facts behind it, so copies differ in those.
            if let (Says::Item(own), Says::Item(theirs)) = (&mut self.says, &mut other.says)
                && own.guards != theirs.guards
            {
                own.add_guards(&theirs.guards);
                own.guards.sort();
                theirs.guards.clone_from(&own.guards);
            }
            if order(&other) < order(self) {
                (self.says, self.is_stand_in) = (other.says, other.is_stand_in);
            }
        }
        self.replaces.extend(other.replaces);
        self.clock = self.clock.max(other.clock);
    }
}

impl Says {
    /// Whether it lets an agent do more than before.
    pub fn loosens(&self) -> bool {
        match self {
            Self::Item(Item { detail: Detail::Approval(answer), .. }) => {
                matches!(answer, Answer::Granted(_) | Answer::Withdrawn { .. })
            }
            Self::Item(_) | Self::Dispatch(_) => false,
            Self::Ending(_) | Self::DispatchEnd(_) | Self::Step(_) => true,
        }
    }

    /// Whether it is about who owns the task or what has been sent out.
    pub fn is_about_ownership(&self) -> bool {
        !matches!(self, Self::Item(_) | Self::Ending(_))
    }

    /// The letter and number of what it is about. A step has none.
    pub fn number(&self) -> Option<(char, u32)> {
        let of_item = |id: ItemId| Some((id.kind.letter(), id.number));
        match self {
            Self::Item(item) => of_item(item.id()),
            Self::Ending(ending) => of_item(ending.id),
            Self::Dispatch(dispatch) => Some((Dispatch::LETTER, Dispatch::number(&dispatch.id)?)),
            Self::DispatchEnd(number) => Some((Dispatch::LETTER, *number)),
            Self::Step(_) => None,
        }
    }

    /// The text of the item, or the work of the dispatch, where it has that.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Item(Item { text, .. }) | Self::Ending(Ending { text, .. }) => Some(text),
            Self::Dispatch(dispatch) => Some(&dispatch.work),
            Self::DispatchEnd(_) | Self::Step(_) => None,
        }
    }

    /// The same under another number.
    pub fn numbered(mut self, number: u32) -> Self {
        match &mut self {
            Self::Item(item) => item.number = number,
            Self::Ending(ending) => ending.id.number = number,
            Self::Dispatch(dispatch) => dispatch.id = format!("{}{number}", Dispatch::LETTER),
            Self::DispatchEnd(own) => *own = number,
            Self::Step(_) => {}
        }
        self
    }

    pub(super) fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Item(Item { text, detail, guards, .. }) => {
                let more = match detail {
                    Detail::Blocker { until: more }
                    | Detail::Approval(Answer::Withdrawn { because: more }) => Some(more),
                    Detail::Approval(
                        Answer::Granted(Grant { said, .. })
                        | Answer::Spent(said)
                        | Answer::Denied(said),
                    ) => Some(&mut said.source),
                    _ => None,
                };
                [text].into_iter().chain(more).chain(guards).collect()
            }
            Self::Ending(Ending { text, because, .. }) => vec![text, because],
            Self::Dispatch(Dispatch { work, role, .. }) => vec![work, role],
            Self::DispatchEnd(_) => Vec::new(),
            Self::Step(step) => {
                let grounds =
                    step.handover.iter_mut().map(|handover| match &mut handover.grounds {
                        Grounds::Accepted(text) | Grounds::Taken(text) => text,
                    });
                grounds.chain(step.offer.iter_mut().map(|offer| &mut offer.reason)).collect()
            }
        }
    }
}
