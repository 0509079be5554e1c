//! Maven, with Surefire or Failsafe.

use super::summary::{OutputLine, Summary, labelled_count};

pub(super) fn read(OutputLine { text, .. }: OutputLine<'_>) -> Option<Summary> {
    let levels = ["[INFO] ", "[WARNING] ", "[ERROR] "];
    let text = levels.iter().find_map(|level| text.strip_prefix(level)).unwrap_or(text);
    match text {
        "BUILD FAILURE" => return Some(Summary::FAILURE),
        "No tests to run." | "Tests are skipped." => return Some(Summary::NO_TEST),
        _ if text.starts_with("--- ") && text.contains("surefire") => {
            return Some(Summary::STARTED);
        }
        _ => {}
    }
    // A line with a time is that of one class, which the total counts again.
    if !text.starts_with("Tests run: ") || text.contains("Time elapsed") {
        return None;
    }
    Some(Summary::of_total(
        labelled_count(text, &["Tests run"]),
        labelled_count(text, &["Failures", "Errors"]),
        labelled_count(text, &["Skipped"]),
    ))
}
