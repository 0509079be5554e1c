//! Credentials known by their own shape: providers' tokens, JWTs and private keys.

use std::ops::Range;

use memchr::memmem;

use crate::value::{self, SAMPLE, run};

/// The most text between two lines of a key: PEM headers, or a logger's prefix.
pub(crate) const KEY_GAP: usize = 256;
const KEY_LINE: usize = 40;

/// The bytes that may follow a token's prefix.
#[derive(Clone, Copy)]
pub(crate) enum Alphabet {
    /// Capitals and digits, in a token of one fixed length.
    Upper,
    Alphanumeric,
    UrlSafe,
    Dotted,
    Path,
}

impl Alphabet {
    pub(crate) fn holds(self, byte: u8) -> bool {
        byte.is_ascii_alphanumeric()
            || match self {
                Self::Upper | Self::Alphanumeric => false,
                Self::UrlSafe => matches!(byte, b'-' | b'_'),
                Self::Dotted => matches!(byte, b'-' | b'_' | b'.'),
                Self::Path => matches!(byte, b'/' | b'+' | b'='),
            }
    }
}

pub(crate) fn token(
    text: &[u8],
    prefix: Range<usize>,
    alphabet: Alphabet,
    least: usize,
) -> Option<Range<usize>> {
    if !starts_word(text, prefix.start) {
        return None;
    }
    let rest = &text[prefix.end..];
    let body = run(rest, SAMPLE, |byte| alphabet.holds(byte));
    let fits = match alphabet {
        Alphabet::Upper => body.len() == least && !body.iter().any(u8::is_ascii_lowercase),
        _ => body.len() >= least,
    };
    if !fits || value::is_blanked(body) || is_slug(body) {
        return None;
    }
    Some(prefix.start..prefix.end + whole(rest, alphabet))
}

pub(crate) fn jwt(text: &[u8], at: usize) -> Option<Range<usize>> {
    if !starts_word(text, at) {
        return None;
    }
    let part = |from: usize| run(&text[from..], 4096, |byte| Alphabet::UrlSafe.holds(byte)).len();
    let dot = at + part(at);
    if dot - at < 12 || text.get(dot) != Some(&b'.') || part(dot + 1) < 12 {
        return None;
    }
    Some(at..at + whole(&text[at..], Alphabet::Dotted))
}

/// A PEM private key, to its last line if the footer is missing. A header alone is no secret.
pub(crate) fn private_key(text: &[u8], begin: Range<usize>) -> Option<Range<usize>> {
    let label = run(&text[begin.end..], 48, |byte| byte.is_ascii_alphanumeric() || byte == b' ');
    memmem::find(label, b"PRIVATE KEY")?;
    let header_end = begin.end + label.len();
    let (mut at, mut end) = (header_end, header_end);
    while at < text.len() && at - end <= KEY_GAP {
        if let Some(footer) = text[at..].strip_prefix(b"-----END ") {
            if end > header_end {
                let label = run(footer, 48, |byte| byte.is_ascii_uppercase() || byte == b' ');
                let dashes = run(&footer[label.len()..], 5, |byte| byte == b'-');
                end = text.len() - footer.len() + label.len() + dashes.len();
            }
            break;
        }
        let line = run(&text[at..], usize::MAX, |byte| Alphabet::Path.holds(byte));
        at += line.len().max(1);
        if line.len() >= KEY_LINE && line.iter().any(u8::is_ascii_uppercase) {
            end = at;
        }
    }
    (end > header_end).then_some(begin.start..end)
}

/// The length of the token that `text` starts with, less a sentence's full stop.
pub(crate) fn whole(text: &[u8], alphabet: Alphabet) -> usize {
    let token = run(text, usize::MAX, |byte| alphabet.holds(byte));
    token.iter().rposition(|&byte| byte != b'.').map_or(0, |last| last + 1)
}

/// An escape such as `\n`, `%20` or a colour ends in a letter or digit, yet parts two words.
fn starts_word(text: &[u8], at: usize) -> bool {
    match &text[..at] {
        [.., b'\\', _] | [.., b'%', _, _] | [.., b'[' | b'0'..=b'9', b'm'] | [] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}

/// `sk-learn-pipeline-notes` is a name.
fn is_slug(body: &[u8]) -> bool {
    let mixed = body.iter().any(u8::is_ascii_uppercase) && body.iter().any(u8::is_ascii_lowercase);
    body.split(|byte| !byte.is_ascii_alphanumeric())
        .all(|part| part.len() < 12 || (part.len() < 16 && value::is_words(part)))
        && (!mixed || value::is_words(body))
}
