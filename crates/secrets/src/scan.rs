//! The one pass over the text, which tries each rule where its anchor stands.

use std::ops::Range;

use crate::{Credential, rules::RULES};

const SLOT_BITS: u32 = 14;

/// The rules, by the hash of their anchors' first three bytes. Rows count from 1, and 0 is none.
struct Index {
    /// The first row in each slot.
    first: [u8; 1 << SLOT_BITS],
    /// For each row, the next in the same slot.
    next: [u8; 256],
}

/// The compiler fills it in, where a regex or an Aho-Corasick automaton would have to be built at
/// each start of the program.
static INDEX: Index = {
    assert!(RULES.len() < 256);
    let mut index = Index { first: [0; _], next: [0; _] };
    let mut row = u8::MAX;
    while row > 0 {
        if row as usize <= RULES.len() {
            let anchor = RULES[row as usize - 1].anchor;
            let slot = slot([anchor[0], anchor[1], anchor[2], 0]);
            index.next[row as usize] = index.first[slot];
            index.first[slot] = row;
        }
        row -= 1;
    }
    index
};

/// Hashes the first three bytes, whatever their case. It takes four, which are a single load.
const fn slot(bytes: [u8; 4]) -> usize {
    let folded = u32::from_le_bytes(bytes) | 0x0020_2020;
    // The shift drops the fourth byte.
    (folded.wrapping_mul(0x9E37_79B1 << 8) >> (u32::BITS - SLOT_BITS)) as usize
}

/// The first credential whose anchor starts in `within`. Rules see the text around it too.
pub(crate) fn scan(text: &[u8], within: Range<usize>) -> Option<Credential> {
    let searched = &text[..text.len().min(within.end + 3)];
    let mut at = within.start;
    loop {
        at += next_anchor(searched.get(at..)?)?;
        let mut row = usize::from(INDEX.first[slot(*text[at..].first_chunk()?)]);
        while row > 0 {
            let rule = &RULES[row - 1];
            if let Some(range) = rule.secret(text, at) {
                return Some(Credential { kind: rule.kind, range });
            }
            row = usize::from(INDEX.next[row]);
        }
        at += 1;
    }
}

/// The first place in `text` where an anchor may start.
fn next_anchor(text: &[u8]) -> Option<usize> {
    let first_row = |start: &[u8; 4]| INDEX.first[slot(*start)];
    // Eight places share one branch.
    let mut at = 0;
    while let Some(block) = text[at..].first_chunk::<11>()
        && block.array_windows().fold(0, |rows, start| rows | first_row(start)) == 0
    {
        at += 8;
    }
    Some(at + text[at..].array_windows().position(|start| first_row(start) > 0)?)
}
