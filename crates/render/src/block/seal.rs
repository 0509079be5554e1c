//! The facts comment of a block. A digest of its bytes is the revision's id.

mod format1;
mod format2;
mod packing;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use wtk_model::{Bookkeeping, Cover, Digest, Fact, Ledger, Revision, Says, Timestamp, is_default};

use super::header::{self, BEGIN, Header};
use super::line::raw_lines;

/// The version of the block format that this program writes.
const VERSION: u64 = 2;

const FACTS: &str = "wtk-handoff:facts";
pub(super) const END: &str = "<!-- wtk-handoff:end -->";

/// Why a block gives no record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// A later release wrote it, in this format version.
    Newer(u64),
    /// It is damaged; this says how, as a noun phrase.
    Broken(&'static str),
}

/// All that the comment holds, in whichever format.
#[derive(Clone, Debug, Default)]
pub(super) struct Sealed {
    pub(super) task: String,
    pub(super) revision: u64,
    pub(super) parent: Option<Digest>,
    /// When it was written, so that the same change made twice gives two revisions.
    pub(super) written: Timestamp,
    /// A digest of all the visible lines together.
    pub(super) text: Option<Digest>,
    /// A digest of each line that a hand edit must not loosen, by its item's id or its label.
    pub(super) lines: BTreeMap<String, Digest>,
    /// The fact that each of those lines spells, less what it says. Format 1 has none.
    pub(super) heads: BTreeMap<String, Head>,
    /// What each granted approval covers, by its id.
    pub(super) covers: BTreeMap<String, Vec<Cover>>,
    /// The ledger, less the facts that lines spell.
    pub(super) ledger: Ledger,
    pub(super) books: Bookkeeping,
}

/// What a fact has that its line does not show.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Head {
    pub(super) id: Digest,
    pub(super) rest: Descent,
}

/// The part of a [`Head`] that a plain adding has no need of.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Descent {
    #[serde(rename = "of", skip_serializing_if = "is_default")]
    subject: Option<Digest>,
    #[serde(skip_serializing_if = "is_default")]
    replaces: BTreeSet<Digest>,
    #[serde(skip_serializing_if = "is_default")]
    clock: u64,
    /// The fact's own number, where the line shows another.
    #[serde(skip_serializing_if = "is_default")]
    number: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    is_stand_in: bool,
}

impl Head {
    /// The head of `fact`, whose line shows the number `shown`.
    pub(super) fn of(fact: &Fact, shown: u32) -> Self {
        let rest = Descent {
            subject: Some(fact.subject).filter(|subject| *subject != fact.id),
            replaces: fact.replaces.clone(),
            clock: fact.clock,
            number: fact.says.number().map(|(_, own)| own).filter(|own| *own != shown),
            is_stand_in: fact.is_stand_in,
        };
        Self { id: fact.id, rest }
    }

    /// The whole fact, given what its line says.
    pub(super) fn with(&self, says: Says) -> Fact {
        let Descent { subject, replaces, clock, number, is_stand_in } = self.rest.clone();
        let says = match number {
            Some(number) => says.numbered(number),
            None => says,
        };
        Fact {
            id: self.id,
            subject: subject.unwrap_or(self.id),
            replaces,
            clock,
            says,
            is_stand_in,
        }
    }
}

impl Sealed {
    /// The block's first line.
    pub(super) fn header(&self) -> String {
        let former_names = self.ledger.names.iter().filter(|name| **name != self.task);
        let header =
            Header { task: self.task.clone(), former_names: former_names.cloned().collect() };
        header.line(VERSION, self.revision)
    }

    /// The facts comment, and the revision that it seals.
    pub(super) fn comment(self) -> (String, Revision) {
        let (number, parent) = (self.revision, self.parent);
        let json = packing::pack(&format2::write(self));
        let id = Digest::of([&json]);
        (format!("<!-- {FACTS} {id} {json} -->"), Revision { number, id, parent })
    }

    /// Reads the facts of `block`, if its version is known and its seal is whole.
    pub(super) fn open(block: &str) -> Result<(Self, Revision), Unreadable> {
        let header = raw_lines(block).find_map(|line| comment(line, BEGIN)).unwrap_or_default();
        match header::format_of(header) {
            Some(1..=VERSION) => {}
            Some(newer @ 1..) => return Err(Unreadable::Newer(newer)),
            _ => return Err(Unreadable::Broken("a block with no format version")),
        }
        let mut comments = raw_lines(block).filter_map(|line| comment(line, FACTS));
        let (Some(facts), None) = (comments.next(), comments.next()) else {
            return Err(Unreadable::Broken("a block without its one line of facts"));
        };
        let open = || {
            let (id, json) = facts.split_once(' ')?;
            let id = id.parse().ok().filter(|id| *id == Digest::of([json]))?;
            // A merge may pair the first line of one format with the facts of the other.
            let sealed = format2::read(&packing::unpack(json)).or_else(|| format1::read(json))?;
            let revision = Revision { number: sealed.revision, id, parent: sealed.parent };
            Some((sealed, revision))
        };
        open().ok_or(Unreadable::Broken("a block whose line of facts was altered"))
    }
}

/// What follows `name` in a comment that is the whole of `line`.
fn comment<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let inner = line.trim_ascii().strip_prefix("<!--")?.strip_suffix("-->")?;
    Some(inner.trim_ascii().strip_prefix(name)?.trim_ascii())
}

/// The task that a facts comment names, whether or not its seal is whole.
pub(super) fn task_of_facts(line: &str) -> Option<String> {
    let (_, rest) = line.split_once(r#"{"task":"#)?;
    serde_json::Deserializer::from_str(&packing::unpack(rest)).into_iter().next()?.ok()
}
