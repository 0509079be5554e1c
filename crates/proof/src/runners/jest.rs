//! Jest.

use super::summary::{OutputLine, Summary, count};

/// How the lines of a summary in Jest's style start.
pub(super) struct Wording {
    pub(super) nothing_found: &'static str,
    pub(super) tests: &'static str,
    pub(super) files: &'static str,
}

pub(super) fn read(line: OutputLine<'_>) -> Option<Summary> {
    Wording { nothing_found: "No tests found", tests: "Tests:  ", files: "Test Suites: " }
        .read(line)
}

impl Wording {
    pub(super) fn read(&self, OutputLine { text, .. }: OutputLine<'_>) -> Option<Summary> {
        if text.starts_with(self.nothing_found) {
            return Some(Summary::NO_TEST);
        }
        if !text.ends_with(" total") && !text.ends_with(')') {
            return None;
        }

        if text.starts_with(self.tests) {
            Some(Summary::of_list(text))
        } else if text.starts_with(self.files) {
            // A file that did not load fails here and adds no failed test; one that passes may be empty.
            Some(Summary { has_failure: count(text, &["failed"]) > 0, ..Summary::NO_TEST })
        } else {
            None
        }
    }
}
