//! JSON read lazily and leniently.
//!
//! No log format is a published contract, so a value of an unexpected type reads as absent. Values
//! stay as they are written until asked for, which makes an inline image cost only a skip.

use std::borrow::Cow;

use jiff::Timestamp;

use super::document::Document;
use super::escapes::unescape;

/// Nesting beyond this is shown as the JSON it is.
const MAX_DEPTH: usize = 8;
/// A longer key is shown for the first item of its array alone.
const MAX_REPEATED_KEY: usize = 32;

/// A value in a document, or the absence of one.
#[derive(Clone, Copy, Default)]
pub(crate) struct Json<'a>(Option<(&'a Document<'a>, usize)>);

impl<'a> Document<'a> {
    /// `text`, if it is a JSON object.
    pub(crate) fn object(text: &'a str) -> Option<Self> {
        if text.starts_with('{') { Self::parse(text) } else { None }
    }

    /// The JSON that a string holds, if it holds an object.
    pub(crate) fn embedded(text: &'a str) -> Option<Self> {
        Self::object(text.trim())
    }

    pub(crate) fn root(&self) -> Json<'_> {
        Json(Some((self, 0)))
    }
}

impl<'a> Json<'a> {
    #[inline]
    fn source(self) -> &'a str {
        self.0.map_or("null", |(document, node)| document.source(node))
    }

    /// The value of an object's field.
    #[inline]
    pub(crate) fn get(self, key: &str) -> Self {
        let Some((document, node)) = self.0 else { return self };
        if document.has_escaped_key {
            return self.fields().find(|(name, _)| name.text() == key).unwrap_or_default().1;
        }
        Self(document.field(node, key).map(|value| (document, value)))
    }

    pub(crate) fn kind(self) -> Cow<'a, str> {
        self.get("type").text()
    }

    /// An object's keys and values.
    #[inline]
    pub(crate) fn fields(self) -> impl Iterator<Item = (Self, Self)> {
        let mut children = self.children(b'{');
        std::iter::from_fn(move || Some((children.next()?, children.next()?)))
    }

    pub(crate) fn items(self) -> impl Iterator<Item = Self> {
        self.children(b'[')
    }

    #[inline]
    fn children(self, bracket: u8) -> impl Iterator<Item = Self> {
        let parent = self.0.filter(|_| self.source().as_bytes()[0] == bracket);
        let mut nodes = parent.map_or(0..0, |(document, node)| node + 1..document.after(node));
        std::iter::from_fn(move || {
            let (document, node) = (parent?.0, nodes.next()?);
            nodes.start = document.after(node);
            Some(Self(Some((document, node))))
        })
    }

    pub(crate) fn string(self) -> Option<Cow<'a, str>> {
        Some(unescape(self.source().strip_prefix('"')?.strip_suffix('"')?))
    }

    pub(crate) fn text(self) -> Cow<'a, str> {
        self.string().unwrap_or_default()
    }

    pub(crate) fn owned(self) -> Option<String> {
        self.string().map(Cow::into_owned)
    }

    pub(crate) fn number<N: std::str::FromStr>(self) -> Option<N> {
        self.source().parse().ok()
    }

    pub(crate) fn time(self) -> Option<Timestamp> {
        self.string()?.parse().ok()
    }

    pub(crate) fn is_true(self) -> bool {
        self.source() == "true"
    }

    pub(crate) fn is_null(self) -> bool {
        self.source() == "null"
    }

    /// A string alone, or the `text` of each block of an array.
    pub(crate) fn texts(self) -> Vec<Cow<'a, str>> {
        let blocks = self.items().filter_map(|block| block.get("text").string());
        self.string().into_iter().chain(blocks).collect()
    }

    /// The [`texts`](Self::texts) as one.
    pub(crate) fn joined(self, separator: &str) -> String {
        self.string().map_or_else(|| self.texts().join(separator), Cow::into_owned)
    }

    /// `key: value` lines with the strings unescaped, so that they read and match as written.
    pub(crate) fn outline(self) -> String {
        let mut outline = String::new();
        self.write_outline("", 0, &mut outline);
        outline
    }

    fn write_outline(self, key: &str, depth: usize, out: &mut String) {
        match self.source().as_bytes().first() {
            Some(b'{') if depth < MAX_DEPTH => {
                for (key, value) in self.fields() {
                    value.write_outline(&key.text(), depth + 1, out);
                }
            }
            Some(b'[') if depth < MAX_DEPTH => {
                for (index, item) in self.items().enumerate() {
                    let key = if index == 0 || key.len() <= MAX_REPEATED_KEY { key } else { "" };
                    item.write_outline(key, depth + 1, out);
                }
            }
            _ if self.is_null() => {}
            _ => {
                let separator = if key.is_empty() { "" } else { ": " };
                out.extend([key, separator, &self.string().unwrap_or(self.source().into()), "\n"]);
            }
        }
    }
}
