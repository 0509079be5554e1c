//! The marks with which people call a thing done, or not yet.

use super::words::{self, Names};

/// What a mark says. Where marks disagree, the greater one counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum StatusMark {
    Done,
    Open,
}

const DONE_SIGNS: [char; 7] = ['✅', '✓', '✔', '☑', '☒', '🟢', '🆗'];
const OPEN_SIGNS: [char; 11] = ['❌', '✗', '✘', '☐', '⬜', '🔲', '⏳', '🚧', '🔴', '🟡', '🔄'];
const DONE: Names = &[
    "done",
    "pass",
    "passed",
    "passes",
    "passing",
    "closed",
    "verified",
    "complete",
    "completed",
    "proven",
    "green",
    "ok",
    "met",
    "resolved",
    "feito",
    "feita",
    "concluíd*",
    "fechad*",
    "verificad*",
    "passou",
    "resolvid*",
    "hecho",
    "completad*",
    "cerrad*",
    "resuelt*",
];
const OPEN: Names = &[
    "open",
    "pending",
    "todo",
    "wip",
    "progress",
    "fail",
    "failed",
    "fails",
    "failing",
    "blocked",
    "remaining",
    "remain",
    "remains",
    "unproven",
    "pendente*",
    "pendiente*",
    "falhou",
];

/// What one word or sign says.
pub(crate) fn of_word(word: &str) -> Option<StatusMark> {
    if word.starts_with(DONE_SIGNS) || words::is(word, DONE) {
        Some(StatusMark::Done)
    } else if word.starts_with(OPEN_SIGNS) || words::is(word, OPEN) {
        Some(StatusMark::Open)
    } else {
        None
    }
}

/// Whether `c` is a tick, a cross or the like, or the selector that draws one as an emoji.
pub(crate) fn is_sign(c: char) -> bool {
    !c.is_ascii() && (DONE_SIGNS.contains(&c) || OPEN_SIGNS.contains(&c) || c == '\u{fe0f}')
}

/// What a whole cell or field says, as in `done at 4f2a91c` or `[x]`.
pub(crate) fn of_value(value: &str) -> Option<StatusMark> {
    let word = words::of(value).next().unwrap_or_default();
    match of_word(value).or_else(|| of_word(word)) {
        None if words::is(word, &["x", "y", "yes", "sim", "sí"]) => Some(StatusMark::Done),
        said => said,
    }
}

/// `text` without the marks at its ends, and what they said.
///
/// A word is a mark only when something sets it apart: brackets, a dash, capitals or bold. So
/// `the job is done` keeps its last word, and `the job ends - done` does not.
pub(crate) fn unmark(text: &str, is_bold: impl Fn(&str) -> bool) -> (&str, Option<StatusMark>) {
    let (text, leading) = leading(text, &is_bold);
    let (text, trailing) = trailing(text, &is_bold);
    (text, leading.max(trailing))
}

/// The same, for the start alone.
pub(crate) fn leading(text: &str, is_bold: impl Fn(&str) -> bool) -> (&str, Option<StatusMark>) {
    let (mut rest, mut said) = (text.trim(), None);
    while let Some((status, after)) = first_mark(rest, said.is_some(), &is_bold) {
        said = said.max(Some(status));
        rest = after.trim_start();
    }
    (if said.is_some() { after_separator(rest).unwrap_or(rest) } else { rest }, said)
}

/// What follows the dash or colon that `text` starts with.
pub(crate) fn after_separator(text: &str) -> Option<&str> {
    let rest = text.trim_start().strip_prefix(['-', '–', '—', ':'])?;
    (!rest.starts_with('-')).then(|| rest.trim_start())
}

fn first_mark(
    text: &str,
    follows_mark: bool,
    is_bold: impl Fn(&str) -> bool,
) -> Option<(StatusMark, &str)> {
    const LONGEST: usize = 48;
    if text.starts_with(is_sign) {
        return Some((of_word(text)?, text.trim_start_matches(is_sign)));
    }
    if let Some(inner) = text.strip_prefix(['[', '(']) {
        let (inner, rest) =
            inner.split_at(inner.bytes().take(LONGEST).position(|b| b"])".contains(&b))?);
        let status = match inner {
            "x" | "X" if text.starts_with('[') => StatusMark::Done,
            " " | "\n" => StatusMark::Open,
            _ => phrase(inner)?,
        };
        return Some((status, &rest[1..]));
    }
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    let set_apart = rest.starts_with([':', ' ', '\n']) && after_separator(rest).is_some();
    let stressed = rest.starts_with([' ', '\n'])
        && (word == "DONE" || is_bold(text) && words::is(word, &["done", "pass", "passed"]));
    let status = of_word(word)?;
    // "Open: the file is read" is a claim. After a sign, as in "⏳ Open:", it is a mark.
    let is_mark =
        rest.is_empty() || stressed || set_apart && (status == StatusMark::Done || follows_mark);
    is_mark.then_some((status, rest))
}

