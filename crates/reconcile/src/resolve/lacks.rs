//! What the task has and the block in its file does not.

use wtk_model::{Fact, Ledger, Reading, Record, Says, words};

use super::{LedgerCopy, Origin};
use crate::ledger::showing;

/// Something that stands, or has ended, and that the block does not say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lack {
    /// What it is, such as `L1` or `the ending of B2`.
    pub what: String,
    /// Where it was seen: in a commit, if any has it.
    pub origin: Origin,
}

/// What `record` has from `copies` that would change what the ledger `in_file` shows.
pub(super) fn find(record: &Record, in_file: &Ledger, copies: &[LedgerCopy]) -> Vec<Lack> {
    let new: Vec<&Fact> =
        record.ledger.current().filter(|it| in_file.fact(it.id).is_none()).collect();
    if new.is_empty() {
        return Vec::new();
    }
    let block = showing(in_file.clone());
    let in_block: Vec<&Fact> =
        block.shown.keys().filter_map(|id| block.facts_behind(id).next()).collect();
    let is_missed = |id: &str, fact: &Fact| {
        if is_ending(fact) {
            let is_about_it =
                |own: &Fact| record.facts_behind(id).any(|it| it.subject == own.subject);
            return in_block.iter().any(|own| !is_ending(own) && is_about_it(own));
        }
        let says = fact.says.clone().numbered(0);
        in_block.iter().all(|own| own.says.clone().numbered(0) != says)
    };

    let mut missed: Vec<(String, &Fact)> = shown_facts(record)
        .filter(|(id, fact)| in_file.fact(fact.id).is_none() && is_missed(id, fact))
        .map(|(id, fact)| (name(id, fact), fact))
        .collect();
    let (own, now) = (&block.books.ownership, &record.books.ownership);
    if (&own.owner, &own.offer, &own.rivals) != (&now.owner, &now.offer, &now.rivals) {
        let step = new.iter().find(|fact| matches!(fact.says, Says::Step(_)));
        missed.extend(step.map(|step| ("a step of ownership".to_owned(), *step)));
    }

    let lack = |(what, fact): (String, &Fact)| {
        let having = copies.iter().filter(|copy| copy.ledger.fact(fact.id).is_some());
        let copy = having.min_by_key(|copy| !matches!(copy.origin, Origin::Commit(_)))?;
        Some(Lack { what, origin: copy.origin.clone() })
    };
    missed.into_iter().filter_map(lack).collect()
}

/// For each side of a conflict, a sentence on what only that side has.
pub(super) fn by_side(record: &Record, sides: &[Reading]) -> Vec<String> {
    let [ours, theirs] = sides else { return Vec::new() };
    let only_in = |side: &Reading, other: &Reading| {
        let is_only_here = |fact: &Fact| {
            side.ledger.fact(fact.id).is_some() && other.ledger.fact(fact.id).is_none()
        };
        let facts = shown_facts(record).filter(|(_, fact)| is_only_here(fact));
        let mut names: Vec<String> = facts.map(|(id, fact)| described(id, fact)).collect();
        if record.ledger.current().any(|it| matches!(it.says, Says::Step(_)) && is_only_here(it)) {
            names.push("a step of ownership".into());
        }
        if names.is_empty() {
            "nothing that the other lacks".into()
        } else {
            words::some_of(names, 30)
        }
    };
    vec![
        format!("From our side: {}", only_in(ours, theirs)),
        format!("From their side: {}", only_in(theirs, ours)),
    ]
}

/// Each id, with the fact that is shown for it.
fn shown_facts(record: &Record) -> impl Iterator<Item = (&str, &Fact)> {
    record.shown.keys().filter_map(|id| Some((id.as_str(), record.facts_behind(id).next()?)))
}

fn is_ending(fact: &Fact) -> bool {
    matches!(fact.says, Says::Ending(_) | Says::DispatchEnd(_))
}

fn name(id: &str, fact: &Fact) -> String {
    if is_ending(fact) { format!("the ending of {id}") } else { id.to_owned() }
}

/// The name, and the start of its text.
fn described(id: &str, fact: &Fact) -> String {
    match fact.says.text() {
        Some(text) => format!("{} ({})", name(id, fact), words::clip(text, 60)),
        None => name(id, fact),
    }
}
