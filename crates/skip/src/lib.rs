//! Lets a test skip what this machine lacks, and say so.
//!
//! Must not know: the product. Only tests depend on this.

use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::thread;

/// Says that the running test skips, and why.
pub fn because(reason: &str) {
    let line = format!("skipped {}: {reason}\n", thread::current().name().unwrap_or("a test"));
    // The harness hides what `eprintln!` says in a test that passes.
    let _ = io::stderr().write_all(line.as_bytes());
}

/// `path` in the folder `shared` beside the checkout, which holds files that are not ours. Where
/// there is none, this says that the test skips.
pub fn unless_shared(path: &str) -> Option<PathBuf> {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    let found = shared.join(path).canonicalize();
    found.inspect_err(|_| because(&format!("there is no ../shared/{path}"))).ok()
}
