//! `deno test`.

use super::summary::{OutputLine, Summary};

/// `ok | 3 passed (2 steps) | 0 failed | 1 ignored (29ms)`
pub(super) fn read(OutputLine { text, .. }: OutputLine<'_>) -> Option<Summary> {
    if text == "error: No test modules found" {
        return Some(Summary::NO_TEST);
    }
    // The first word looks like a label, and may have been taken for one.
    let list =
        text.strip_prefix("ok | ").or_else(|| text.strip_prefix("FAILED | ")).unwrap_or(text);
    if !list.ends_with("s)") {
        return None;
    }
    let mut names = list.split(" | ").map(|item| item.split(' ').nth(1));
    if names.next()?? == "passed" && names.next()?? == "failed" {
        Some(Summary::of_list(list))
    } else {
        None
    }
}
