//! Lines that end in LF, CRLF or CR, in any mix.

use std::iter;
use std::ops::Range;

use memchr::{memchr2, memrchr2};

/// One line of a text.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Where it starts in the text.
    pub start: usize,
    /// All of it but its ending.
    pub content: &'a str,
    /// Empty on a last line with no ending.
    pub(crate) ending: &'a str,
}

impl<'a> Line<'a> {
    /// The rest of the line from `start` on.
    pub(crate) fn starting(text: &'a str, start: usize) -> Self {
        let rest = &text[start..];
        let (content, rest) =
            rest.split_at(memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len()));
        let ending = if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) };
        Self { start, content, ending: &rest[..ending] }
    }

    /// The line that holds the byte at `offset`, which may be a part of its ending.
    pub(crate) fn holding(text: &'a str, offset: usize) -> Self {
        let (before, after) = text.as_bytes().split_at(offset);
        let before = match after.first() {
            Some(b'\n') => before.strip_suffix(b"\r").unwrap_or(before),
            _ => before,
        };
        Self::starting(text, memrchr2(b'\n', b'\r', before).map_or(0, |ending| ending + 1))
    }

    /// The line before the one that starts at `start`.
    pub(crate) fn before(text: &'a str, start: usize) -> Option<Self> {
        start.checked_sub(1).map(|last| Self::holding(text, last))
    }

    /// Its bytes, without the ending.
    pub(crate) fn range(self) -> Range<usize> {
        self.start..self.start + self.content.len()
    }

    /// Where the next line starts.
    pub(crate) fn end(self) -> usize {
        self.range().end + self.ending.len()
    }

    pub(crate) fn is_blank(self) -> bool {
        self.content.trim_ascii().is_empty()
    }
}

/// The lines of `text` from `start` on.
pub fn lines(text: &str, mut start: usize) -> impl Iterator<Item = Line<'_>> {
    iter::from_fn(move || {
        if start >= text.len() {
            return None;
        }
        let line = Line::starting(text, start);
        start = line.end();
        Some(line)
    })
}

/// `range`, which covers whole lines, with the lines just above and below it that belong to it.
pub fn widen(
    text: &str,
    range: Range<usize>,
    belongs_above: impl Fn(&str) -> bool,
    belongs_below: impl Fn(&str) -> bool,
) -> Range<usize> {
    let before = |line: &Line| Line::before(text, line.start);
    let above = iter::successors(Line::before(text, range.start), before);
    let first = above.take_while(|line| belongs_above(line.content)).last();
    let last = lines(text, range.end).skip(1).take_while(|line| belongs_below(line.content)).last();
    first.map_or(range.start, |line| line.start)..last.map_or(range.end, |line| line.range().end)
}
