//! Users' text on its way into a record.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{self, Deserialize, Deserializer};
use wtk_model::limits::TEXT_CHARS;
use wtk_model::{ErrorCode, Placeholder};

use crate::Refusal;

/// Everything that Markdown or WTK's validators take for the end of a line.
pub(crate) const LINE_BREAKS: [char; 10] =
    ['\n', '\r', '\u{b}', '\u{c}', '\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2028}', '\u{2029}'];

/// Checks the text given for `flag`, and puts it on one line.
pub fn clean(flag: &str, text: &str) -> Result<String, Refusal> {
    let length = text.chars().count();
    if length > TEXT_CHARS {
        return Err(Refusal::new(
            ErrorCode::TextTooLong,
            format!("{flag} has {length} characters, and the limit is 4,000"),
            "put the long text in a file and name the file",
        ));
    }
    refuse_placeholder(flag, text)?;
    let line = text.replace("\r\n", " ").replace(LINE_BREAKS, " ");
    if let Some(credential) = wtk_secrets::find(text).or_else(|| wtk_secrets::find(&line)) {
        return Err(Refusal::new(
            ErrorCode::Credential,
            format!("{flag} holds what looks like {}", credential.kind),
            "say where the credential is kept, such as the name of a variable, never its value",
        ));
    }
    match line.trim() {
        "" => {
            Err(Refusal::new(ErrorCode::EmptyText, format!("{flag} is empty"), "give it some text"))
        }
        line if line.contains('\0') => Err(Refusal::new(
            ErrorCode::InvalidText,
            format!("{flag} holds a NUL character"),
            "remove it",
        )),
        line => Ok(line.to_owned()),
    }
}

/// Refuses a text that was to be filled in, and was not.
pub fn refuse_placeholder(flag: &str, text: &str) -> Result<(), Refusal> {
    let Some(placeholder) = Placeholder::spelled(text) else { return Ok(()) };
    let help = match placeholder {
        Placeholder::WhereApproved | Placeholder::WhereSaid => {
            "ask the user first; once they have answered, say here where they did"
        }
        _ => "put your own words in its place",
    };
    let message = format!("{flag} is still the placeholder {placeholder}");
    Err(Refusal::new(ErrorCode::Placeholder, message, help))
}

/// Like [`clean`], for a flag that may be left out.
pub(crate) fn clean_optional(flag: &str, text: Option<&str>) -> Result<Option<String>, Refusal> {
    text.map(|text| clean(flag, text)).transpose()
}

/// The values of a flag that repeats. In JSON and YAML, one value may stand for a list of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Many<T = String>(pub Vec<T>);

impl Many {
    /// The ids in the values, each of which may list several with commas between.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|list| list.split(',')).map(str::trim).filter(|id| !id.is_empty())
    }
}

impl<T> Default for Many<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V, T: From<V>> From<Vec<V>> for Many<T> {
    fn from(values: Vec<V>) -> Self {
        Self(values.into_iter().map(T::from).collect())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Many<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrMore(PhantomData)).map(Self)
    }
}

/// Unlike an untagged enum, this keeps the inner error, which names an unknown field.
struct OneOrMore<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for OneOrMore<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a text or a list")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
        Ok(Vec::new())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(vec![T::deserialize(StrDeserializer::new(text))?])
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Ok(vec![T::deserialize(MapAccessDeserializer::new(map))?])
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list))
    }
}

impl<T: JsonSchema> JsonSchema for Many<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Many_{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "array", "items": generator.subschema_for::<T>()})
    }
}
