//! `playwright test`.

use super::summary::{OutputLine, Reader, Summary, leading_number};

/// Reads the lines at the end, such as `1 skipped` and `3 passed (1.0s)`.
#[derive(Default)]
pub(super) struct Totals {
    /// Other tools print `1 skipped` too, so it counts only with a line that is Playwright's own.
    is_playwright: bool,
    summary: Summary,
}

impl Reader for Totals {
    fn read(&mut self, OutputLine { text, counted, .. }: OutputLine<'_>) -> Option<Summary> {
        if let Some((_, rest)) = text.strip_prefix("Running ").and_then(leading_number) {
            if !rest.contains(" using ") || !rest.contains(" worker") {
                return None;
            }
            self.is_playwright = true;
            return Some(Summary::STARTED);
        }
        if text == "Listing tests:" {
            return Some(Summary::NO_TEST);
        }

        self.summary += match counted? {
            (passed, rest) if is_passed_with_time(rest) => {
                self.is_playwright = true;
                Summary::of(passed, 0, 0)
            }
            // A flaky test passed when it was tried again.
            (passed, "flaky") => Summary::of(passed, 0, 0),
            (failed, "failed" | "interrupted") => Summary::of(0, failed, 0),
            (skipped, "skipped" | "did not run") => Summary::of(0, 0, skipped),
            _ => return None,
        };
        None
    }

    fn finish(&mut self) -> Option<Summary> {
        if self.is_playwright { Some(self.summary) } else { None }
    }
}

/// `passed (824ms)`
fn is_passed_with_time(text: &str) -> bool {
    let time = text.strip_prefix("passed (").and_then(|rest| rest.strip_suffix(')'));
    time.is_some_and(|time| time.trim_end_matches(['m', 's', 'h']).parse::<f64>().is_ok())
}

/// `[1/4] a.spec.js:2:1 › name`, which is shown for a skipped test too.
pub(super) fn is_progress(line: &str) -> bool {
    line.starts_with('[') && line.contains(" › ")
}
