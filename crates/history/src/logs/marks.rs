//! Tells by a line's bytes whether it has to be parsed.
//!
//! A line is marked if it may hold the user's words, or bear on a turn other than its own. Marks
//! are keys and values with their quotes. Inside a JSON string a quote is escaped, so the text of
//! a tool's output seldom holds one, and a false alarm costs only a parse.

use regex::bytes::Regex;

/// JSON may spell a mark's letters as escapes, so these count as marks too.
const ESCAPES: [&str; 5] = [r"\u002", r"\u004", r"\u005", r"\u006", r"\u007"];

/// A set of marks that are looked for in one pass.
pub(super) struct Marks(Regex);

impl Marks {
    pub(super) fn new(marks: &[&str]) -> Self {
        let marks: Vec<_> = marks.iter().chain(&ESCAPES).map(|mark| regex::escape(mark)).collect();
        Self(Regex::new(&marks.join("|")).expect("the marks are escaped"))
    }

    /// The marks that `line` holds, in order.
    pub(super) fn in_line<'a>(&self, line: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        self.0.find_iter(line).map(|found| found.as_bytes())
    }
}
