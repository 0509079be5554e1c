//! Checks that every place that states a version states the same one.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use toml_edit::Item;

use crate::faults::none_of;
use crate::files;
use crate::process::Run as _;
use crate::workspace::{PRODUCT, Workspace, item, read_toml};

pub(super) fn check(workspace: &Workspace, binary: &Path) -> Result<()> {
    let version = workspace.shared("version")?;
    let mut faults = Vec::new();

    let lock = read_toml(&workspace.root.join("Cargo.lock"))?;
    let locked = lock.get("package").and_then(Item::as_array_of_tables);
    for package in workspace.packages()? {
        let name = &package.name;
        if item(&package.manifest, &["package", "version", "workspace"]).is_none() {
            let manifest = package.folder.join("Cargo.toml");
            faults.push(format!("{} lacks `version.workspace = true`", manifest.display()));
        }
        let is_locked = locked.into_iter().flatten().any(|entry| {
            let states = |key, value| entry.get(key).and_then(Item::as_str) == Some(value);
            states("name", name.as_str()) && states("version", version.as_str())
        });
        if !is_locked {
            faults.push(format!("Cargo.lock lacks {name} {version}"));
        }
    }

    let mut tags = Command::new("git");
    tags.args(["tag", "--points-at", "HEAD", "--list", "v*"]).current_dir(&workspace.root);
    for tag in tags.read()?.lines().filter(|tag| *tag != format!("v{version}")) {
        faults.push(format!("HEAD is tagged {tag}, but the version is {version}"));
    }

    let rust = workspace.shared("rust-version")?;
    let readme = files::read(&workspace.root.join("README.md"))?;
    let words: Vec<_> = readme.split_whitespace().collect();
    for stated in words.windows(2).filter(|pair| pair[0] == "Rust").map(|pair| pair[1]) {
        if stated.starts_with("1.") && !stated.starts_with(&rust) {
            faults.push(format!("README.md asks for Rust {stated}, and Cargo.toml for {rust}"));
        }
    }

    faults.extend(check_binary(workspace, binary).err().map(|error| format!("{error:#}")));
    none_of(&faults)
}

pub(super) fn check_binary(workspace: &Workspace, binary: &Path) -> Result<()> {
    let expected = format!("{PRODUCT} {}", workspace.shared("version")?);
    let stated = Command::new(binary).arg("--version").read()?;
    ensure!(stated.trim() == expected, "the binary is `{}`, not `{expected}`", stated.trim());
    Ok(())
}
