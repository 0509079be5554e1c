//! A JSON Schema for the result of each command.
//!
//! `filter`, `show` and `zoom` have that of `search`, and `uninstall` has that of `install`.

use std::fs;
use std::io;
use std::path::Path;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use wtk_commands::audit::Audit;
use wtk_commands::dispatch::Dispatched;
use wtk_commands::prove::Proved;
use wtk_commands::route::{Frozen, Shown};
use wtk_commands::search::{Found, SetList};
use wtk_commands::transfer::Transferred;
use wtk_commands::{
    Approved, Checkpointed, Envelope, ErrorReport, Log, RestoredWork, Status, Written, continuity,
};
use wtk_model::report::Recovery;

use crate::commands::hosts::{Checkup, Hosts, Installed};

pub(super) fn write(folder: &Path) -> io::Result<()> {
    let schemas = [
        ("approve", of::<Approved>()),
        ("audit", of::<Audit>()),
        ("checkpoint", of::<Checkpointed>()),
        ("continuity-checkpoint", of::<continuity::Checkpointed>()),
        ("continuity-init", of::<continuity::Initialized>()),
        ("continuity-status", of::<continuity::Status>()),
        ("dispatch", of::<Dispatched>()),
        ("doctor", of::<Checkup>()),
        ("error", of::<ErrorReport>()),
        ("install", of::<Installed>()),
        ("install-hosts", of::<Hosts>()),
        ("log", of::<Log>()),
        ("prove", of::<Proved>()),
        ("recover", of::<Recovery>()),
        ("restore", of::<Written>()),
        ("restore-work", of::<RestoredWork>()),
        ("route-freeze", of::<Frozen>()),
        ("route-show", of::<Shown>()),
        ("search", of::<Found>()),
        ("sets", of::<SetList>()),
        ("status", of::<Status>()),
        ("transfer", of::<Transferred>()),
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
