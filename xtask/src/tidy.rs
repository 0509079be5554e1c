//! The repository's hygiene. Each rule runs on this checkout, and on a sample broken to offend it.

mod dependencies;
mod platform;
mod purity;

use anyhow::Result;

use crate::faults::none_of;
use crate::files;
use crate::sample::Sample;
use crate::workspace::Workspace;

/// Asserts that this checkout keeps `rule`, and that each edit of the sample breaks it.
fn holds(rule: fn(&Workspace) -> Result<Vec<String>>, edits: &[[&str; 4]]) -> Result<()> {
    none_of(&rule(&Workspace::current())?)?;
    let sample = Sample::new()?;
    sample.breaks(|| none_of(&rule(&sample.workspace)?), edits)
}

fn crates_without_a_charter(workspace: &Workspace) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    for package in workspace.crates()? {
        let text = files::read(&package.folder.join("src/lib.rs"))?;
        let lines: Vec<_> = text.lines().map_while(|line| line.strip_prefix("//!")).collect();
        let job = lines.join("\n");
        if job.split_once("Must not know: ").is_none_or(|(job, _)| job.trim().is_empty()) {
            faults.push(format!("{} must open with its job, then `Must not know:`", package.name));
        }
    }
    Ok(faults)
}

#[test]
fn every_crate_says_what_it_does_and_what_it_must_not_know() -> Result<()> {
    let edits = [
        ["crates/model/src/lib.rs", "Must not know", "Knows", "wtk-model must open"],
        ["crates/store/src/lib.rs", "//! Files.\n", "", "wtk-store must open"],
    ];
    holds(crates_without_a_charter, &edits)
}
