//! A checkout of this repository: its manifests, and Cargo run in it.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, Result};
use toml_edit::{DocumentMut, Item};

use crate::files;
use crate::process::Run as _;

/// The name of the root package and of its binary.
pub(crate) const PRODUCT: &str = "wtk-handoff";

pub(crate) struct Workspace {
    pub(crate) root: PathBuf,
    pub(crate) target: PathBuf,
}

#[derive(Clone, Copy)]
pub(crate) enum Profile {
    Debug,
    Release,
}

/// A member of the workspace.
pub(crate) struct Package {
    pub(crate) name: String,
    pub(crate) folder: PathBuf,
    pub(crate) manifest: DocumentMut,
}

impl Workspace {
    /// The checkout that this program was built from.
    pub(crate) fn current() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("");
        let chosen = env::var_os("CARGO_TARGET_DIR").and_then(|it| std::path::absolute(it).ok());
        Self { target: chosen.unwrap_or_else(|| root.join("target")), root }
    }

    /// Cargo with these arguments, split at spaces.
    pub(crate) fn cargo(&self, arguments: &str) -> Command {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.args(arguments.split(' ')).current_dir(&self.root);
        cargo.env("CARGO_TARGET_DIR", &self.target);
        cargo
    }

    /// Builds the product, and gives the binary's path.
    pub(crate) fn build(&self, profile: Profile) -> Result<PathBuf> {
        let (name, folder) = match profile {
            Profile::Debug => ("dev", "debug"),
            Profile::Release => ("release", "release"),
        };
        self.cargo(&format!("build --locked --profile {name} --bin {PRODUCT}")).run()?;
        Ok(self.target.join(folder).join(PRODUCT))
    }

    /// A key of the root manifest's `[workspace.package]`.
    pub(crate) fn shared(&self, key: &str) -> Result<String> {
        let manifest = read_toml(&self.root.join("Cargo.toml"))?;
        let value = item(&manifest, &["workspace", "package", key]).and_then(Item::as_str);
        Ok(value.with_context(|| format!("Cargo.toml has no workspace.package.{key}"))?.to_owned())
    }

    /// The root package, `xtask`, and the [`Workspace::crates`].
    pub(crate) fn packages(&self) -> Result<Vec<Package>> {
        let mut packages = packages_in(vec![self.root.clone(), self.root.join("xtask")])?;
        packages.extend(self.crates()?);
        Ok(packages)
    }

    /// The packages under `crates/`.
    pub(crate) fn crates(&self) -> Result<Vec<Package>> {
        let entries = fs::read_dir(self.root.join("crates")).context("cannot list crates/")?;
        packages_in(entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?)
    }
}

fn packages_in(mut folders: Vec<PathBuf>) -> Result<Vec<Package>> {
    folders.retain(|folder| folder.join("Cargo.toml").exists());
    folders.sort();
    let read = |folder: PathBuf| {
        let manifest = read_toml(&folder.join("Cargo.toml"))?;
        let name = item(&manifest, &["package", "name"]).and_then(Item::as_str);
        let name = name.with_context(|| format!("{} has no package name", folder.display()))?;
        Ok(Package { name: name.to_owned(), folder, manifest })
    };
    folders.into_iter().map(read).collect()
}

pub(crate) fn read_toml(path: &Path) -> Result<DocumentMut> {
    files::read(path)?.parse().with_context(|| format!("cannot parse {}", path.display()))
}

/// What stands under these nested keys.
pub(crate) fn item<'a>(document: &'a DocumentMut, keys: &[&str]) -> Option<&'a Item> {
    keys.iter().try_fold(document.as_item(), |item, key| item.get(key))
}
