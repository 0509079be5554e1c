//! One of a site's files, as it was read.

use std::path::PathBuf;

use wtk_store::read_limited;

use super::error::{Error, Problem};
use super::site::Site;

const BOM: &str = "\u{feff}";

pub(super) struct File {
    /// Its name in results.
    pub(super) path: String,
    /// Where it is once links are followed.
    pub(super) real: PathBuf,
    /// `None` if there is no such file.
    pub(super) text: Option<String>,
}

impl File {
    pub(super) fn read(site: &Site, path: &str) -> Result<Self, Error> {
        let (real, path) = (site.resolve(path)?, site.shown(path));
        let text = read_limited(&real)?.map(String::from_utf8).transpose().map_err(|error| {
            let is_utf16 = matches!(error.as_bytes(), [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
            let encoding = if is_utf16 { "UTF-16" } else { "not UTF-8" };
            Error::Encoding { path: path.clone(), encoding }
        })?;
        Ok(Self { path, real, text })
    }

    /// The text after any byte-order mark.
    pub(super) fn body(&self) -> Option<&str> {
        self.text.as_deref().map(|text| text.strip_prefix(BOM).unwrap_or(text))
    }

    /// The file's text with another body, and the same byte-order mark.
    pub(super) fn with_body(&self, body: &str) -> String {
        let has_bom = self.text.as_ref().is_some_and(|text| text.starts_with(BOM));
        format!("{}{body}", if has_bom { BOM } else { "" })
    }

    /// Runs `read` on the body, which is empty for a missing file, and names this file in a fault.
    pub(super) fn parse<'a, T>(
        &'a self,
        read: impl FnOnce(&'a str) -> Result<T, Problem>,
    ) -> Result<T, Error> {
        let body = self.body().unwrap_or_default();
        read(body).map_err(|problem| problem.in_file(&self.path, body))
    }
}
