//! Python's `unittest`.

use super::summary::{OutputLine, Reader, Summary, leading_number};

/// Reads `Ran 3 tests`, and the `OK` or `FAILED` that follows it.
#[derive(Default)]
pub(super) struct UnittestReader {
    ran: Option<u64>,
}

impl Reader for UnittestReader {
    fn read(&mut self, OutputLine { text, .. }: OutputLine<'_>) -> Option<Summary> {
        if let Some(rest) = text.strip_prefix("Ran ") {
            let (ran, rest) = leading_number(rest)?;
            let counts_tests = rest.starts_with("test in ") || rest.starts_with("tests in ");
            self.ran = if counts_tests { Some(ran) } else { None };
            return None;
        }

        let (verdict, details) = text.split_once(" (").unwrap_or((text, ""));
        if !matches!(verdict, "OK" | "FAILED" | "NO TESTS RAN") {
            return None;
        }
        let (mut failed, mut skipped) = (0_u64, 0_u64);
        for (name, number) in details.split([',', ')']).filter_map(|it| it.trim().split_once('=')) {
            let is_skip = matches!(name, "skipped" | "expected failures");
            let sum = if is_skip { &mut skipped } else { &mut failed };
            *sum = sum.saturating_add(number.parse().ok()?);
        }
        let summary = Summary::of_total(self.ran.take()?, failed, skipped);
        Some(Summary { has_failure: verdict == "FAILED", ..summary })
    }
}

/// `name (module.Class.name)`
pub(super) fn names_test(line: &str) -> bool {
    line.starts_with("test") && line.split(' ').nth(1).is_some_and(|id| id.starts_with('('))
}
