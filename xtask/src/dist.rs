//! What a release has for this platform: an archive, a wheel, npm packages and the hosts' plugins.

pub(crate) mod archive;
pub(crate) mod npm;
mod platform;
mod tarball;
pub(crate) mod wheel;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use toml_edit::Item;

pub(crate) use self::platform::{OLDEST_GLIBC, Platform, build, glibc_needed};
use crate::workspace::{Workspace, item, read_toml};
use crate::{files, generate};

const TEXTS: [&str; 3] = ["LICENSE-APACHE", "LICENSE-MIT", "README.md"];

/// What every package is made from.
pub(crate) struct Release<'a> {
    workspace: &'a Workspace,
    binary: &'a Path,
    platform: &'static Platform,
    version: String,
}

/// A file in a package.
struct Entry {
    path: String,
    mode: u32,
    bytes: Vec<u8>,
}

impl Entry {
    fn text(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), mode: 0o644, bytes: bytes.into() }
    }

    fn program(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { mode: 0o755, ..Self::text(path, bytes) }
    }
}

impl<'a> Release<'a> {
    /// The release profile has already stripped `binary`.
    pub(crate) fn of(workspace: &'a Workspace, binary: &'a Path) -> Result<Self> {
        Ok(Self {
            workspace,
            binary,
            platform: Platform::current()?,
            version: workspace.shared("version")?,
        })
    }

    /// Writes every package, in place of those that were there, and gives their paths.
    pub(crate) fn make_all(&self) -> Result<Vec<PathBuf>> {
        files::remove_folder(&self.path(""))?;
        let mut paths = vec![archive::make(self)?, wheel::make(self)?];
        paths.extend(npm::make(self)?);
        for (path, text) in generate::generated(self.binary, "plugins")? {
            files::write(&self.path("").join(&path), text)?;
            paths.extend(path.iter().next().map(|folder| self.path("").join(folder)));
        }
        paths.dedup();
        Ok(paths)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.workspace.target.join("dist").join(name)
    }

    fn program(&self, path: impl Into<String>) -> Result<Entry> {
        Ok(Entry::program(path, fs::read(self.binary)?))
    }

    /// The licences and the README, in `folder`.
    fn texts(&self, folder: &str) -> Result<Vec<Entry>> {
        let text = |name| {
            Ok(Entry::text(
                format!("{folder}{name}"),
                files::read(&self.workspace.root.join(name))?,
            ))
        };
        TEXTS.into_iter().map(text).collect()
    }

    fn description(&self) -> Result<String> {
        let manifest = read_toml(&self.workspace.root.join("Cargo.toml"))?;
        let description = item(&manifest, &["package", "description"]).and_then(Item::as_str);
        Ok(description.context("Cargo.toml has no description")?.to_owned())
    }
}
