//! JSON read lazily and leniently.
//!
//! No log format is a published contract, so a value of an unexpected type reads as absent. Values
//! stay unparsed until asked for, which makes an inline image cost only a skip.

use std::borrow::Cow;
use std::fmt;

use jiff::Timestamp;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// Nesting beyond this is shown as the JSON it is.
const MAX_DEPTH: usize = 8;
/// A longer key is shown for the first item of its array alone.
const MAX_REPEATED_KEY: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Json<'a>(&'a str);

#[derive(Default)]
pub(super) struct Object<'a>(Vec<(Cow<'a, str>, Json<'a>)>);

impl<'a> Json<'a> {
    pub(super) fn string(self) -> Option<Cow<'a, str>> {
        let inner = self.0.strip_prefix('"')?.strip_suffix('"')?;
        if inner.contains('\\') {
            serde_json::from_str(self.0).ok().map(|Text(text)| text)
        } else {
            Some(inner.into())
        }
    }

    pub(super) fn text(self) -> Cow<'a, str> {
        self.string().unwrap_or_default()
    }

    pub(super) fn number<N: std::str::FromStr>(self) -> Option<N> {
        self.0.parse().ok()
    }

    pub(super) fn time(self) -> Option<Timestamp> {
        self.string()?.parse().ok()
    }

    pub(super) fn is_true(self) -> bool {
        self.0 == "true"
    }

    pub(super) fn is_null(self) -> bool {
        self.0 == "null"
    }

    pub(super) fn object(self) -> Object<'a> {
        Object::parse(self.0).unwrap_or_default()
    }

    pub(super) fn items(self) -> impl Iterator<Item = Json<'a>> {
        let items: Vec<&RawValue> = if self.0.starts_with('[') {
            serde_json::from_str(self.0).unwrap_or_default()
        } else {
            Vec::new()
        };
        items.into_iter().map(|raw| Json(raw.get()))
    }

    /// A string alone, or the `text` of each block of an array.
    pub(super) fn texts(self) -> Vec<Cow<'a, str>> {
        let blocks = self.items().filter_map(|block| block.object().get("text").string());
        self.string().into_iter().chain(blocks).collect()
    }

    /// `key: value` lines with the strings unescaped, so that they read and match as written.
    pub(super) fn outline(self) -> String {
        let mut outline = String::new();
        self.write_outline("", 0, &mut outline);
        outline
    }

    fn write_outline(self, key: &str, depth: usize, out: &mut String) {
        match self.0.as_bytes().first() {
            Some(b'{') if depth < MAX_DEPTH => {
                for (key, value) in self.object().0 {
                    value.write_outline(&key, depth + 1, out);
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
                out.extend([key, separator, &self.string().unwrap_or(self.0.into()), "\n"]);
            }
        }
    }

    /// The JSON that a string holds, if it holds an object.
    pub(super) fn embedded(text: &'a str) -> Option<Self> {
        let text = Some(text.trim()).filter(|text| text.starts_with('{'))?;
        serde_json::from_str::<&RawValue>(text).ok().map(|raw| Self(raw.get()))
    }
}

impl<'a> Object<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        if text.starts_with('{') { serde_json::from_str(text).ok() } else { None }
    }

    pub(super) fn get(&self, key: &str) -> Json<'a> {
        self.0.iter().find(|(name, _)| name == key).map_or(Json("null"), |(_, value)| *value)
    }

    pub(super) fn kind(&self) -> Cow<'a, str> {
        self.get("type").text()
    }
}

/// What one line of a log held.
pub(super) struct Line<'a> {
    pub object: Option<Object<'a>>,
    /// Some or all of it could not be read.
    pub damaged: bool,
}

impl<'a> Line<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Self {
        let parse = |bytes| Object::parse(str::from_utf8(bytes).ok()?);
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        // A crash leaves NUL padding.
        let is_content = |byte: &u8| *byte != 0 && !byte.is_ascii_whitespace();
        let (Some(first), Some(last)) =
            (bytes.iter().position(is_content), bytes.iter().rposition(is_content))
        else {
            return Self { object: None, damaged: false };
        };
        let bytes = &bytes[first..=last];
        match parse(bytes) {
            Some(object) => Self { object: Some(object), damaged: false },
            None => Self { object: last_object(bytes).and_then(parse), damaged: true },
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

/// A string read as bytes, the one way in which `serde_json` accepts a lone surrogate.
struct Text<'a>(Cow<'a, str>);

impl<'de> Deserialize<'de> for Text<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(TextVisitor)
    }
}

struct TextVisitor;

impl<'de> Visitor<'de> for TextVisitor {
    type Value = Text<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
        Ok(Text(lossy(bytes)))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(Text(lossy(bytes).into_owned().into()))
    }
}

/// `from_utf8_lossy` alone is much slower on valid text.
fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ObjectVisitor)
    }
}

struct ObjectVisitor;

impl<'de> Visitor<'de> for ObjectVisitor {
    type Value = Object<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut fields = Vec::with_capacity(16);
        while let Some((Text(key), value)) = map.next_entry::<_, &RawValue>()? {
            fields.push((key, Json(value.get())));
        }
        Ok(Object(fields))
    }
}
