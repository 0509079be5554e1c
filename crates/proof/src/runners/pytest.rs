//! pytest.

use super::summary::{OutputLine, Summary};

pub(super) fn read(OutputLine { text, .. }: OutputLine<'_>) -> Option<Summary> {
    match text.as_bytes().first()? {
        b'=' | b'n' | b'0'..=b'9' => totals(text),
        _ => progress(text),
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
        return Some(Summary::NoTest);
    }
    // pytest leaves out what it has none of, so "0 errors in 2s" is some other tool.
    let (number, rest) = list.split_once(' ')?;
    let known = number != "0" && FIRST_WORDS.iter().any(|word| rest.starts_with(word));
    if known { Some(Summary::of_list(list)) } else { None }
}

/// With `-qq`, pytest prints only `..s.F [100%]`.
fn progress(line: &str) -> Option<Summary> {
    let marks = line.strip_suffix("%]")?.rsplit_once('[')?.0.trim_ascii_end();
    if !marks.chars().all(|mark| ".sxXFE".contains(mark)) {
        return None;
    }
    Some(Summary::of_counts(marks.contains('.').into(), marks.contains(['F', 'E']).into()))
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
