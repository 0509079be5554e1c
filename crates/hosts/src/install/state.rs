//! How much of a host's installation is in place.

use std::path::Path;

use super::error::Error;
use super::file::File;
use super::{json_settings, jsonc, sealed, switch, toml_server};
use crate::host::Host;
use crate::host::setup::{Content, Setting};

/// The state of one host in a project. The user's and the administrator's own settings are not read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Installation {
    /// None of our hooks is there, nor our MCP server.
    Absent,
    /// Some of it is there; installing again adds the rest.
    Partial {
        /// Each missing piece, with its file.
        missing: Vec<String>,
    },
    /// All of it is there, but the host is told to run none of our hooks.
    HooksDisabled {
        /// The setting that does so, with its file.
        switch: String,
    },
    /// All of it is there. Whether the user has trusted it is known to the host alone.
    Complete,
}

/// Reports the host's installation in the project at `root`.
pub fn installation(root: &Path, host: Host) -> Result<Installation, Error> {
    const SERVER: &str = "the MCP server";
    let (mut missing, mut is_installed) = (Vec::new(), false);
    let setup = &host.adapter().project;
    for part in setup.parts {
        let file = File::read(root, part.path)?;
        let mut expect = |piece: &str, is_there: bool| {
            if !is_there {
                missing.push(format!("{piece} in {}", part.path));
            }
            is_there
        };
        // Instructions may be another host's, and the version the user's: neither shows an installation.
        match part.content {
            Content::Json(settings) => {
                let json = file.parse(jsonc::parse)?;
                for &setting in settings {
                    let is_there =
                        json.as_ref().is_some_and(|json| json_settings::has(json, setting, host));
                    match setting {
                        Setting::Hook { event, .. } => {
                            is_installed |= expect(&format!("the {event} hook"), is_there);
                        }
                        Setting::Server { .. } => is_installed |= expect(SERVER, is_there),
                        Setting::Version => _ = expect("the version", is_there),
                    }
                }
            }
            Content::TomlServer => {
                is_installed |=
                    expect(SERVER, toml_server::server(&file.parse(toml_server::parse)?).is_some());
            }
            Content::Sealed(text) => {
                let is_current = sealed::install(text, file.body())
                    .is_none_or(|text| file.body() == Some(&text));
                expect("the current instructions", is_current);
            }
        }
    }
    Ok(match switch::turned_off(root, setup) {
        _ if !is_installed => Installation::Absent,
        _ if !missing.is_empty() => Installation::Partial { missing },
        Some(switch) => Installation::HooksDisabled { switch },
        None => Installation::Complete,
    })
}

/// Whether the project at `root` has our hook for the event that `host` calls `event`.
pub(crate) fn has_hook(root: &Path, host: Host, event: &str) -> bool {
    host.adapter().project.parts.iter().any(|part| {
        let Content::Json(settings) = part.content else { return false };
        let is_for_event =
            |it: &&Setting| matches!(it, Setting::Hook { event: name, .. } if *name == event);
        let Some(&hook) = settings.iter().find(is_for_event) else { return false };
        let Ok(file) = File::read(root, part.path) else { return false };
        matches!(file.parse(jsonc::parse), Ok(Some(json)) if json_settings::has(&json, hook, host))
    })
}
