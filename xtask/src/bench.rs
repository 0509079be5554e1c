//! Times the product against baselines, in the same run and on the same files.
//!
//! [`cases`] says what is compared and what the goal is, and [`fixtures`] builds what they run on.

mod cases;
mod fixtures;
mod job;
mod logs;
mod measure;
mod recipes;
mod report;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Result, ensure};

use self::cases::{BENCHMARKS, Benchmark};
use self::fixtures::Fixtures;

/// The cases whose names contain `filter`.
pub(crate) fn select(filter: Option<&str>) -> Result<Vec<&'static Benchmark>> {
    let filter = filter.unwrap_or_default();
    let chosen: Vec<_> = BENCHMARKS.iter().filter(|case| case.name.contains(filter)).collect();
    let names: Vec<_> = BENCHMARKS.iter().map(|case| case.name).collect();
    ensure!(!chosen.is_empty(), "no case matches `{filter}`; there are {}", names.join(", "));
    Ok(chosen)
}

/// Prints a row for each case.
///
/// A missed goal is only reported, since a busy machine can cause one. A wrong result is an error.
pub(crate) fn run(cases: &[&Benchmark], cache: &Path, binary: &Path) -> Result<()> {
    let fixtures = Fixtures::new(cache, binary);
    let mut failed = Vec::new();
    println!("{}", report::header());
    for case in cases {
        let outcome = || {
            if let Some(tool) = case.needs.filter(|tool| which::which(tool).is_err()) {
                return Ok(format!("{:18} skipped: its baseline, {tool}, is absent", case.name));
            }
            let (ours, baseline) = (case.jobs)(&fixtures)?;
            anyhow::Ok(report::row(case, &measure::pair(&ours, &baseline)?))
        };
        match outcome() {
            Ok(row) => println!("{row}"),
            Err(error) => {
                println!("{:18} FAILED: {error:#}", case.name);
                failed.push(case.name);
            }
        }
    }
    println!("\n{}", report::LEGEND);
    ensure!(failed.is_empty(), "could not measure {}", failed.join(", "));
    Ok(())
}
