//! The repository's chores, run as `cargo xtask <chore>`.
//!
//! Must not know: the product's crates, other than `platform`. Every chore drives the real binary,
//! as a user would.

#![expect(clippy::print_stdout, clippy::print_stderr, reason = "a chore talks to a person")]

mod bench;
mod ci;
mod demo;
mod dist;
mod faults;
mod files;
mod generate;
mod hosts;
mod process;
mod project;
mod release;
#[cfg(test)]
mod sample;
#[cfg(test)]
mod tidy;
mod workspace;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use clap::{Args, Parser};

use crate::workspace::{Profile, Workspace};

/// The chores of the wtk-handoff repository.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Check the format, the lints and the types, and run every test.
    Ci,
    /// Show checkpoints, approvals, proofs and recovery in a throwaway project.
    Demo(Binary),
    /// Time the release build against its baselines.
    Bench {
        /// Run only the cases whose names contain this.
        filter: Option<String>,
        #[command(flatten)]
        binary: Binary,
    },
    /// Install the pinned agent hosts, and check what reaches a scripted model through each.
    Hosts {
        /// Run only this host.
        host: Option<String>,
        #[command(flatten)]
        binary: Binary,
    },
    /// Rewrite the command reference and the JSON schemas.
    Generate(Binary),
    /// Make the archive, the wheel, the npm packages and the plugins in target/dist.
    Dist(Binary),
    /// Say whether this checkout is fit to release.
    ReleaseCheck {
        /// Run only this step.
        step: Option<release::Step>,
        #[command(flatten)]
        binary: Binary,
    },
}

#[derive(Args)]
struct Binary {
    /// Use this wtk-handoff in place of building one.
    #[arg(long = "binary")]
    path: Option<PathBuf>,
}

impl Binary {
    fn or(&self, build: impl FnOnce() -> Result<PathBuf>) -> Result<PathBuf> {
        let Some(path) = &self.path else { return build() };
        path.canonicalize().with_context(|| format!("cannot find {}", path.display()))
    }
}

fn main() -> ExitCode {
    match run(Chore::parse(), &Workspace::current()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(chore: Chore, workspace: &Workspace) -> Result<()> {
    let debug = |binary: &Binary| binary.or(|| workspace.build(Profile::Debug));
    let release = |binary: &Binary| binary.or(|| workspace.build(Profile::Release));
    let portable = |binary: &Binary| binary.or(|| dist::build(workspace));
    match chore {
        Chore::Ci => ci::run(workspace),
        Chore::Demo(binary) => demo::run(&debug(&binary)?),
        Chore::Bench { filter, binary } => {
            let cases = bench::select(filter.as_deref())?;
            bench::run(&cases, &workspace.target.join("bench"), &release(&binary)?)
        }
        Chore::Hosts { host, binary } => {
            hosts::run(host.as_deref(), &workspace.target.join("hosts"), &debug(&binary)?)
        }
        Chore::Generate(binary) => generate::rewrite(&workspace.root, &debug(&binary)?),
        Chore::Dist(binary) => {
            for path in dist::Release::of(workspace, &portable(&binary)?)?.make_all()? {
                println!("{}", path.display());
            }
            Ok(())
        }
        Chore::ReleaseCheck { step, binary } => {
            release::run(workspace, step, &|| portable(&binary))
        }
    }
}
