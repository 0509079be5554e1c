//! Lets a test skip what this machine lacks, and say so.
//!
//! Must not know: the product. Only tests depend on this.

use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::{env, thread};

const SAMPLES: &str = "WTK_HANDOFF_SAMPLES";

/// Says that the running test skips, and why.
pub fn because(reason: &str) {
    let line = format!("skipped {}: {reason}\n", thread::current().name().unwrap_or("a test"));
    // The harness hides what `eprintln!` says in a test that passes.
    let _ = io::stderr().write_all(line.as_bytes());
}

/// `path` among the samples that are not the project's own, in the folder that
/// `WTK_HANDOFF_SAMPLES` names. Where there is none, this says that the test skips.
pub fn unless_sample(path: &str) -> Option<PathBuf> {
    let Some(samples) = env::var_os(SAMPLES).filter(|folder| !folder.is_empty()) else {
        because(&format!("{SAMPLES} is not set"));
        return None;
    };
    // Cargo starts each crate's tests in a folder of its own.
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let found = checkout.join(samples).join(path).canonicalize();
    found.inspect_err(|_| because(&format!("there is no {path} in {SAMPLES}"))).ok()
}
