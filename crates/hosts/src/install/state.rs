//! How much of a host's installation is in place.

use std::path::Path;

use jsonc_parser::ast::Value;

use super::file::File;
use super::json_entries::Entry;
use super::layout::{self, CLAUDE_SETTINGS, CODEX_CONFIG, Content, GEMINI_SETTINGS, NAME};
use super::{Error, jsonc, toml_server};
use crate::Host;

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
    for part in layout::parts(host) {
        let file = File::read(root, part.path)?;
        let mut expect = |piece: &str, is_there: bool| {
            if !is_there {
                missing.push(format!("{piece} in {}", part.path));
            }
            is_there
        };
        // A page may be another host's, and the version the user's: neither shows an installation.
        match part.content {
            Content::Json(entries) => {
                let settings = file.parse(jsonc::parse)?;
                for entry in entries {
                    let is_there =
                        settings.as_ref().is_some_and(|settings| entry.is_in(settings, host));
                    match entry {
                        Entry::Hook(event) => {
                            is_installed |= expect(&format!("the {event} hook"), is_there);
                        }
                        Entry::Server => is_installed |= expect(SERVER, is_there),
                        Entry::Version => _ = expect("the version", is_there),
                    }
                }
            }
            Content::TomlServer => {
                is_installed |=
                    expect(SERVER, toml_server::server(&file.parse(toml_server::parse)?).is_some());
            }
            Content::Page(page) => {
                let is_current =
                    page.install(file.body()).is_none_or(|text| file.body() == Some(&text));
                expect("the current instructions", is_current);
            }
        }
    }
    Ok(match hooks_switch(root, host) {
        _ if !is_installed => Installation::Absent,
        _ if !missing.is_empty() => Installation::Partial { missing },
        Some(switch) => Installation::HooksDisabled { switch },
        None => Installation::Complete,
    })
}

/// Whether the project at `root` has our hook for the event that `host` calls `event`.
pub(crate) fn has_hook(root: &Path, host: Host, event: &str) -> bool {
    layout::parts(host).iter().any(|part| {
        let Content::Json(entries) = part.content else { return false };
        let hook = entries.iter().find(|it| matches!(it, Entry::Hook(name) if *name == event));
        let is_there =
            |hook: &Entry| json_setting(root, part.path, &[], |all| Some(hook.is_in(all, host)));
        hook.and_then(is_there) == Some(true)
    })
}

/// The project setting that keeps the host from running our hooks, if there is one.
pub(super) fn hooks_switch(root: &Path, host: Host) -> Option<String> {
    let boolean = |value: &Value| Some(value.as_boolean_lit()?.value);
    match host {
        Host::Claude => {
            let setting =
                |path| Some((path, json_setting(root, path, &["disableAllHooks"], boolean)?));
            let (path, disabled) =
                setting(".claude/settings.local.json").or_else(|| setting(CLAUDE_SETTINGS))?;
            disabled.then(|| format!("`disableAllHooks` is true in {path}"))
        }
        Host::Codex => {
            let file = File::read(root, CODEX_CONFIG).ok()?;
            let enabled =
                file.parse(toml_server::parse).ok()?.get("features")?.get("hooks")?.as_bool()?;
            (!enabled).then(|| format!("`features.hooks` is false in {CODEX_CONFIG}"))
        }
        Host::Cursor => None,
        Host::Gemini => json_setting(root, GEMINI_SETTINGS, &["hooksConfig"], |config| {
            if jsonc::find(config, &["enabled"]).and_then(boolean) == Some(false) {
                return Some(format!("`hooksConfig.enabled` is false in {GEMINI_SETTINGS}"));
            }
            let names = jsonc::members(jsonc::find(config, &["disabled"])?);
            let is_listed = names.iter().any(|name| jsonc::as_str(name.value) == Some(NAME));
            is_listed.then(|| format!("`hooksConfig.disabled` lists {NAME} in {GEMINI_SETTINGS}"))
        }),
    }
}

fn json_setting<T>(
    root: &Path,
    path: &'static str,
    keys: &[&str],
    read: impl FnOnce(&Value) -> Option<T>,
) -> Option<T> {
    let file = File::read(root, path).ok()?;
    let settings = file.parse(jsonc::parse).ok()??;
    read(jsonc::find(&settings, keys)?)
}
