//! Schemas in the plain form that every host takes.

use rmcp::model::JsonObject;
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, RestrictFormats};
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

/// The arguments of a tool: one object, with no references and no choice at its root.
pub(crate) fn input<T: JsonSchema>() -> JsonObject {
    let settings = SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true);
    let mut schema = generate::<T>(settings.with_transform(RecursiveTransform(drop_default)));
    if let Some(Value::Array(actions)) = schema.remove("oneOf") {
        merge_actions(&mut schema, &actions);
    }
    schema.insert("type".into(), "object".into());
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

/// Makes one object of an enum that is tagged by `action`. Parsing still holds each action to its
/// own arguments.
fn merge_actions(schema: &mut JsonObject, actions: &[Value]) {
    for action in actions.iter().filter_map(Value::as_object) {
        add_properties(schema, action);
    }
    let names: Vec<_> = actions.iter().map(|it| &it["properties"]["action"]["const"]).collect();
    let meanings = actions.iter().zip(&names).map(|(action, name)| {
        format!("{name}: {}", action["description"].as_str().unwrap_or_default())
    });
    let description = meanings.collect::<Vec<_>>().join(" ");
    schema["properties"]["action"] =
        json!({"type": "string", "enum": names, "description": description});
    schema.insert("required".into(), json!(["action"]));
    schema.insert("additionalProperties".into(), false.into());
}
