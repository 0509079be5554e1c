//! Lines and line endings, for splices that match the text around them.

use std::ops::Range;

pub(super) const BLANKS: [char; 4] = [' ', '\t', '\r', '\n'];

/// The line ending that `text` uses first.
pub(super) fn line_ending(text: &str) -> &'static str {
    if text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" }
}

pub(super) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

/// The whole lines that `span` touches, with the last one's ending.
pub(super) fn whole_lines(text: &str, span: Range<usize>) -> Range<usize> {
    line_start(text, span.start)
        ..text[span.end..].find('\n').map_or(text.len(), |end| span.end + end + 1)
}

/// The spaces and tabs that start the line which holds `at`.
pub(super) fn indentation(text: &str, at: usize) -> &str {
    let line = &text[line_start(text, at)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub(super) fn is_blank(text: &str) -> bool {
    text.trim_matches(BLANKS).is_empty()
}

/// `text` without the one line ending at its end, if it has one.
pub(super) fn strip_line_ending(text: &str) -> Option<&str> {
    text.strip_suffix("\r\n").or(text.strip_suffix('\n'))
}
