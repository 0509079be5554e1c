//! One line of a log, which a crash may have cut, padded or fused with the next.

use super::document::Document;

/// What one line of a log held.
pub(super) struct Line<'a> {
    pub document: Option<Document<'a>>,
    /// Some or all of it could not be read.
    pub damaged: bool,
}

impl<'a> Line<'a> {
    /// Whether it has the ends of an object, which a line that was cut seldom has.
    pub(super) fn looks_whole(bytes: &[u8]) -> bool {
        matches!(bytes.trim_ascii_end(), [b'{', .., b'}'])
    }

    pub(super) fn parse(bytes: &'a [u8]) -> Self {
        let parse = |bytes| Document::object(str::from_utf8(bytes).ok()?);
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        // A crash leaves NUL padding.
        let is_content = |byte: &u8| *byte != 0 && !byte.is_ascii_whitespace();
        let (Some(first), Some(last)) =
            (bytes.iter().position(is_content), bytes.iter().rposition(is_content))
        else {
            return Self { document: None, damaged: false };
        };
        let bytes = &bytes[first..=last];
        match parse(bytes) {
            Some(document) => Self { document: Some(document), damaged: false },
            None => Self { document: last_object(bytes).and_then(parse), damaged: true },
        }
    }
}

/// The whole line that was appended to a cut one, found by pairing braces from the end.
fn last_object(bytes: &[u8]) -> Option<&[u8]> {
    let (mut depth, mut in_string) = (1, false);
    for (at, byte) in bytes.strip_suffix(b"}")?.iter().enumerate().rev() {
        match byte {
            b'"' => {
                let backslashes = bytes[..at].iter().rev().take_while(|byte| **byte == b'\\');
                in_string ^= backslashes.count() % 2 == 0;
            }
            b'}' if !in_string => depth += 1,
            b'{' if !in_string && depth == 1 => return Some(&bytes[at..]),
            b'{' if !in_string => depth -= 1,
            _ => {}
        }
    }
    None
}
