//! Schemas in the plain form that every host takes.

use rmcp::model::JsonObject;
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, RestrictFormats};
use schemars::{JsonSchema, Schema, json_schema};
use serde_json::{Value, json};
use wtk_model::words;

/// The arguments of a tool, with no references to follow.
pub(crate) fn input<T: JsonSchema>() -> JsonObject {
    let settings = SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true);
    let settings = settings.with_transform(RecursiveTransform(drop_default));
    let mut schema = generate::<T>(settings.with_transform(RecursiveTransform(list_names)));
    schema.entry("properties").or_insert(json!({}));
    schema
}

pub(crate) fn output<T: JsonSchema>() -> JsonObject {
    generate::<T>(SchemaSettings::draft2020_12().for_serialize())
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

/// Every default is null or false, and an agent pays for each word of a schema.
fn drop_default(schema: &mut Schema) {
    schema.remove("default");
}

/// Turns a choice among documented names into an `enum`, since some hosts drop `oneOf`.
fn list_names(schema: &mut Schema) {
    let Some(Value::Array(choices)) = schema.get("oneOf") else { return };
    let names = choices.iter().map(|choice| choice.get("const").cloned());
    let Some(names) = names.collect::<Option<Vec<_>>>() else { return };
    let meanings = choices.iter().map(|choice| {
        let [name, meaning] = ["const", "description"].map(|key| choice[key].as_str());
        format!("{}: {}", name.unwrap_or_default(), meaning.unwrap_or_default())
    });
    let description = words::joined(meanings, " ");
    *schema = json_schema!({"type": "string", "enum": names, "description": description});
}
