//! Minitest, and test-unit, whose summary is much the same.

use super::summary::{OutputLine, Summary, count, leading_number};

/// `4 runs, 3 assertions, 0 failures, 0 errors, 1 skips`
pub(super) fn read(line: OutputLine<'_>) -> Option<Summary> {
    let (total, rest) = line.counted?;
    let rest = rest.strip_prefix("runs, ").or_else(|| rest.strip_prefix("tests, "))?;
    if !leading_number(rest)?.1.starts_with("assertions, ") {
        return None;
    }
    let skipped = count(rest, &["skips", "pendings", "omissions"]);
    Some(Summary::of_total(total, count(rest, &["failures", "errors"]), skipped))
}

/// `Demo#test_waits = 0.00 s = S`
pub(super) fn is_skipped(line: &str) -> bool {
    line.ends_with(" s = S")
}
