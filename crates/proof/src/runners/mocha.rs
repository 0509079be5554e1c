//! Mocha.

use super::summary::{OutputLine, Reader, Summary};

/// Reads `3 passing (2ms)`, and the `1 pending` and `1 failing` that may follow it.
#[derive(Default)]
pub(super) struct Totals {
    has_begun: bool,
}

impl Reader for Totals {
    fn read(&mut self, line: OutputLine<'_>) -> Option<Summary> {
        match line.counted? {
            (passed, rest) if rest.starts_with("passing (") => {
                self.has_begun = true;
                Some(Summary::of(passed, 0, 0))
            }
            (skipped, "pending") if self.has_begun => Some(Summary::of(0, 0, skipped)),
            (failed @ 1.., "failing") => Some(Summary::of(0, failed, 0)),
            _ => None,
        }
    }
}
