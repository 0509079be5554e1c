//! Tells by a line's bytes whether it has to be parsed.
//!
//! A line is marked if it may hold the user's words, or bear on a turn other than its own. Marks
//! are keys and values with their quotes. Inside a JSON string a quote is escaped, so the text of
//! a tool's output seldom holds one, and a false alarm costs only a parse.

use aho_corasick::packed::Searcher;

/// JSON may spell a mark's letters as escapes, so these count as marks too.
const ESCAPES: [&str; 5] = [r"\u002", r"\u004", r"\u005", r"\u006", r"\u007"];

/// A set of marks that are looked for in one pass, if the processor has vector instructions.
pub(super) struct Marks(Option<Searcher>);

impl Marks {
    pub(super) fn new(marks: &[&str]) -> Self {
        Self(Searcher::new(marks.iter().chain(&ESCAPES)))
    }

    pub(super) fn are_in(&self, line: &[u8]) -> bool {
        self.in_line(line).next().is_some()
    }

    /// The marks that `line` holds, in order. Where they cannot be looked for, it has an escape.
    pub(super) fn in_line<'a>(&self, line: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        let found = self.0.iter().flat_map(move |searcher| searcher.find_iter(line));
        let assumed = if self.0.is_none() { Some(ESCAPES[0].as_bytes()) } else { None };
        found.map(move |mark| &line[mark.range()]).chain(assumed)
    }
}
