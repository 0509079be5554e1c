//! Credentials known by their own shape: providers' tokens, JWTs and private keys.

use std::ops::Range;

use memchr::memmem;

use crate::{
    harmless::is_blanked,
    random::{is_hex, is_random, is_random_and_no_id, is_words},
    text::run,
    value::SAMPLE,
};

/// The most text between two lines of a key: PEM headers, or a logger's prefix.
pub(crate) const KEY_GAP: usize = 256;
const KEY_LINE: usize = 40;

/// The bytes that may follow a token's prefix.
#[derive(Clone, Copy)]
pub(crate) enum Alphabet {
    /// Capitals and digits, in a token of one fixed length.
    Upper,
    /// Hex digits, in a token of one fixed length.
    Hex,
    Alphanumeric,
    UrlSafe,
    Dotted,
    Base64,
    /// The rest of a URL.
    Path,
}

impl Alphabet {
    pub(crate) fn holds(self, byte: u8) -> bool {
        byte.is_ascii_alphanumeric()
            || match self {
                Self::Upper | Self::Hex | Self::Alphanumeric => false,
                Self::UrlSafe => matches!(byte, b'-' | b'_'),
                Self::Dotted => matches!(byte, b'-' | b'_' | b'.'),
                Self::Base64 => matches!(byte, b'/' | b'+' | b'=' | b'_'),
                Self::Path => matches!(byte, b'/' | b'-' | b'_' | b'@'),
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
        // In `cache-key-…`, the digits are a digest.
        Alphabet::Hex => {
            body.len() == least
                && is_hex(body)
                && !matches!(text[..prefix.start], [.., b'-' | b'_' | b':'])
        }
        _ => body.len() >= least && !is_slug(body),
    };
    if !fits || is_blanked(body) {
        return None;
    }
    Some(prefix.start..prefix.end + whole(rest, alphabet))
}

/// The random part of a token, after a mark such as `_live_`.
pub(crate) fn marked(text: &[u8], mark: Range<usize>, least: usize) -> Option<Range<usize>> {
    let holds = |byte| Alphabet::Dotted.holds(byte) || byte == b'~';
    let body = run(&text[mark.end..], SAMPLE, holds);
    let public = text[..mark.start].ends_with(b"pk") || text[..mark.start].ends_with(b"cache");
    if body.len() < least || public || !is_random_and_no_id(body) || is_blanked(body) {
        return None;
    }
    let body = run(&text[mark.end..], usize::MAX, holds);
    Some(mark.end..mark.end + body.strip_suffix(b".").unwrap_or(body).len())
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
        let line = run(&text[at..], usize::MAX, |byte| Alphabet::Base64.holds(byte));
        at += line.len().max(1);
        if line.len() >= KEY_LINE && line.iter().any(u8::is_ascii_uppercase) {
            end = at;
        }
    }
    (end > header_end).then_some(begin.start..end)
}

/// The length of the token that `text` starts with, less a sentence's full stop.
fn whole(text: &[u8], alphabet: Alphabet) -> usize {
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
    // One long stretch is enough, so that no real token is lost for spelling words by chance.
    let unbroken = body.split(|byte| !byte.is_ascii_alphanumeric()).any(|part| part.len() >= 24);
    !unbroken && !is_random(body) && (!mixed || is_words(body))
}
