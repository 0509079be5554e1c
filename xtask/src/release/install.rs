//! Installs the product each way that a user can, and tries the result outside the checkout.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, Result, ensure};

use super::versions;
use crate::dist::archive;
use crate::process::Run as _;
use crate::project::Project;
use crate::workspace::{PRODUCT, Workspace};

pub(super) fn from_archive(workspace: &Workspace, archive: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    try_out(workspace, &archive::unpack(archive, folder.path())?)
}

pub(super) fn from_wheel(workspace: &Workspace, wheel: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    Command::new("python3").args(["-m", "venv"]).arg(folder.path()).read()?;
    let bin = folder.path().join("bin");
    Command::new(bin.join("pip"))
        .args(["install", "--no-index", "--only-binary=:all:"])
        .arg(wheel)
        .read()?;
    try_out(workspace, &bin.join(PRODUCT))
}

pub(super) fn from_npm(workspace: &Workspace, packages: &[PathBuf]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut npm = Command::new("npm");
    npm.args([
        "install",
        "--global",
        "--offline",
        "--ignore-scripts",
        "--prefix",
        ".",
        "--cache",
        "cache",
    ]);
    npm.args(packages).current_dir(folder.path()).read()?;
    try_out(workspace, &folder.path().join("bin").join(PRODUCT))
}

pub(super) fn from_path(workspace: &Workspace) -> Result<()> {
    with_cargo(workspace, &["--path".as_ref(), ".".as_ref()])
}

pub(super) fn from_git(workspace: &Workspace) -> Result<()> {
    let mut url = OsString::from("file://");
    url.push(&workspace.root);
    // In the checkout's target folder, Cargo would take the checkout's build for the commit's.
    let target = tempfile::tempdir()?;
    let apart = Workspace { root: workspace.root.clone(), target: target.path().to_owned() };
    with_cargo(&apart, &["--git".as_ref(), &url, PRODUCT.as_ref()])
}

fn with_cargo(workspace: &Workspace, source: &[&OsStr]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    workspace.cargo("install --locked --root").arg(folder.path()).args(source).run()?;
    try_out(workspace, &folder.path().join("bin").join(PRODUCT))
}

fn try_out(workspace: &Workspace, binary: &Path) -> Result<()> {
    versions::check_binary(workspace, binary)?;
    first_use(binary).context("the installed binary does not work")
}

/// A checkpoint, a proof, and a recovery before and after the proof goes stale.
fn first_use(binary: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    // With nothing else on `PATH`, no step can lean on Rust, Node or Python.
    for tool in ["git", "grep", "readlink", "uname"] {
        Command::new("ln").arg("-s").arg(which::which(tool)?).arg(folder.path()).read()?;
    }
    let project = Project { path: folder.path().into(), ..Project::create(folder.path(), binary)? };
    project.write("greeting.txt", "hello\n")?;
    project.commit("Greet")?;

    let expect = |arguments, code, pointer, value| {
        let result = project.json(arguments, code)?;
        let holds = result.pointer(pointer).is_some_and(|found| found == value);
        ensure!(holds, "`{arguments}` should give {value} at {pointer}, but gave {result}");
        Ok(())
    };
    let checkpoint = "checkpoint greet --objective 'Greet people' --next Merge --needs C1 \
                      --check 'It says hello' --proof 'grep -q hello greeting.txt'";
    expect(checkpoint, 0, "/verdict", "stale")?;
    expect("prove", 0, "/checks/0/status", "passed")?;
    expect("recover", 0, "/verdict", "ready")?;
    project.write("greeting.txt", "hello again\n")?;
    expect("recover", 3, "/checks/0/status", "stale")
}
