//! `dotnet test`, with `VSTest` or with the Microsoft Testing Platform.

use super::summary::{OutputLine, Reader, Summary, labelled_count};

const NO_TEST: [&str; 2] = ["No test matches the given testcase filter", "No test is available in"];
const ONE_LINE: [&str; 4] = ["Passed! ", "Failed! ", "Skipped! ", "Test summary: total: "];
const HEADINGS: [&str; 2] = ["Total tests: ", "Test run summary: "];

/// Reads a summary on one line, or one with a heading and a line for each count.
#[derive(Default)]
pub(super) struct Totals {
    is_below_heading: bool,
}

impl Reader for Totals {
    fn read(&mut self, OutputLine { text, .. }: OutputLine<'_>) -> Option<Summary> {
        let starts_with = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
        if starts_with(&["Test Run Failed.", "Test Run Aborted."]) {
            return Some(Summary::FAILURE);
        }
        if starts_with(&NO_TEST) {
            return Some(Summary::NO_TEST);
        }
        if starts_with(&HEADINGS) {
            self.is_below_heading = true;
            return Some(Summary::STARTED);
        }

        let is_whole = starts_with(&ONE_LINE) && text.contains("kipped: ");
        let names = ["Passed:", "Failed:", "Skipped:", "succeeded:", "failed:", "skipped:"];
        if !(is_whole || (self.is_below_heading && starts_with(&names))) {
            return None;
        }
        Some(Summary::of(
            labelled_count(text, &["Passed", "succeeded"]),
            labelled_count(text, &["Failed", "failed"]),
            labelled_count(text, &["Skipped", "skipped"]),
        ))
    }
}
