//! The small phrases that messages share.

use std::fmt::Display;

use crate::{CheckId, Timestamp};

/// The items with commas between them.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    joined(items, ", ")
}

/// The items with `separator` between them.
pub fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// The first `most` of the items, and how many more there are.
pub fn some_of<T: Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = list(items.by_ref().take(most));
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// `1 commit`, `2 commits`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `text` cut to at most `most` characters, with a mark where it was cut.
pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        None => text.to_owned(),
        Some(_) => text.chars().take(most.saturating_sub(1)).chain(['…']).collect(),
    }
}

/// `text` as a sentence: it ends with exactly one stop.
pub fn sentence(text: &str) -> String {
    if text.ends_with(['.', '?', '!', '…']) { text.to_owned() } else { format!("{text}.") }
}

/// A time as people read it: `2026-01-02 12:00 UTC`.
pub fn minute(at: Timestamp) -> String {
    at.strftime("%Y-%m-%d %H:%M UTC").to_string()
}

/// `word` as one argument of a POSIX shell.
pub fn shell_word(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "-_./:@+,=".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// What follows a next action: ` (needs C1; after C2; independent of A1)`, or nothing.
pub fn conditions(
    needs: &[CheckId],
    after: &[CheckId],
    independent_of: impl IntoIterator<Item = impl Display>,
) -> String {
    let parts =
        [("needs", list(needs)), ("after", list(after)), ("independent of", list(independent_of))];
    let parts = parts.into_iter().filter(|(_, ids)| !ids.is_empty());
    match joined(parts.map(|(name, ids)| format!("{name} {ids}")), "; ") {
        none if none.is_empty() => none,
        parts => format!(" ({parts})"),
    }
}

/// Somebody else's `text`, marked as theirs.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\\\""))
}
