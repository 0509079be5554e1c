//! Credentials in HTTP headers whose value has parts of its own.

use std::ops::Range;

use crate::{
    random::is_words,
    text::{is_quote, run},
    value::{self, Strength},
};

/// Where the header's value starts, in HTTP, in code or after a flag.
fn value_start(text: &[u8], name_end: usize) -> Option<usize> {
    let gap = run(&text[name_end..], 24, |byte| is_quote(byte) || b" \t:=>,]*\\".contains(&byte));
    if gap.is_empty() { None } else { Some(name_end + gap.len()) }
}

/// What follows `Authorization`, with a scheme of any name or none.
pub(crate) fn authorization(text: &[u8], name_end: usize) -> Option<Range<usize>> {
    let start = value_start(text, name_end)?;
    if &text[name_end..start] == b" " {
        return None;
    }
    let scheme = run(&text[start..], 20, |byte| byte.is_ascii_alphanumeric() || byte == b'-');
    let after = start + scheme.len() + 1;
    if scheme.is_empty() || text.get(after - 1) != Some(&b' ') {
        return value::secret_at(text, start, Strength::Generated);
    }
    if scheme.eq_ignore_ascii_case(b"basic") {
        // A short user and password make too little Base64 to look random.
        let pair = run(&text[after..], 16, |byte| byte.is_ascii_alphanumeric() || byte == b'=');
        let mixed = pair.iter().skip(1).any(u8::is_ascii_uppercase)
            && pair.iter().any(u8::is_ascii_lowercase);
        if (8..16).contains(&pair.len()) && pair.len() % 4 == 0 && mixed && !is_words(pair) {
            return value::secret_at(text, after, Strength::Generated)
                .or(Some(after..after + pair.len()));
        }
    }
    value::secret_at(text, start, Strength::Generated)
        .or_else(|| value::secret_at(text, after, Strength::Generated))
}

/// From the first random value in `Cookie: a=1; b=2` to the last.
pub(crate) fn cookies(text: &[u8], name_end: usize) -> Option<Range<usize>> {
    let mut at = value_start(text, name_end)?;
    let mut secrets: Option<Range<usize>> = None;
    for _ in 0..16 {
        let name = run(&text[at..], 64, |b| b.is_ascii_alphanumeric() || b"_-.".contains(&b));
        if text.get(at + name.len()) != Some(&b'=') {
            break;
        }
        let start = at + name.len() + 1;
        let end = match value::secret_at(text, start, Strength::Generated) {
            Some(secret) => {
                secrets.get_or_insert(secret.clone()).end = secret.end;
                secret.end
            }
            None => start + value::sample(text, start).len(),
        };
        // The stream masker looks only so far ahead.
        if text.get(end) != Some(&b';') || end - name_end > 4096 {
            break;
        }
        at = end + run(&text[end..], 2, |byte| byte == b';' || byte == b' ').len();
    }
    secrets
}
