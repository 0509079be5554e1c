//! Reading one event from a stream that may stay open, in bounded memory.
//!
//! An event may hold a tool's whole output, with the fields that matter before or after it. So the
//! stream is only scanned for where each field ends, and one that is too large becomes null.

use std::io::{BufRead as _, BufReader, Read};

use memchr::memchr;

/// Once this much of an event is kept, only small fields are.
const EVENT_BYTES: usize = 16 << 20;
const SMALL_FIELD_BYTES: usize = 64 << 10;
/// As much as a pipe holds.
const BUFFER_BYTES: usize = 64 << 10;

/// The bytes of `input` up to the end of its first JSON object or list; if none ends, all of them.
pub fn read_event(input: impl Read) -> Vec<u8> {
    let mut input = BufReader::with_capacity(BUFFER_BYTES, input);
    let mut scanner = Scanner::default();
    while let Ok(piece @ [_, ..]) = input.fill_buf() {
        let length = piece.len();
        if scanner.finds_end_in(piece) {
            break;
        }
        input.consume(length);
    }
    scanner.kept
}

#[derive(Default)]
struct Scanner {
    kept: Vec<u8>,
    /// How many brackets are open.
    depth: usize,
    in_string: bool,
    /// Whether the string so far ends in a backslash that escapes the next byte.
    is_escaped: bool,
    field: Field,
}

/// What becomes of the value of the event's field that is being read.
#[derive(Default, PartialEq)]
enum Field {
    #[default]
    NotBegun,
    KeptFrom(usize),
    Dropped,
}

impl Scanner {
    fn finds_end_in(&mut self, mut bytes: &[u8]) -> bool {
        while let [byte, rest @ ..] = bytes {
            if self.in_string {
                bytes = self.read_string(bytes);
                continue;
            }
            let is_in_event = self.depth == 1;
            if is_in_event && matches!(byte, b',' | b'}' | b']') {
                self.field = Field::NotBegun;
            }
            self.keep(&[*byte]);
            match byte {
                b'"' => self.in_string = true,
                b':' if is_in_event => self.field = Field::KeptFrom(self.kept.len()),
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' if is_in_event => {
                    // A status line of the user's own may wait for the end of the line.
                    self.kept.extend(rest.iter().take_while(|it| it.is_ascii_whitespace()));
                    return true;
                }
                b'}' | b']' => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            bytes = rest;
        }
        false
    }

    /// Reads up to the next quote, and gives what is left.
    fn read_string<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        let quote = memchr(b'"', bytes);
        let text = &bytes[..quote.unwrap_or(bytes.len())];
        let backslashes = text.iter().rev().take_while(|&&byte| byte == b'\\').count();
        let earlier = usize::from(self.is_escaped && backslashes == text.len());
        let ends_in_escape = (backslashes + earlier) % 2 == 1;
        self.in_string = quote.is_none() || ends_in_escape;
        self.is_escaped = quote.is_none() && ends_in_escape;

        let (read, rest) = bytes.split_at(quote.map_or(bytes.len(), |at| at + 1));
        self.keep(read);
        rest
    }

    fn keep(&mut self, bytes: &[u8]) {
        if self.field == Field::Dropped || self.kept.len() > 2 * EVENT_BYTES {
            return;
        }
        self.kept.extend_from_slice(bytes);
        if let Field::KeptFrom(start) = self.field
            && self.kept.len() > EVENT_BYTES.max(start + SMALL_FIELD_BYTES)
        {
            self.kept.truncate(start);
            self.kept.extend(b"null");
            self.field = Field::Dropped;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read as _;

    use super::{EVENT_BYTES, read_event};

    #[test]
    fn reading_stops_at_the_end_of_the_event_wherever_the_pieces_are_cut() {
        for (event, after) in [
            ("{}", "later"),
            ("\u{feff}{\"a\": [\"}\", {}]}", "{}"),
            (r#"{"a": "\"}\\", "b": "\\\"}"}"#, "later"),
            ("not JSON at all", ""),
            ("{", ""),
        ] {
            let input = [event, after].concat();
            for cut in 0..input.len() {
                let (first, second) = input.as_bytes().split_at(cut);
                assert_eq!(read_event(first.chain(second)), event.as_bytes(), "{event} at {cut}");
            }
        }
    }

    #[test]
    fn a_field_that_is_too_large_becomes_null() {
        let event = format!(r#"{{"a":1,"b":{{"c":"{}","d":[]}},"e":2}}"#, "x".repeat(EVENT_BYTES));
        assert_eq!(read_event(event.as_bytes()), br#"{"a":1,"b":null,"e":2}"#);
    }
}
