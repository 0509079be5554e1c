//! The criteria that a check cites: `(EXP-01, AC 2, 3)`.

use std::collections::HashSet;
use std::fmt::Display;

use crate::prose::ids;

/// No author means a longer range.
const LONGEST_RANGE: usize = 50;
/// Nor does one check cite more than this through its ranges.
const MOST_IN_RANGES: usize = 1_000;

/// Adds what `claim` cites to `cited`, and returns it without a closing bracket of citations.
///
/// That bracket changes whenever criteria are renumbered, and the claim does not.
pub(super) fn split_off<'a>(claim: &'a str, cited: &mut Vec<String>) -> &'a str {
    let mut kept = claim;
    let mut from = 0;
    for piece in claim.split_inclusive(')') {
        if let Some((before, inner)) = piece.strip_suffix(')').and_then(|p| p.rsplit_once('(')) {
            let is_last = matches!(&claim[from + piece.len()..], "" | ".");
            if read(inner, false, cited) && is_last && from + before.len() > 0 {
                kept = claim[..from + before.len()].trim_end();
            }
        }
        from += piece.len();
    }
    let mut seen = HashSet::new();
    cited.retain(|id| seen.insert(id.clone()));
    kept
}

/// What a table's column of criteria cites, where a bare number is enough.
pub(super) fn in_cell(cell: &str) -> Vec<String> {
    let mut cited = Vec::new();
    read(cell, true, &mut cited);
    cited
}

/// Whether a cell is `3` or `AC 1, 2 (export)`, and not a criterion in words.
pub(super) fn is_only_numbers(cell: &str) -> bool {
    let numbers = cell.split('(').next().unwrap_or_default();
    read(numbers, true, &mut Vec::new())
}

/// The id of the criterion with this number.
pub(super) fn numbered(number: impl Display) -> String {
    format!("AC {number}")
}

/// Splits `AC 3`, `AC3` or `AC-3` into its number and the rest.
pub(super) fn split_numbered(text: &str) -> Option<(u32, &str)> {
    let rest =
        ["ACs", "AC", "criteria", "criterion"].iter().find_map(|word| text.strip_prefix(word));
    ids::number(rest?.trim_start_matches([' ', '\n', '-']))
}

/// Reads a list of citations, and says whether it holds nothing else.
fn read(text: &str, mut numbering: bool, cited: &mut Vec<String>) -> bool {
    const NOT_CRITERIA: [&str; 7] = ["AD-", "ADR-", "SHA-", "UTF-", "ISO-", "RFC-", "CVE-"];
    let mut only_citations = true;
    for part in text.split([',', ';']).map(str::trim) {
        let number = split_numbered(part).or_else(|| ids::number(part).filter(|_| numbering));
        numbering = number.is_some();
        if let Some((first, rest)) = number {
            let end = rest.strip_prefix(['-', '–']).and_then(ids::number);
            let (last, rest) = end.unwrap_or((first, rest));
            let length = if cited.len() < MOST_IN_RANGES { LONGEST_RANGE } else { 1 };
            cited.extend((first..=last).take(length).map(numbered));
            only_citations &= rest.is_empty();
        } else if let Some((id, "")) = ids::split_hyphenated(part)
            && !NOT_CRITERIA.iter().any(|prefix| id.starts_with(prefix))
        {
            cited.push(id.to_owned());
        } else {
            only_citations = false;
        }
    }
    only_citations
}
