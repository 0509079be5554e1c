//! From a block back to its record.
//!
//! A hand edit may reword the next action or add to what binds. It cannot loosen: a binding line
//! that no longer has its sealed digest is taken from another copy of the block.

mod items;
mod position;

use std::cell::LazyCell;
use std::collections::HashMap;

use wtk_model::{Digest, HandEdits, Reading, Record, Revision};

use super::line::{Line, lines_of};
use super::seal::{Sealed, Unreadable};
use super::spelling::{is_ending, parse_ending, parse_item};

/// The revision that `block` holds.
pub fn revision_of(block: &str) -> Result<Revision, Unreadable> {
    Sealed::open(block).map(|(_, revision)| revision)
}

/// Reads `block`. `copies` gives other copies of it, and is asked only after a hand edit.
pub fn decode(block: &str, copies: impl FnOnce() -> Vec<String>) -> Result<Reading, Unreadable> {
    let (sealed, revision) = Sealed::open(block)?;
    Ok(read(block, sealed, revision, copies))
}

/// What the lines of a broken block say, as if each had been typed by hand: no grant, no result.
pub fn salvage(block: &str, copies: impl FnOnce() -> Vec<String>) -> Reading {
    let revision = Revision { id: Digest::of([block]), ..Revision::default() };
    read(block, Sealed::default(), revision, copies)
}

struct Decoder<'a> {
    /// Each line is crossed off as it is accounted for.
    sealed: Sealed,
    /// The line with this digest, if another copy has it.
    original: &'a dyn Fn(Digest) -> Option<Original>,
    reading: Reading,
}

/// A line of another copy of the block.
#[derive(Clone)]
struct Original {
    line: Line,
    /// Whether we wrote it there, and it was not typed.
    is_sealed: bool,
}

fn originals(copies: &[String]) -> HashMap<Digest, Original> {
    let lines = copies.iter().flat_map(|copy| lines_of(copy));
    let mut originals: HashMap<_, _> =
        lines.map(|(_, line)| (line.digest(), Original { line, is_sealed: false })).collect();
    for (sealed, _) in copies.iter().filter_map(|copy| Sealed::open(copy).ok()) {
        for digest in sealed.lines.into_values() {
            originals.entry(digest).and_modify(|original| original.is_sealed = true);
        }
    }
    originals
}

fn read(
    block: &str,
    mut sealed: Sealed,
    revision: Revision,
    copies: impl FnOnce() -> Vec<String>,
) -> Reading {
    let lines: Vec<_> =
        lines_of(block).into_iter().map(|(at, line)| (at, line.digest(), line)).collect();
    let touched = sealed.text != Some(Digest::combine(lines.iter().map(|(_, digest, _)| *digest)));
    let reading = Reading {
        task: std::mem::take(&mut sealed.task),
        record: Record { books: std::mem::take(&mut sealed.books), ..Record::default() },
        ledger: std::mem::take(&mut sealed.ledger),
        revision,
        edits: HandEdits { touched, ..HandEdits::default() },
        ..Reading::default()
    };
    let originals = LazyCell::new(|| originals(&copies()));
    let mut decoder =
        Decoder { sealed, original: &|digest| originals.get(&digest).cloned(), reading };

    // Intact lines claim their ids first, so that an edited copy of one counts as an addition.
    let mut edited = Vec::new();
    for (at, digest, line) in lines {
        match (parse_item(&line), parse_ending(&line)) {
            (Some(item), _) if decoder.unseal(&item.id().to_string(), digest) => {
                decoder.keep(item, at);
            }
            (Some(item), _) => edited.push((item, at, digest)),
            (None, Some(ending)) => decoder.ending_line(&line.label, ending, digest),
            (None, None) => decoder.other_line(&line, digest),
        }
    }
    // Kind by kind, each is added at the end of the list, and moves no other.
    edited.sort_by_key(|(item, ..)| item.id().kind);
    for (item, at, digest) in edited {
        decoder.edited_item(item, at, digest);
    }
    for (key, digest) in std::mem::take(&mut decoder.sealed.lines) {
        match key.parse() {
            Ok(id) => decoder.deleted_item(id, digest),
            Err(()) if is_ending(&key) => decoder.deleted_ending(&key, digest),
            Err(()) => decoder.deleted_line(&key, digest),
        }
    }
    decoder.reading
}

impl Decoder<'_> {
    /// Crosses the line `key` off the sealed ones, if it still has its digest.
    fn unseal(&mut self, key: &str, digest: Digest) -> bool {
        self.sealed.lines.get(key) == Some(&digest) && self.sealed.lines.remove(key).is_some()
    }

    /// The line that had this digest before somebody edited or deleted it.
    fn original_line(&self, digest: Digest) -> Option<Line> {
        (self.original)(digest).map(|original| original.line)
    }
}
