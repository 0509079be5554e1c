//! `RSpec`.

use super::summary::{OutputLine, Summary, count, leading_number};

/// `4 examples, 1 failure, 1 pending, 1 error occurred outside of examples`
pub(super) fn read(line: OutputLine<'_>) -> Option<Summary> {
    let (total, rest) = line.counted?;
    let rest = rest.strip_prefix("examples, ").or_else(|| rest.strip_prefix("example, "))?;
    let (failed, rest) = leading_number(rest).filter(|(_, rest)| rest.starts_with("failure"))?;
    let mut summary = Summary::of_total(total, failed, count(rest, &["pending"]));
    summary.has_failure |= count(rest, &["error", "errors"]) > 0;
    Some(summary)
}
