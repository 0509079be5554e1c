//! `go test`, which has no summary of its own.

use super::mark::Mark;
use super::summary::{OutputLine, Reader, Summary};

pub(super) const RESULT_STARTS: &[(&str, Mark)] = &[
    ("=== RUN", Mark::Named),
    ("=== PAUSE", Mark::Named),
    ("=== CONT", Mark::Named),
    ("=== NAME", Mark::Named),
    ("--- SKIP", Mark::Skipped),
    ("--- FAIL", Mark::Failed),
    ("--- PASS", Mark::Passed),
];

/// Without `-v`, `go test` prints `ok` for a package whose tests were all skipped. `go env` also
/// gives the flags in Go's own settings file, which the variable would hide.
const VERBOSE: &str = r#"export GOFLAGS="$(go env GOFLAGS 2>/dev/null) -test.v"; "#;

pub(super) fn verbose_setup(words: &[String]) -> Option<&'static str> {
    let is_verbose = words.iter().any(|word| word == "-v" || word == "-json");
    if is_verbose { None } else { Some(VERBOSE) }
}

/// What `go test` has said since the last package's `ok` line.
#[derive(Default)]
pub(super) struct Package {
    /// From the lines before `ok`, which is printed even if every test was skipped.
    details: Option<Summary>,
    /// The indent of the last result, if it was a pass. A parent passes when all its subtests are
    /// skipped, so a pass counts only if no subtest follows.
    last_pass: Option<usize>,
}

impl Reader for Package {
    fn read(&mut self, line: OutputLine<'_>) -> Option<Summary> {
        let (raw, indent, line) = (line.raw, line.indent(), line.text);
        if line.starts_with("--- FAIL: ") || line.starts_with("FAIL\t") {
            Some(Summary::Failed)
        } else if line.starts_with("--- PASS: ") || line.starts_with("--- SKIP: ") {
            let leaf_passed = self.last_pass.is_some_and(|last| indent <= last);
            self.details = self.details.max(Some(Summary::of_counts(leaf_passed.into(), 0)));
            self.last_pass = if line.starts_with("--- PASS") { Some(indent) } else { None };
            None
        } else if indent == 0 && line == "testing: warning: no tests to run" {
            self.details = self.details.max(Some(Summary::NoTest));
            None
        } else if line.starts_with("ok  \t") || line.starts_with("?   \t") {
            Some(match std::mem::take(self).finish() {
                _ if is_empty_package(line) => Summary::NoTest,
                Summary::NoRunner => Summary::Passed,
                summary => summary,
            })
        } else if line.starts_with(r#"{"Time":""#) {
            let (_, event) = line.split_once(r#","Action":""#)?;
            match event.split_once(r#"","Package":"#)? {
                ("fail", _) => Some(Summary::Failed),
                ("pass", rest) if rest.contains(r#","Test":""#) => Some(Summary::Passed),
                ("pass" | "skip", _) => Some(Summary::NoTest),
                _ => None,
            }
        } else if raw.starts_with('\t') && raw.ends_with("\t\tcoverage: 0.0% of statements") {
            // With `-cover`, a package without tests gets this line and no `[no test files]`.
            Some(Summary::NoTest)
        } else {
            None
        }
    }

    fn finish(&self) -> Summary {
        if self.last_pass.is_some() { Summary::Passed } else { self.details.unwrap_or_default() }
    }
}

pub(super) fn is_empty_package(line: &str) -> bool {
    line.ends_with("[no test files]") || line.ends_with("[no tests to run]")
}
