//! One file's text with our part of it, and without.

use super::error::Error;
use super::file::File;
use super::receipt::Original;
use super::site::Site;
use super::{json_settings, sealed, toml_server};
use crate::host::Host;
use crate::host::setup::{Content, Part};

/// The file's body with all of `part` in it; `None` if the file is the user's to keep. What a
/// removal must restore is noted in `original`.
pub(super) fn with_ours(
    file: &File,
    part: &Part,
    site: &Site,
    original: &mut Original,
) -> Result<Option<String>, Error> {
    let body = match part.content {
        Content::Json(settings) => {
            file.parse(|_| json_settings::add(file.body(), settings, site, original))?
        }
        Content::TomlServer => {
            original.blank |= file.body() == Some("");
            file.parse(toml_server::add)?
        }
        Content::Sealed(text) | Content::Script(text) => {
            return Ok(sealed::install(part.path, text, file.body()));
        }
    };
    Ok(Some(body))
}

/// The file's body with nothing of ours in it; `None` if no file is left.
pub(super) fn without_ours(
    file: &File,
    part: &Part,
    host: Host,
    original: &Original,
) -> Result<Option<String>, Error> {
    let Some(body) = file.body() else { return Ok(None) };
    let rest = match part.content {
        Content::Json(settings) => {
            file.parse(|body| json_settings::remove(body, settings, host, original))?
        }
        Content::TomlServer if original.had_server => body.to_owned(),
        Content::TomlServer => file.parse(toml_server::remove)?,
        Content::Sealed(_) | Content::Script(_) if sealed::is_ours(part.path, body) => {
            String::new()
        }
        Content::Sealed(_) | Content::Script(_) => body.to_owned(),
    };
    Ok(Some(rest).filter(|rest| !rest.is_empty() || body.is_empty() || original.blank))
}
