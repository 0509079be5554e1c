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

/// What `go test` has said since the last package's line.
#[derive(Default)]
pub(super) struct Package {
    /// From the lines before `ok`, which is printed even if every test was skipped.
    tests: Summary,
    /// The indent and the worth of the last result. A parent passes when all its subtests are
    /// skipped, so a result counts only if no subtest follows.
    last: Option<(usize, Summary)>,
}

impl Reader for Package {
    fn read(&mut self, line: OutputLine<'_>) -> Option<Summary> {
        let (raw, indent, line) = (line.raw, line.indent(), line.text);
        if let Some(result) = test_result(line) {
            match self.last.replace((indent, result)) {
                Some((before, leaf)) if indent <= before => self.tests += leaf,
                Some((_, parent)) => self.tests.has_failure |= parent.has_failure,
                None => {}
            }
            None
        } else if indent == 0 && line == "testing: warning: no tests to run" {
            self.tests += Summary::NO_TEST;
            None
        } else if line.starts_with("FAIL\t") {
            Some(Summary { has_failure: true, ..self.finish().unwrap_or(Summary::NO_TEST) })
        } else if line.starts_with("ok  \t") || line.starts_with("?   \t") {
            let tests = self.finish().unwrap_or(Summary::UNCOUNTED_PASS);
            Some(if is_empty_package(line) { Summary::NO_TEST } else { tests })
        } else if line.starts_with(r#"{"Time":""#) {
            json_event(line)
        } else if raw.starts_with('\t') && raw.ends_with("\t\tcoverage: 0.0% of statements") {
            // With `-cover`, a package without tests gets this line and no `[no test files]`.
            Some(Summary::NO_TEST)
        } else {
            None
        }
    }

    fn finish(&mut self) -> Option<Summary> {
        let Self { mut tests, last } = std::mem::take(self);
        if let Some((_, leaf)) = last {
            tests += leaf;
        }
        if tests == Summary::default() { None } else { Some(tests) }
    }
}

fn test_result(line: &str) -> Option<Summary> {
    match line.strip_prefix("--- ")?.split_once(": ")?.0 {
        "PASS" => Some(Summary::of(1, 0, 0)),
        "FAIL" => Some(Summary::of(0, 1, 0)),
        "SKIP" => Some(Summary::of(0, 0, 1)),
        _ => None,
    }
}

fn json_event(line: &str) -> Option<Summary> {
    let (_, event) = line.split_once(r#","Action":""#)?;
    let (action, rest) = event.split_once(r#"","Package":"#)?;
    match (action, rest.contains(r#","Test":""#)) {
        ("pass", true) => Some(Summary::of(1, 0, 0)),
        ("fail", true) => Some(Summary::of(0, 1, 0)),
        ("skip", true) => Some(Summary::of(0, 0, 1)),
        ("fail", false) => Some(Summary::FAILURE),
        ("pass" | "skip", false) => Some(Summary::NO_TEST),
        _ => None,
    }
}

pub(super) fn is_empty_package(line: &str) -> bool {
    line.ends_with("[no test files]") || line.ends_with("[no tests to run]")
}
