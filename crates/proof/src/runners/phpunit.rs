//! `PHPUnit`.

use super::mark::Mark;
use super::summary::{OutputLine, Summary, labelled_count, leading_number};

pub(super) const RESULT_STARTS: &[(&str, Mark)] = &[("↩", Mark::Skipped), ("∅", Mark::Skipped)];

pub(super) fn read(OutputLine { text, .. }: OutputLine<'_>) -> Option<Summary> {
    if text == "No tests executed!" {
        return Some(Summary::NO_TEST);
    }
    if let Some((passed, rest)) = text.strip_prefix("OK (").and_then(leading_number) {
        return if rest.contains(" assertion") { Some(Summary::of(passed, 0, 0)) } else { None };
    }
    if !text.starts_with("Tests: ") || !text.contains(", Assertions: ") {
        return None;
    }

    let failed = labelled_count(text, &["Failures", "Errors"]);
    let skipped = labelled_count(text, &["Skipped", "Incomplete"]);
    // The warning that a class has no tests counts as a test.
    if labelled_count(text, &["Assertions"]) == 0 {
        return Some(Summary::of(0, failed, skipped));
    }
    Some(Summary::of_total(labelled_count(text, &["Tests"]), failed, skipped))
}
