//! `cargo nextest`.

use super::mark::Mark;
use super::summary::{OutputLine, Summary};

pub(super) const RESULT_STARTS: &[(&str, Mark)] =
    &[("START [", Mark::Named), ("SKIP [", Mark::Skipped), ("PASS [", Mark::Passed)];

pub(super) fn read(line: OutputLine<'_>) -> Option<Summary> {
    let (_, list) = line.text.strip_prefix("Summary [")?.split_once(" run: ")?;
    Some(Summary::of_list(list))
}

/// nextest tries again, and gives the final result on a line of its own.
pub(super) fn is_failed_try(line: &str) -> bool {
    line.starts_with("TRY ") && !line.contains(" PASS [")
}
