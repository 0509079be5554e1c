//! Schemas in the plain form that every host takes.
//!
//! Some hosts send every input schema with every request to the model, so those are kept short.

use rmcp::model::JsonObject;
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, RestrictFormats};
use schemars::{JsonSchema, Schema, json_schema};
use serde_json::{Value, json};

/// A few words on each argument that its name and the tool's description leave unclear.
pub(crate) type Hints = &'static [(&'static str, &'static str)];

/// The arguments of a tool, with no references to follow.
pub(crate) fn input<T: JsonSchema>() -> JsonObject {
    let settings = SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true);
    let mut schema = generate::<T>(settings.with_transform(RecursiveTransform(shorten)));
    schema.entry("properties").or_insert(json!({}));
    schema
}

/// The result of a tool, or its error. Some clients check the text of an error against this schema
/// too, and show the agent nothing else if it does not fit.
pub(crate) fn output<T: JsonSchema>() -> JsonObject {
    let mut schema = generate::<T>(SchemaSettings::draft2020_12().for_serialize());
    if let Some(required) = schema.insert("required".into(), json!(["schema"])) {
        schema.insert("anyOf".into(), json!([{"required": required}, {"required": ["error"]}]));
    }
    schema
}

/// Describes each of the schema's arguments that `hints` names.
pub(crate) fn describe(schema: &mut JsonObject, hints: Hints) {
    for (name, hint) in hints {
        if let Some(Value::Object(argument)) = schema["properties"].get_mut(name) {
            argument.insert("description".into(), (*hint).into());
        }
    }
}

pub(crate) fn add_properties(schema: &mut JsonObject, from: &JsonObject) {
    let added = from.get("properties").and_then(Value::as_object).cloned().unwrap_or_default();
    if let Value::Object(properties) = schema.entry("properties").or_insert(json!({})) {
        properties.extend(added);
    }
}

fn generate<T: JsonSchema>(settings: SchemaSettings) -> JsonObject {
    // Strict validators refuse Rust's own formats, such as `uint`.
    let generator = settings.with_transform(RestrictFormats::default()).into_generator();
    let mut schema = std::mem::take(generator.into_root_schema_for::<T>().ensure_object());
    schema.retain(|key, _| !["$schema", "title", "description"].contains(&key.as_str()));
    schema
}

/// Leaves an argument its type and its choices. Defaults are all null or false, null is the same
/// as an argument left out, and some hosts drop `oneOf` and `anyOf`.
fn shorten(schema: &mut Schema) {
    if let Some(Value::Array(choices)) = schema.get("anyOf")
        && let [Value::Object(only), null] = choices.as_slice()
        && null["type"] == "null"
    {
        *schema = only.clone().into();
    }
    if let Some(Value::Array(choices)) = schema.get("oneOf")
        && let Some(names) = choices.iter().map(|it| it.get("const")).collect::<Option<Vec<_>>>()
    {
        *schema = json_schema!({"type": "string", "enum": names});
    }
    if let Some(Value::Array(types)) = schema.get("type")
        && let [only, null] = types.as_slice()
        && null == "null"
    {
        schema.insert("type".into(), only.clone());
    }
    if let Some(Value::Array(names)) = schema.get_mut("enum") {
        names.retain(|name| !name.is_null());
    }
    schema.remove("default");
    schema.remove("description");
}
