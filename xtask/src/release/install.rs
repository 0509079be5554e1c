//! Installs the product each way that a user can, and tries the result outside the checkout.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use super::versions;
use crate::dist;
use crate::process::Run as _;
use crate::project::Project;
use crate::workspace::{PRODUCT, Workspace};

pub(super) fn from_archive(workspace: &Workspace, archive: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    try_out(workspace, &dist::unpack(archive, folder.path())?)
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
    let project = Project::create(folder.path(), binary)?;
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
