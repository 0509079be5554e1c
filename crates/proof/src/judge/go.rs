//! Reads the output of `go test`, which has no summary of its own.

use super::{mark, summary::Said};

/// What `go test` has said since the last package's `ok` line.
#[derive(Default)]
pub(super) struct Package {
    /// From the lines before `ok`, which is printed even if every test was skipped.
    details: Option<Said>,
    /// The indent of the last result, if it was a pass. A parent passes when all its subtests are
    /// skipped, so a pass counts only if no subtest follows.
    last_pass: Option<usize>,
}

impl Package {
    pub(super) fn read(&mut self, line: &str, indent: usize) -> Option<Said> {
        if line.starts_with("--- FAIL: ") || line.starts_with("FAIL\t") {
            Some(Said::Failed)
        } else if line.starts_with("--- PASS: ") || line.starts_with("--- SKIP: ") {
            let leaf_passed = self.last_pass.is_some_and(|last| indent <= last);
            self.details = self.details.max(Some(Said::counts(leaf_passed.into(), 0)));
            self.last_pass = line.starts_with("--- PASS").then_some(indent);
            None
        } else if line == "testing: warning: no tests to run" {
            self.details = self.details.max(Some(Said::NoTest));
            None
        } else if line.starts_with("ok  \t") || line.starts_with("?   \t") {
            Some(match std::mem::take(self).said() {
                _ if mark::is_empty_go_package(line) => Said::NoTest,
                Said::NoRunner => Said::Passed,
                said => said,
            })
        } else if line.starts_with(r#"{"Time":""#) {
            let (_, event) = line.split_once(r#","Action":""#)?;
            match event.split_once(r#"","Package":"#)? {
                ("fail", _) => Some(Said::Failed),
                ("pass", rest) if rest.contains(r#","Test":""#) => Some(Said::Passed),
                ("pass" | "skip", _) => Some(Said::NoTest),
                _ => None,
            }
        } else {
            None
        }
    }

    pub(super) fn said(&self) -> Said {
        if self.last_pass.is_some() { Said::Passed } else { self.details.unwrap_or_default() }
    }
}

/// With `-cover`, a package without tests gets this line and no `[no test files]`.
pub(super) fn coverage(line: &str) -> Option<Said> {
    (line.starts_with('\t') && line.ends_with("\t\tcoverage: 0.0% of statements"))
        .then_some(Said::NoTest)
}
