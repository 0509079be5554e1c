//! Turns what a check has found into its result.

use anyhow::{Result, ensure};

/// Fails with all of `faults`, one to a line.
pub(crate) fn none_of(faults: &[String]) -> Result<()> {
    ensure!(faults.is_empty(), "\n  {}", faults.join("\n  "));
    Ok(())
}
