//! `mix test`.

use super::summary::{OutputLine, Summary, count};

const KINDS: [&str; 8] =
    ["test", "tests", "doctest", "doctests", "property", "properties", "feature", "features"];

pub(super) fn read(OutputLine { text, counted, .. }: OutputLine<'_>) -> Option<Summary> {
    if text == "There are no tests to run" {
        return Some(Summary::NO_TEST);
    }
    match text.strip_prefix("Result: ") {
        Some(result) => passed_of_total(result),
        None => total_and_failures(text, counted?.1),
    }
}

/// `1 doctest, 4 tests, 0 failures, 1 excluded, 1 skipped`. Where the excluded tests stand in
/// parentheses, the total leaves them out.
fn total_and_failures(list: &str, after_number: &str) -> Option<Summary> {
    let is_summary =
        KINDS.iter().any(|kind| after_number.starts_with(kind)) || list == "0 failures";
    if !is_summary || !list.contains(" failure") || list.contains(" assertion") {
        return None;
    }
    let total = count(list, &KINDS).saturating_sub(count(list, &["excluded"]));
    let failed = count(list, &["failure", "failures", "invalid"]);
    Some(Summary::of_total(total, failed, count(list, &["skipped"])))
}

/// `3 passed, 1 skipped`, `2/3 passed` or `0 tests`, from Elixir 1.20.
fn passed_of_total(result: &str) -> Option<Summary> {
    let (numbers, rest) = result.split_once(' ')?;
    let (passed, total) = numbers.split_once('/').unwrap_or((numbers, numbers));
    let (passed, total): (u64, u64) = (passed.parse().ok()?, total.parse().ok()?);
    let is_summary = rest.starts_with("passed") || (total == 0 && rest.starts_with("tests"));
    if !is_summary {
        return None;
    }
    let failed = total.saturating_sub(passed).saturating_add(count(rest, &["invalid", "failed"]));
    Some(Summary::of(passed, failed, count(rest, &["skipped"])))
}

pub(super) fn is_skipped(line: &str) -> bool {
    line.starts_with("* ") && (line.contains(" (skipped)") || line.contains(" (excluded)"))
}
