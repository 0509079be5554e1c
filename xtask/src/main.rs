//! The repository's chores, run as `cargo xtask <chore>`.

use std::process::Command;

use anyhow::{Result, ensure};

fn main() -> Result<()> {
    for step in [
        "fmt --all --check",
        "clippy --locked --workspace --all-targets -- -D warnings",
        "test --locked --workspace",
    ] {
        ensure!(Command::new("cargo").args(step.split(' ')).status()?.success(), "cargo {step}");
    }
    Ok(())
}
