//! Ids such as `C1`, alone and in ranges.

use std::ops::RangeInclusive;

/// The ids with one prefix and a run of numbers: `C2`, or `C1-C4`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ids<'a> {
    pub(crate) prefix: &'a str,
    pub(crate) numbers: RangeInclusive<u32>,
}

/// Splits an id of up to three capitals and a number off the start of `text`.
pub(crate) fn split(text: &str) -> Option<(&str, &str)> {
    let letters = text.bytes().take_while(u8::is_ascii_uppercase).count();
    let digits = digits(&text[letters..]);
    let (id, rest) = text.split_at(letters + digits);
    let is_whole = !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    if !is_whole || !(1..=3).contains(&letters) || !(1..=9).contains(&digits) {
        return None;
    }
    Some((id, rest))
}

/// Splits an id with hyphens, such as `EXP-01` or `ADR-2026-018`, off the start of `text`.
pub(crate) fn split_hyphenated(text: &str) -> Option<(&str, &str)> {
    let letters = text.bytes().take_while(u8::is_ascii_uppercase).count();
    let mut rest = &text[letters..];
    while let Some(number) = rest.strip_prefix('-').filter(|number| digits(number) > 0) {
        rest = &number[digits(number)..];
    }
    let id = &text[..text.len() - rest.len()];
    if letters == 0 || id.len() == letters || rest.starts_with(char::is_alphanumeric) {
        return None;
    }
    Some((id, rest))
}

/// The prefix and number of an id that [`split`] gave.
pub(crate) fn key(id: &str) -> (&str, u32) {
    let (prefix, number) = id.split_at(id.bytes().take_while(u8::is_ascii_uppercase).count());
    (prefix, number.parse().unwrap_or_default())
}

/// How many digits the id at the start of `text` is padded to: 2 for `C01`, and 0 for `C1`.
pub(crate) fn padded_width(text: &str) -> usize {
    let number = text.trim_start_matches(|c: char| c.is_ascii_uppercase());
    if number.starts_with('0') { digits(number) } else { 0 }
}

/// Splits an id or a range off the start of `text`: `C1`, `C1-C4`, `C1–4`, `C1..C4`, `C1 to C4`.
pub(crate) fn split_range(text: &str) -> Option<(Ids<'_>, &str)> {
    let (id, rest) = split(text)?;
    let (prefix, first) = key(id);
    let end = ["-", "–", "...", "..", "…", "to ", "through ", "a "].iter().find_map(|join| {
        let after = rest.trim_start().strip_prefix(join)?;
        let glued = if rest.starts_with(join) { Some(after) } else { None };
        let (last, rest) = number(after.trim_start().strip_prefix(prefix).or(glued)?)?;
        (last > first).then_some((last, rest))
    });
    let (last, rest) = end.unwrap_or((first, rest));
    Some((Ids { prefix, numbers: first..=last }, rest))
}

/// The ids and ranges that `text` starts with, as in `C1, C3-C5 and C7`.
pub(crate) fn list(text: &str) -> impl Iterator<Item = Ids<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let next = rest.trim_start_matches([' ', ',', '/', '+', '&', '`']);
        let (ids, after) = split_range(next.strip_prefix("and ").unwrap_or(next))?;
        rest = after;
        Some(ids)
    })
}

/// Splits a number off the start of `text`.
pub(crate) fn number(text: &str) -> Option<(u32, &str)> {
    let (number, rest) = text.split_at(digits(text));
    Some((number.parse().ok()?, rest))
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}
