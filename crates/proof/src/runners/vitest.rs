//! Vitest, whose summary is Jest's in other words.

use super::jest::Wording;
use super::summary::{Line, Summary};

pub(super) fn read(line: Line<'_>) -> Option<Summary> {
    Wording { nothing_found: "No test files found", tests: "Tests  ", files: "Test Files  " }
        .read(line)
}
