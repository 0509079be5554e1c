//! `bun test`.

use super::mark::Mark;
use super::summary::{OutputLine, Summary};

pub(super) const RESULT_STARTS: &[(&str, Mark)] = &[
    ("(skip)", Mark::Skipped),
    ("(todo)", Mark::Skipped),
    ("(fail)", Mark::Failed),
    ("(pass)", Mark::Passed),
];

pub(super) fn read(line: OutputLine<'_>) -> Option<Summary> {
    if line.text.starts_with("bun test v") {
        return Some(Summary::NO_TEST);
    }
    match line.counted? {
        (passed, "pass") => Some(Summary::of(passed, 0, 0)),
        (failed @ 1.., "fail") => Some(Summary::of(0, failed, 0)),
        (skipped, "skip" | "todo") if line.indent() > 0 => Some(Summary::of(0, 0, skipped)),
        _ => None,
    }
}
