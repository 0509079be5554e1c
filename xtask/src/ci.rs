//! The checks that every commit must pass.

use anyhow::Result;

use crate::process::Run as _;
use crate::workspace::Workspace;

/// Cheapest first. The fuzz targets are a workspace of their own.
const STEPS: [&str; 6] = [
    "fmt --all --check",
    "fmt --manifest-path fuzz/Cargo.toml --check",
    "check --locked --workspace --all-targets",
    "clippy --locked --workspace --all-targets -- --deny warnings",
    "clippy --locked --manifest-path fuzz/Cargo.toml -- --deny warnings",
    "test --locked --workspace --no-fail-fast",
];

pub(crate) fn run(workspace: &Workspace) -> Result<()> {
    for step in STEPS {
        eprintln!("$ cargo {step}");
        workspace.cargo(step).run()?;
    }
    Ok(())
}
