//! Reads a value, and judges it as strictly as its context asks.

use std::ops::Range;

use crate::{
    harmless::is_harmless,
    password::{is_literal, is_passphrase, is_password},
    random::{is_random, is_random_and_no_id},
    text::{is_quote, run},
};

/// A value is judged by this many leading bytes, which keeps a scan linear on any text.
pub(crate) const SAMPLE: usize = 128;

/// How surely the context announces a secret. Each level accepts what those before it do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Strength {
    /// It might be an id or a digest: the value must be random, and look like neither.
    Hint,
    /// Any random value.
    Generated,
    /// Also what looks like a password.
    Chosen,
    /// Also plain words, as no prose or code stands in this place.
    Literal,
}

impl Strength {
    pub(crate) fn accepts(self, value: &[u8]) -> bool {
        let fits = match self {
            Self::Hint => is_random_and_no_id(value),
            Self::Generated => is_random(value),
            Self::Chosen => is_random(value) || is_password(value),

            Self::Literal => is_random(value) || is_password(value) || is_literal(value),
        };
        fits && !is_harmless(value)
    }
}

/// The value that starts at `start`, if it is a secret in a context of that strength.
pub(crate) fn secret_at(text: &[u8], start: usize, strength: Strength) -> Option<Range<usize>> {
    if strength >= Strength::Chosen
        && let Some(phrase) = quoted_phrase(text, start)
    {
        if is_passphrase(phrase) {
            return Some(start..start + phrase.len());
        }
        // `"Tr0ub4dor and more"` is all secret, and `"Incorrect entry"` is a message.
        let first = sample(text, start);
        let whole = Strength::Chosen.accepts(first);
        return whole.then_some(start..start + phrase.len());
    }
    if !strength.accepts(sample(text, start)) {
        return None;
    }
    Some(start..start + read(text, start, usize::MAX).len())
}

/// The part of the value at `start` that it is judged by.
pub(crate) fn sample(text: &[u8], start: usize) -> &[u8] {
    let value = read(text, start, SAMPLE);
    // In a query string, `&` starts the next parameter.
    match memchr::memchr(b'&', value) {
        Some(at) if value[at..].contains(&b'=') => &value[..at],
        _ => value,
    }
}

/// The value at `start`, less the punctuation that follows it.
fn read(text: &[u8], start: usize, most: usize) -> &[u8] {
    let rest = &text[start..];
    let before = text[start - 1];
    let ends_value = |at: usize| match rest[at] {
        ..=b' ' => true,
        b'<' => rest.get(at + 1) == Some(&b'/'),
        // Curly quotes, dashes and guillemets.
        0xE2 => rest.get(at + 1) == Some(&0x80) && rest.get(at + 2) != Some(&0xA6),
        0xC2 => rest.get(at + 1) == Some(&0xBB),
        b'\\' => matches!(rest.get(at + 1), Some(b'n' | b'r' | b'"')),
        byte if is_quote(before) => byte == before,
        byte => is_quote(byte) || byte == b',' || byte == b';',
    };
    let most = most.min(rest.len());
    let value = &rest[..(0..most).position(ends_value).unwrap_or(most)];
    let last = value.iter().rposition(|byte| !b".:?)]}*|\\".contains(byte));
    &value[..last.map_or(0, |last| last + 1)]
}

/// Several words between two quotes.
fn quoted_phrase(text: &[u8], start: usize) -> Option<&[u8]> {
    let quote = text[start - 1];
    // Backticks hold commands.
    if quote != b'"' && quote != b'\'' {
        return None;
    }
    let phrase = run(&text[start..], SAMPLE, |byte| byte != quote && byte >= b' ');
    let closed = text.get(start + phrase.len()) == Some(&quote);
    Some(phrase).filter(|phrase| closed && phrase.contains(&b' '))
}
