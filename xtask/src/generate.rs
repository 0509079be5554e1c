//! The pages of the manual that the binary writes about itself.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::files;
use crate::process::Run as _;

/// The folder of `docs/` in which every file is generated.
const SCHEMAS: &str = "schemas";

/// Replaces the generated pages of the checkout at `root`.
pub(crate) fn rewrite(root: &Path, binary: &Path) -> Result<()> {
    let docs = root.join("docs");
    let pages = pages(binary)?;
    files::remove_folder(&docs.join(SCHEMAS))?;
    pages.iter().try_for_each(|(path, text)| files::write(&docs.join(path), text))
}

/// Fails if [`rewrite`] would change anything.
pub(crate) fn check(root: &Path, binary: &Path) -> Result<()> {
    let docs = root.join("docs");
    let pages = pages(binary)?;
    let schemas = files::under(&docs.join(SCHEMAS))?;
    let schemas = schemas.iter().map(|file| Path::new(SCHEMAS).join(file));
    let paths: BTreeSet<_> = schemas.chain(pages.keys().cloned()).collect();
    let outdated: Vec<_> = paths
        .iter()
        .filter(|path| files::read(&docs.join(path)).ok().as_ref() != pages.get(*path))
        .map(|path| format!("docs/{}", path.display()))
        .collect();
    ensure!(
        outdated.is_empty(),
        "out of date: {}; run `cargo xtask generate`",
        outdated.join(", ")
    );
    Ok(())
}

fn pages(binary: &Path) -> Result<BTreeMap<PathBuf, String>> {
    generated(binary, "docs")
}

/// The files that `wtk-handoff generate KIND` writes, by their paths.
pub(crate) fn generated(binary: &Path, kind: &str) -> Result<BTreeMap<PathBuf, String>> {
    let folder = tempfile::tempdir()?;
    Command::new(binary).args(["generate", kind]).arg(folder.path()).read()?;
    let paths = files::under(folder.path())?;
    ensure!(!paths.is_empty(), "`{} generate {kind}` wrote nothing", binary.display());
    let read = |path| files::read(&folder.path().join(&path)).map(|text| (path, text));
    paths.into_iter().map(read).collect()
}
