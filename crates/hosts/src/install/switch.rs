//! Whether the user's settings turn our hooks off.

use super::file::File;
use super::site::Site;
use super::{jsonc, toml_server};
use crate::host::setup::{OffWhen, Switch};
use crate::program::NAME;

/// The setting that keeps the host from running our hooks, with its file, if there is one.
pub(crate) fn turned_off(site: &Site) -> Option<String> {
    site.setup().switches.iter().find_map(|switch| {
        let read = |&path| Some((site.shown(path), is_off(&File::read(site, path).ok()?, switch)?));
        let (path, true) = switch.files.iter().find_map(read)? else { return None };

        let key = switch.keys.join(".");
        Some(match switch.off_when {
            OffWhen::JsonIs(value) | OffWhen::TomlIs(value) => {
                format!("`{key}` is {value} in {path}")
            }
            OffWhen::JsonListsUs => format!("`{key}` lists {NAME} in {path}"),
        })
    })
}

/// `None` if the file does not say.
fn is_off(file: &File, switch: &Switch) -> Option<bool> {
    match switch.off_when {
        OffWhen::JsonIs(off) => {
            let json = file.parse(jsonc::parse).ok()??;
            Some(jsonc::find(&json, switch.keys)?.as_boolean_lit()?.value == off)
        }
        OffWhen::JsonListsUs => {
            let json = file.parse(jsonc::parse).ok()??;
            let names = jsonc::members(jsonc::find(&json, switch.keys)?);
            Some(names.iter().any(|name| jsonc::as_str(name.value) == Some(NAME)))
        }
        OffWhen::TomlIs(off) => {
            let toml = file.parse(toml_server::parse).ok()?;
            let value = switch.keys.iter().try_fold(toml.as_item(), |table, key| table.get(key))?;
            Some(value.as_bool()? == off)
        }
    }
}
