//! The inside of a JSON string.

use std::borrow::Cow;

/// How many bytes precede the first quote, backslash or control character, eight at a time.
#[inline]
pub(super) fn plain_length(bytes: &[u8]) -> usize {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    // The subtraction sets the high bit of the first byte that is less than the limit.
    let below = |word: u64, limit: u8| word.wrapping_sub(EACH * u64::from(limit)) & !word;
    let equal = |word: u64, byte: u8| below(word ^ (EACH * u64::from(byte)), 1);

    let mut length = 0;
    while let Some(chunk) = bytes[length..].first_chunk() {
        let word = u64::from_le_bytes(*chunk);
        let found = (below(word, b' ') | equal(word, b'"') | equal(word, b'\\')) & (EACH << 7);
        if found != 0 {
            return length + found.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    length
        + bytes[length..].iter().take_while(|byte| !matches!(byte, ..b' ' | b'"' | b'\\')).count()
}

/// The text between the quotes of a sound string, with its escapes undone.
pub(super) fn unescape(mut rest: &str) -> Cow<'_, str> {
    let mut plain = plain_length(rest.as_bytes());
    if plain == rest.len() {
        return rest.into();
    }
    let mut text = String::with_capacity(rest.len());
    while let Some(&escape) = rest.as_bytes().get(plain + 1) {
        text.push_str(&rest[..plain]);
        if escape == b'u' {
            rest = push_units(&rest[plain..], &mut text);
        } else {
            text.push(match escape {
                b'b' => '\u{8}',
                b'f' => '\u{c}',
                b'n' => '\n',
                b'r' => '\r',
                b't' => '\t',
                itself => itself.into(),
            });
            rest = &rest[plain + 2..];
        }
        plain = plain_length(rest.as_bytes());
    }
    (text + rest).into()
}

/// Decodes the `\uXXXX` escapes with which `rest` starts, and returns what follows them.
fn push_units<'a>(mut rest: &'a str, text: &mut String) -> &'a str {
    // One for each byte of a lone surrogate. The digests in saved sets depend on their number.
    const INVALID: &str = "\u{fffd}\u{fffd}\u{fffd}";
    let units = std::iter::from_fn(|| {
        let (hex, after) = rest.strip_prefix("\\u")?.split_at(4);
        rest = after;
        u16::from_str_radix(hex, 16).ok()
    });
    for decoded in char::decode_utf16(units) {
        match decoded {
            Ok(c) => text.push(c),
            Err(_) => text.push_str(INVALID),
        }
    }
    rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_undone() {
        for (written, text) in [
            ("", ""),
            ("no escape in this café", "no escape in this café"),
            (r#"\"\\\/\b\f\n\r\t"#, "\"\\/\u{8}\u{c}\n\r\t"),
            (r"more than eight\nbytes\\u0041", "more than eight\nbytes\\u0041"),
            (r"caf\u00E9\n\ud83d\ude00!", "café\n😀!"),
            (r"\ud83d\u0041", "\u{fffd}\u{fffd}\u{fffd}A"),
            (r"\ude00.", "\u{fffd}\u{fffd}\u{fffd}."),
        ] {
            assert_eq!(unescape(written), text, "{written}");
        }
    }
}
