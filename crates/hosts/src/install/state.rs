//! How much of a host's installation is in place.

use super::error::Error;
use super::file::File;
use super::part::without_ours;
use super::receipt::Original;
use super::site::Site;
use super::{json_settings, jsonc, sealed, switch, toml_server};
use crate::host::setup::{Content, Setting};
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
    site.setup().parts.iter().filter(|part| part.has_hooks()).any(|part| {
        let Ok(file) = File::read(site, part.path) else { return false };
        // A typo in one host's settings must not stop another's uninstall.
        let has_none = || {
            without_ours(&file, part, site.host, &Original::with_server())
                .is_ok_and(|rest| rest.as_deref() == file.body())
        };
        // A script that the user has edited is theirs, and still calls us.
        file.body().is_some_and(|body| body.contains(NAME))
            && (matches!(part.content, Content::Script(_)) || !has_none())
    })
}

/// Whether the settings have our hook for the event that their host calls `event`.
pub(crate) fn has_hook(site: &Site, event: &str) -> bool {
    site.setup().parts.iter().any(|part| {
        let settings = match part.content {
            Content::Json(settings) => settings,
            Content::Script(_) => return has_our_hooks(site),
            Content::TomlServer | Content::Sealed(_) => return false,
        };
        let is_for_event =
            |it: &&Setting| matches!(it, Setting::Hook { event: name, .. } if *name == event);
        let Some(&hook) = settings.iter().find(is_for_event) else { return false };
        let Ok(file) = File::read(site, part.path) else { return false };
        matches!(file.parse(jsonc::parse), Ok(Some(json)) if json_settings::has(&json, hook, site.host))
    })
}
