//! A JSON Schema for the result of each command.

use std::fs;
use std::io;
use std::path::Path;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use wtk_commands::{Approved, Checkpointed, Envelope, ErrorReport, Log, Status, Written};
use wtk_model::report::Recovery;

pub(super) fn write(folder: &Path) -> io::Result<()> {
    let schemas = [
        ("approve", of::<Approved>()),
        ("checkpoint", of::<Checkpointed>()),
        ("error", of::<ErrorReport>()),
        ("log", of::<Log>()),
        ("recover", of::<Recovery>()),
        ("restore", of::<Written>()),
        ("status", of::<Status>()),
    ];
    fs::create_dir_all(folder)?;
    for (name, mut schema) in schemas {
        schema.insert("title".into(), format!("wtk-handoff: {name}").into());
        schema.remove("description");
        fs::write(folder.join(format!("{name}.json")), format!("{:#}\n", schema.as_value()))?;
    }
    Ok(())
}

fn of<T: JsonSchema>() -> Schema {
    SchemaSettings::default().for_serialize().into_generator().into_root_schema_for::<Envelope<T>>()
}
