//! Says whether a checkout is fit to release, one step at a time.

mod install;
mod links;
#[cfg(test)]
mod tests;
mod versions;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::dist::{OLDEST_GLIBC, Release, archive, glibc_needed, npm, wheel};
use crate::process::Run as _;
use crate::workspace::Workspace;
use crate::{ci, generate};

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Step {
    /// Everything that `cargo xtask ci` checks.
    Ci,
    /// The manifests, the lock file, the tag, the README and the binary state the same versions.
    Versions,
    /// The command reference and the JSON schemas are current.
    Generated,
    /// Every link within the manual leads to a file and a heading.
    Links,
    /// The frozen sample of every stored format still opens.
    Formats,
    /// The binary in the release archive works.
    InstallArchive,
    /// The binary needs no newer glibc than the wheel is for.
    Portable,
    /// The wheel gives a binary that works with no Rust on PATH.
    InstallWheel,
    /// So do the npm packages.
    InstallNpm,
    /// `cargo install --path` gives a binary that works.
    InstallPath,
    /// `cargo install --git` gives a binary that works, from the last commit.
    InstallGit,
    /// `wtk-handoff audit` passes on this repository.
    Audit,
}

/// Gives the binary to be released. Only the steps that need it pay for building it.
type Binary<'a> = &'a dyn Fn() -> Result<PathBuf>;

/// Runs one step or all. A failure does not stop the steps after it.
pub(crate) fn run(workspace: &Workspace, only: Option<Step>, binary: Binary<'_>) -> Result<()> {
    let steps = only.as_ref().map_or(Step::value_variants(), std::slice::from_ref);
    let mut failed = Vec::new();
    for step in steps {
        let name = step.to_possible_value().map(|it| it.get_name().to_owned()).unwrap_or_default();
        match step.run(workspace, binary) {
            Ok(()) => println!("ok      {name}"),
            Err(error) => {
                println!("FAILED  {name}: {error:#}");
                failed.push(name);
            }
        }
    }
    ensure!(failed.is_empty(), "not fit to release: {} failed", failed.join(", "));
    Ok(())
}

impl Step {
    fn run(self, workspace: &Workspace, binary: Binary<'_>) -> Result<()> {
        match self {
            Self::Ci => ci::run(workspace),
            Self::Versions => versions::check(workspace, &binary()?),
            Self::Generated => generate::check(&workspace.root, &binary()?),
            Self::Links => links::check(&workspace.root),
            Self::Formats => open_frozen_samples(workspace),
            Self::InstallArchive => install::from_archive(
                workspace,
                &archive::make(&Release::of(workspace, &binary()?)?)?,
            ),
            Self::Portable => portable(&binary()?),
            Self::InstallWheel => {
                install::from_wheel(workspace, &wheel::make(&Release::of(workspace, &binary()?)?)?)
            }
            Self::InstallNpm => {
                install::from_npm(workspace, &npm::make(&Release::of(workspace, &binary()?)?)?)
            }
            Self::InstallPath => install::from_path(workspace),
            Self::InstallGit => install::from_git(workspace),
            Self::Audit => audit(&workspace.root, &binary()?),
        }
    }
}

fn open_frozen_samples(workspace: &Workspace) -> Result<()> {
    let report = workspace.cargo("test --locked --test e2e -- --color never formats::").read()?;
    // A filter that matches no test succeeds too.
    let ran = report.lines().any(|it| it.starts_with("test formats::") && it.ends_with(" ok"));
    ensure!(ran, "no test named `formats::` ran");
    Ok(())
}

fn portable(binary: &Path) -> Result<()> {
    let needed = glibc_needed(binary)?;
    ensure!(needed <= OLDEST_GLIBC, "the binary needs glibc 2.{needed}, not 2.{OLDEST_GLIBC}");
    Ok(())
}

fn audit(root: &Path, binary: &Path) -> Result<()> {
    Command::new(binary).arg("audit").current_dir(root).read().map(drop)
}
