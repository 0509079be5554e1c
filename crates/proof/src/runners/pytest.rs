//! pytest.

use super::summary::{OutputLine, Reader, Summary};

/// Reads the totals, or with `-qq`, which has none, the lines of dots.
#[derive(Default)]
pub(super) struct Session {
    dots: Summary,
    dots_are_complete: bool,
}

impl Reader for Session {
    fn read(&mut self, OutputLine { text, .. }: OutputLine<'_>) -> Option<Summary> {
        if !text.starts_with(|it: char| it == '=' || it == 'n' || it.is_ascii_digit()) {
            self.dots += progress(text)?;
            self.dots_are_complete = text.ends_with("[100%]");
            return None;
        }
        if text.trim_matches(['=', ' ']) == "test session starts" {
            return Some(Summary::STARTED);
        }
        let totals = totals(text)?;
        *self = Self::default();
        Some(totals)
    }

    fn finish(&mut self) -> Option<Summary> {
        if self.dots_are_complete || self.dots.has_failure { Some(self.dots) } else { None }
    }
}

/// `=== 1 failed, 2 passed in 0.1s ===`
fn totals(line: &str) -> Option<Summary> {
    const FIRST_WORDS: [&str; 10] = [
        "passed",
        "failed",
        "skipped",
        "deselected",
        "xfailed",
        "xpassed",
        "warning",
        "error",
        "test collected",
        "tests collected",
    ];
    let line = line.trim_matches(['=', ' ']);
    if !line.ends_with(['s', ')']) {
        return None;
    }
    let (list, time) = line.rsplit_once(" in ")?;
    time.split_once('s')?.0.parse::<f64>().ok()?;
    if list.starts_with("no tests ") {
        return Some(Summary::NO_TEST);
    }
    // pytest leaves out what it has none of, so "0 errors in 2s" is some other tool.
    let (number, rest) = list.split_once(' ')?;
    let known = number != "0" && FIRST_WORDS.iter().any(|word| rest.starts_with(word));
    if known { Some(Summary::of_list(list)) } else { None }
}

/// `..s.F [100%]`
fn progress(line: &str) -> Option<Summary> {
    let marks = line.strip_suffix("%]")?.rsplit_once('[')?.0.trim_ascii_end();
    if !marks.chars().all(|mark| ".sxXFE".contains(mark)) {
        return None;
    }
    let count = |kinds: [char; 2]| marks.matches(kinds).count() as u64;
    Some(Summary::of(count(['.', 'X']), count(['F', 'E']), count(['s', 'x'])))
}

/// `test_login.py sss [ 50%]`
pub(super) fn is_skipped_file(line: &str) -> bool {
    let progress =
        line.strip_suffix("%]").and_then(|line| line.split_once(".py ")?.1.split_once('['));
    progress.is_some_and(|(marks, _)| marks.chars().all(|mark| "sx ".contains(mark)))
}

/// `file.py::name`
pub(super) fn names_test(line: &str) -> bool {
    line.contains(".py::")
}