fn trailing(text: &str, is_bold: impl Fn(&str) -> bool) -> (&str, Option<StatusMark>) {
    let mut found = (text, None);
    let (mut rest, mut said) = (text, None);
    while !rest.is_empty() {
        let (before, word) = last_word(rest);
        let status = match token(word) {
            Some(status) => status,
            None if said.is_none() && is_count(word) => None,
            None => break,
        };
        said = said.max(status);
        let previous = last_word(before).1;
        let stressed = word.starts_with(is_sign) || is_capitals(word) || is_bold(word);
        let set_apart = word.starts_with(['(', '['])
            || matches!(word, "-" | "--" | "–" | "—" | "·" | "|" | "Status:" | "Result:")
            || status.is_some() && (previous.is_empty() || previous.ends_with(['.', ')']))
            || status.is_some() && stressed && !takes_object(previous, word);
        if set_apart && said.is_some() {
            found = (before, said);
        }
        rest = before;
    }
    found
}

/// Splits off the last word, or the signs that are glued to its end.
fn last_word(text: &str) -> (&str, &str) {
    let unsigned = text.trim_end_matches(is_sign).len();
    let spaced = text.bytes().rposition(|byte| byte.is_ascii_whitespace()).map_or(0, |at| at + 1);
    let (before, word) = text.split_at(if unsigned < text.len() { unsigned } else { spaced });
    (before.trim_end(), word)
}

/// What a text made of nothing but marks and their details says.
fn phrase(text: &str) -> Option<StatusMark> {
    text.split_whitespace().try_fold(None, |said, word| Some(said.max(token(word)?)))?
}

/// What `word` says if it can be part of a mark: a status, or a detail such as a commit or date.
#[expect(clippy::option_option, reason = "no part of a mark, or a part that states no status")]
fn token(word: &str) -> Option<Option<StatusMark>> {
    const DETAIL: Names = &["at", "in", "on", "em", "en", "commit", "status", "result"];
    let core = word.trim_matches(|c: char| !c.is_alphanumeric() && !is_sign(c));
    let is_reference = core.len() >= 7 && core.bytes().all(|b| b.is_ascii_hexdigit() || b == b'-');
    if is_reference || !word.contains('`') && (core.is_empty() || words::is(core, DETAIL)) {
        return Some(None);
    }
    let status = if matches!(word, "[x]" | "[X]") { Some(StatusMark::Done) } else { of_word(core) };
    // A verb tells what the code does: "- fails closed" is not "- fails open".
    let is_verb = matches!(core, "passes" | "fail" | "fails" | "remain" | "remains");
    status.filter(|_| !is_verb && !word.contains(['`', '"', '\'', '“'])).map(Some)
}

/// Whether `word` is a part of `(12 tests)` or `12/12`.
fn is_count(word: &str) -> bool {
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    word == "tests)"
        || word.strip_prefix('(').is_some_and(is_number)
        || word
            .trim_matches(['(', ')'])
            .split_once('/')
            .is_some_and(|(a, b)| a == b && is_number(a))
}

fn is_capitals(word: &str) -> bool {
    !word.contains(char::is_lowercase)
}

/// Whether a sentence cannot end at `word`, so that the `mark` after it belongs to the sentence.
fn takes_object(word: &str, mark: &str) -> bool {
    const SHOWS: Names = &["prints", "shows", "displays", "mostra", "muestra", "→", "="];
    const OTHERS: Names = &[
        "to", "is", "are", "as", "be", "a", "an", "the", "or", "and", "not", "with", "of", "from",
        "print", "show", "return*", "say*", "reports", "reads", "become*", "stay*", "remain*",
        "gives", "yields", "logs", "emits", "marked", "status", "state", "verdict", "must",
        "shall", "200", "é", "para", "como", "ou",
    ];
    words::is(word, SHOWS)
        || word.ends_with(':')
        || !mark.starts_with(is_sign) && words::is(word, OTHERS)
}
