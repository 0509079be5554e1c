//! How much of a host's installation is in place.

use super::error::Error;
use super::file::File;
use super::json_settings::InstalledHook;
use super::site::Site;
use super::{json_settings, jsonc, sealed, switch, toml_server};
use crate::host::setup::{Content, Part, Setting};
use crate::program::NAME;

/// The state of one host at one site. An administrator's settings are not read.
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

/// Reports the installation at `site`.
pub fn installation(site: &Site) -> Result<Installation, Error> {
    const SERVER: &str = "the MCP server";
    let (mut missing, mut is_installed) = (Vec::new(), false);
    let host = site.host;
    for part in site.setup().parts {
        let file = File::read(site, part.path)?;
        let mut expect = |piece: &str, is_there: bool| {
            if !is_there {
                missing.push(format!("{piece} in {}", file.path));
            }
            is_there
        };
        let is_current = |text| {
            sealed::install(part.path, text, file.body())
                .is_none_or(|text| file.body() == Some(&text))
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
            Content::Sealed(text) => _ = expect("the current instructions", is_current(text)),
            Content::Script(text) => {
                expect("the current plugin", is_current(text));
                is_installed |= file.body().is_some();
            }
        }
    }
    Ok(match switch::turned_off(site) {
        _ if !is_installed => Installation::Absent,
        _ if !missing.is_empty() => Installation::Partial { missing },
        Some(switch) => Installation::HooksDisabled { switch },
        None => Installation::Complete,
    })
}

/// Whether the settings hold a hook of ours, which is what makes their host installed.
pub(crate) fn has_our_hooks(site: &Site) -> bool {
    files_that_name_us(site).any(|(part, file)| match part.content {
        Content::Json(_) => match file.parse(jsonc::parse) {
            Ok(root) => {
                root.is_some_and(|root| json_settings::hooks(&root, site.host).next().is_some())
            }
            // A typo in one host's settings must not stop another's uninstall.
            Err(_) => true,
        },
        // A script that the user has edited is theirs, and still calls us.
        _ => true,
    })
}

/// Whether the settings have our hook for the event that their host calls `event`.
pub(crate) fn has_hook(site: &Site, event: &str) -> bool {
    files_that_name_us(site).any(|(part, file)| match part.content {
        Content::Json(_) => {
            let root = file.parse(jsonc::parse).ok().flatten();
            root.is_some_and(|root| json_settings::has_hook(&root, event, site.host))
        }
        _ => true,
    })
}

/// Our hooks in the settings. Those of a host that has a script in their place are not listed.
pub(crate) fn our_hooks(site: &Site) -> Vec<InstalledHook> {
    let mut found = Vec::new();
    for (_, file) in files_that_name_us(site) {
        if let Ok(Some(root)) = file.parse(jsonc::parse) {
            found.extend(json_settings::hooks(&root, site.host));
        }
    }
    found
}

fn files_that_name_us(site: &Site) -> impl Iterator<Item = (&'static Part, File)> {
    let parts = site.setup().parts.iter().filter(|part| part.has_hooks());
    let files = parts.filter_map(|part| Some((part, File::read(site, part.path).ok()?)));
    files.filter(|(_, file)| file.body().is_some_and(|body| body.contains(NAME)))
}
