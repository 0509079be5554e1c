//! The one pass over the text, which tries each rule where its anchor stands.

use std::ops::Range;

use crate::{Credential, rules::RULES, text::run};

const FILTER_BITS: u32 = 15;
const SLOT_BITS: u32 = 10;

/// The rules, by the first bytes of their anchors. Rows count from 1, and 0 is none.
struct Index {
    /// Whether an anchor may start here, by [`filter_slot`].
    filter: [bool; 1 << FILTER_BITS],
    /// The first row to try, by [`row_slot`].
    first: [u8; 1 << SLOT_BITS],
    /// For each row, the next in the same slot.
    next: [u8; 256],
}

/// The compiler fills it in, where a regex or an Aho-Corasick automaton would have to be built at
/// each start of the program.
static INDEX: Index = {
    assert!(RULES.len() < 256);
    let mut index = Index { filter: [false; _], first: [0; _], next: [0; _] };
    let mut row = u8::MAX;
    while row > 0 {
        if row as usize <= RULES.len() {
            let anchor = RULES[row as usize - 1].anchor;
            let mut start = [anchor[0], anchor[1], anchor[2], 0];
            index.next[row as usize] = index.first[row_slot(start)];
            index.first[row_slot(start)] = row;
            while start[3] <= FOURTH_BITS {
                if anchor.len() == 3 || anchor[3] & FOURTH_BITS == start[3] {
                    index.filter[filter_slot(start)] = true;
                }
                start[3] += 1;
            }
        }
        row -= 1;
    }
    index
};

/// Enough of a fourth byte to tell `contraseña` from `config`, and so little that an anchor of
/// three bytes takes few slots.
const FOURTH_BITS: u8 = 0b111;

const fn filter_slot(start: [u8; 4]) -> usize {
    hash(start, FOURTH_BITS, FILTER_BITS)
}

const fn row_slot(start: [u8; 4]) -> usize {
    hash(start, 0, SLOT_BITS)
}

/// Hashes three bytes, whatever their case, and the given bits of the fourth.
const fn hash(start: [u8; 4], fourth: u8, bits: u32) -> usize {
    let folded = u32::from_le_bytes(start) & u32::from_le_bytes([!0x20, !0x20, !0x20, fourth]);
    (folded.wrapping_mul(0x9E37_79B1) >> (u32::BITS - bits)) as usize
}

/// The first credential whose anchor starts in `within`. Rules see the text around it too.
pub(crate) fn scan(text: &[u8], within: Range<usize>) -> Option<Credential> {
    let searched = &text[..text.len().min(within.end + 3)];
    let mut at = within.start;
    loop {
        at += next_anchor(searched.get(at..)?)?;
        let mut row = usize::from(INDEX.first[row_slot(*text[at..].first_chunk()?)]);
        while row > 0 {
            let rule = &RULES[row - 1];
            if let Some(mut range) = rule.secret(text, at) {
                // A bounded read may have stopped inside a character.
                range.end += run(&text[range.end..], 3, |byte| byte & 0xC0 == 0x80).len();
                return Some(Credential { kind: rule.kind, range });
            }
            row = usize::from(INDEX.next[row]);
        }
        at += 1;
    }
}

/// The first place in `text` where an anchor may start.
fn next_anchor(text: &[u8]) -> Option<usize> {
    let may_start = |start: &[u8; 4]| INDEX.filter[filter_slot(*start)];
    // Eight places share one branch.
    let mut at = 0;
    while let Some(block) = text[at..].first_chunk::<11>()
        && !block.array_windows().fold(false, |any, start| any | may_start(start))
    {
        at += 8;
    }
    Some(at + text[at..].array_windows().position(may_start)?)
}
