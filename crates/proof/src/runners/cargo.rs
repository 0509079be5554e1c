//! `cargo test`, and the test programs that it builds.

use super::summary::{OutputLine, Summary};

const ERRORS: [&str; 3] =
    ["error: could not compile `", "error: test failed, ", "error: no test target "];

pub(super) fn read(line: OutputLine<'_>) -> Option<Summary> {
    let text = line.text;
    if let Some(result) = text.strip_prefix("test result: ") {
        // nextest indents the output of a failed try, which a retry can make good.
        if line.indent() > 0 || !result.contains(" passed; ") {
            return None;
        }
        return Some(Summary::of_list(result));
    }
    if ERRORS.iter().any(|error| text.starts_with(error)) {
        return Some(Summary::FAILURE);
    }

    let only_built = text.starts_with("Executable ") && text.contains("/deps/");
    let only_listed = text.starts_with(|first: char| first.is_ascii_digit())
        && (text.ends_with(" benchmarks") || text.ends_with(" benchmark"))
        && text.contains(" test");
    if only_built || only_listed { Some(Summary::NO_TEST) } else { None }
}

pub(super) fn is_ignored_test(line: &str) -> bool {
    line.contains(", ignore_message: ")
}
