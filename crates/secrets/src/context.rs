//! Credentials known by what stands before them: a name, a header or a URL's user.

use std::ops::Range;

use crate::value::{self, SAMPLE, run};

/// How much of the text before an anchor a rule may read.
pub(crate) const LOOK_BEHIND: usize = 32;

/// What a value must look like to count.
#[derive(Clone, Copy)]
pub(crate) enum Strength {
    /// A person may have made it up.
    Chosen,
    /// Random.
    Generated,
    /// Random, and named as a secret sort of key: a cache key is a digest.
    Key,
}

const SECRET_KEYS: &[&str] = &[
    "access",
    "account",
    "api",
    "app",
    "auth",
    "encryption",
    "master",
    "private",
    "secret",
    "signing",
];

/// The value in `name=value`, `name: value`, `"name": "value"`, `**Name**: value` and the like.
pub(crate) fn assignment(
    text: &[u8],
    name: Range<usize>,
    strength: Strength,
) -> Option<Range<usize>> {
    let skip = |at: usize, bytes: &[u8]| at + run(&text[at..], 24, |b| bytes.contains(&b)).len();
    let sign = skip(name.end, b"\"'`*]\\ \t");
    let after_sign = match &text[sign..] {
        [b':' | b'=', next, ..] if *next == text[sign] => return None,
        [b':', b'=', ..] | [b'=', b'>', ..] => sign + 2,
        [b':' | b'=', ..] => sign + 1,
        _ => return None,
    };
    let start = skip(after_sign, b"\"'`*\\ \t");
    secret_at(text, start, |value| match strength {
        Strength::Generated => value::is_random(value),
        Strength::Key => names_secret_key(&text[..name.start]) && value::is_random(value),
        Strength::Chosen => {
            // Prose and code put a space or a colon here; a shell or `.env` file does not.
            let literal = text[name.end] == b'=' && text[name.start + 1].is_ascii_uppercase();
            value::is_random(value) || value::is_password(value) || (literal && value.len() >= 12)
        }
    })
}

pub(crate) fn bearer(text: &[u8], start: usize) -> Option<Range<usize>> {
    secret_at(text, start, value::is_random)
}

/// `Basic` is a common word, so it counts only after the header's name.
pub(crate) fn basic(text: &[u8], scheme: Range<usize>) -> Option<Range<usize>> {
    let before = &text[scheme.start.saturating_sub(LOOK_BEHIND)..scheme.start];
    if !value::mentions(before, "authorization") {
        return None;
    }
    secret_at(text, scheme.end, |value| {
        value.len() >= 8
            && value[1..].iter().any(u8::is_ascii_uppercase)
            && value.iter().any(u8::is_ascii_lowercase)
            && !value::is_words(value)
    })
}

/// The password in `user:password@host`, which starts at `start`.
pub(crate) fn url_password(text: &[u8], start: usize) -> Option<Range<usize>> {
    let authority =
        run(&text[start..], 2048, |byte| byte.is_ascii_graphic() && !b"/\"'`,\\".contains(&byte));
    let at_sign = memchr::memrchr(b'@', authority)?;
    let colon = memchr::memchr(b':', &authority[..at_sign])?;
    let (user, password) = (&authority[..colon], &authority[colon + 1..at_sign]);
    let host = &authority[at_sign + 1..];
    let local = host.starts_with(b"localhost") || host.starts_with(b"127.0.0.1");
    let port = run(password, 5, |byte| byte.is_ascii_digit()).len();
    let is_query = port > 0 && password.get(port) == Some(&b'?');
    let real = password.len() >= 3
        && !is_query
        && password != user
        && !user.iter().any(|byte| b"?#{".contains(byte))
        && !value::is_placeholder(password)
        && (!local || value::is_password(password) || value::is_random(password));
    real.then(|| start + colon + 1..start + at_sign)
}

fn names_secret_key(before: &[u8]) -> bool {
    let before = match before {
        [name @ .., b'_' | b'-' | b' ' | b'.'] | name => name,
    };
    SECRET_KEYS.iter().any(|sort| {
        before[before.len().saturating_sub(sort.len())..].eq_ignore_ascii_case(sort.as_bytes())
    })
}

/// The value that starts at `start`, if it is no stand-in and `is_real` agrees.
fn secret_at(text: &[u8], start: usize, is_real: impl Fn(&[u8]) -> bool) -> Option<Range<usize>> {
    let quote = Some(text[start - 1]).filter(|byte| b"\"'`".contains(byte));
    let value = |most| {
        let value = run(&text[start..], most, |byte| match quote {
            Some(quote) => byte != quote && byte > b' ',
            None => byte > b' ' && !b"\"'`,;".contains(&byte),
        });
        let last = value.iter().rposition(|byte| !b".:)]}*\\".contains(byte));
        &value[..last.map_or(0, |last| last + 1)]
    };
    let sample = value(SAMPLE);
    // In a query string, `&` starts the next parameter.
    let parameter = memchr::memchr(b'&', sample).filter(|&at| sample[at..].contains(&b'='));
    let sample = &sample[..parameter.unwrap_or(sample.len())];
    if !is_real(sample) || value::is_placeholder(sample) || value::is_reference(sample) {
        return None;
    }
    Some(start..start + value(usize::MAX).len())
}
