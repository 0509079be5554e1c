//! Vitest, whose summary is Jest's in other words.

use super::jest::Wording;
use super::summary::{OutputLine, Summary};

pub(super) fn read(line: OutputLine<'_>) -> Option<Summary> {
    Wording { nothing_found: "No test files found", tests: "Tests  ", files: "Test Files  " }
        .read(line)
}
