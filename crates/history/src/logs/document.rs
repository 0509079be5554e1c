//! Checks a JSON text and notes where each of its values lies, in one pass.
//!
//! A tool's output is a long string five levels down. With `serde_json`'s raw values it would be
//! scanned again at every level, and with its `Value` every inline image would be copied.

use super::escapes::plain_length;

/// A JSON text whose syntax is sound. Its strings are still escaped.
pub(crate) struct Document<'a> {
    text: &'a str,
    /// Every value and key, in the order in which they start.
    nodes: Vec<Node>,
    pub has_escaped_key: bool,
}

#[derive(Clone, Copy)]
struct Node {
    start: u32,
    end: u32,
    /// The index that follows those of this node and all that it holds. Until an array or object
    /// is closed, the index of the one around it.
    next: u32,
}

const TOP: u32 = u32::MAX;

impl<'a> Document<'a> {
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        u32::try_from(text.len()).ok()?;
        let nodes = Vec::with_capacity(48);
        let mut parser =
            Parser { bytes: text.as_bytes(), at: 0, nodes, open: TOP, has_escaped_key: false };
        parser.document()?;
        Some(Self { text, nodes: parser.nodes, has_escaped_key: parser.has_escaped_key })
    }

    /// A node as it is written. The whole document is node 0.
    #[inline]
    pub(super) fn source(&self, node: usize) -> &'a str {
        let Node { start, end, .. } = self.nodes[node];
        &self.text[start as usize..end as usize]
    }

    /// The node of a key's value, if `object` is one and has the key spelled with no escape.
    #[inline]
    pub(super) fn field(&self, object: usize, key: &str) -> Option<usize> {
        let bytes = self.text.as_bytes();
        if bytes[self.nodes[object].start as usize] != b'{' {
            return None;
        }
        let mut node = object + 1;
        while node < self.after(object) {
            let Node { start, end, .. } = self.nodes[node];
            if &bytes[start as usize + 1..end as usize - 1] == key.as_bytes() {
                return Some(node + 1);
            }
            node = self.after(node + 1);
        }
        None
    }

    #[inline]
    pub(super) fn after(&self, node: usize) -> usize {
        self.nodes[node].next as usize
    }
}

struct Parser<'a> {
    bytes: &'a [u8],
    at: usize,
    nodes: Vec<Node>,
    /// The innermost array or object that is not closed yet.
    open: u32,
    has_escaped_key: bool,
}

#[allow(clippy::cast_possible_truncation, reason = "the text's length fits")]
impl Parser<'_> {
    /// A loop in place of recursion, so that no nesting is too deep.
    fn document(&mut self) -> Option<()> {
        let mut is_first = self.value()?;
        while self.open != TOP {
            let is_object = self.bytes[self.nodes[self.open as usize].start as usize] == b'{';
            if self.take(if is_object { b'}' } else { b']' }) {
                self.close();
                is_first = false;
                continue;
            }
            if !is_first && !self.take(b',') {
                return None;
            }
            if is_object {
                self.key()?;
            }
            is_first = self.value()?;
        }
        self.peek().is_none().then_some(())
    }

    fn key(&mut self) -> Option<()> {
        if self.peek()? != b'"' {
            return None;
        }
        let start = self.at;
        self.has_escaped_key |= self.string()?;
        self.note(start, self.nodes.len() as u32 + 1);
        self.take(b':').then_some(())
    }

    /// Reads a whole value, or only opens an array or object, and then returns true.
    fn value(&mut self) -> Option<bool> {
        let (first, start, index) = (self.peek()?, self.at, self.nodes.len() as u32);
        match first {
            b'{' | b'[' => {
                self.at += 1;
                self.note(start, self.open);
                self.open = index;
                return Some(true);
            }
            b'"' => _ = self.string()?,
            _ => self.literal()?,
        }
        self.note(start, index + 1);
        Some(false)
    }

    fn note(&mut self, start: usize, next: u32) {
        self.nodes.push(Node { start: start as u32, end: self.at as u32, next });
    }

    fn close(&mut self) {
        let next = self.nodes.len() as u32;
        let node = &mut self.nodes[self.open as usize];
        node.end = self.at as u32;
        self.open = std::mem::replace(&mut node.next, next);
    }

    /// Returns whether the string has an escape.
    #[inline]
    fn string(&mut self) -> Option<bool> {
        let (mut at, mut is_escaped) = (self.at + 1, false);
        loop {
            at += plain_length(&self.bytes[at..]);
            at += match &self.bytes[at..] {
                [b'"', ..] => break,
                [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
                [b'\\', b'u', hex @ ..] if hex.get(..4)?.iter().all(u8::is_ascii_hexdigit) => 6,
                _ => return None,
            };
            is_escaped = true;
        }
        self.at = at + 1;
        Some(is_escaped)
    }

    fn literal(&mut self) -> Option<()> {
        let rest = &self.bytes[self.at..];
        let is_inside = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let word = &rest[..rest.iter().take_while(is_inside).count()];
        self.at += word.len();
        serde_json::from_slice::<serde::de::IgnoredAny>(word).ok().map(drop)
    }

    /// The next byte that is not white space.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.bytes.get(self.at)? {
                b' ' | b'\t' | b'\n' | b'\r' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    #[inline]
    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;
    use serde::de::IgnoredAny;

    use super::*;

    const SOUND: &str = r#"{"a":[1,-2.5e3,{},[]], "b\n":{"c":null,"d":"é long \u00e9\\\" text"}}"#;
    const PIECES: &[&str] =
        &["", "{", "}", "[", "]", ",", ":", "\"", "\\", " ", "\t", "0", "e", "true", "\"k\":"];

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(4000)
        })]

        #[test]
        fn a_text_is_sound_when_serde_says_so(
            edits in prop::collection::vec((0..SOUND.len(), 0..4_usize, select(PIECES)), 0..3),
        ) {
            let mut text = SOUND.to_owned();
            for (at, length, piece) in edits {
                let [start, end] = [at, at + length].map(|at| text.floor_char_boundary(at));
                text.replace_range(start..end, piece);
            }

            let is_sound = serde_json::from_str::<IgnoredAny>(&text).is_ok();

            let whole = Document::parse(&text).map(|document| document.source(0));
            prop_assert_eq!(whole, is_sound.then(|| text.trim()));
        }
    }
}
