//! Judges output as it streams by, and holds no more of it than one line.

mod expectation;
mod label;
mod outcome;
mod parts;
mod result_line;
mod summary;

use std::mem;

use memchr::{memchr, memchr_iter, memrchr};

pub use self::outcome::{Judgement, Outcome};
use self::{expectation::Expectation, parts::Parts};
use crate::{Termination, runners::Mark, script::Part};

/// A longer line is judged by its start.
const LONGEST_LINE: usize = 1024 * 1024;

pub(crate) struct Judge<'a> {
    unfinished: Vec<u8>,
    parts: Parts<'a>,
    expectations: Vec<Expectation<'a>>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(parts: &'a [Part], expect: &'a [Vec<String>]) -> Self {
        Self {
            unfinished: Vec::new(),
            parts: Parts::new(parts),
            expectations: expect.iter().map(|words| Expectation::new(words)).collect(),
        }
    }

    /// Takes the next chunk of output, which has no terminal escapes.
    pub(crate) fn push(&mut self, mut chunk: &[u8]) {
        if let (Some(first), Some(last)) = (memchr(b'\n', chunk), memrchr(b'\n', chunk)) {
            self.hold(&chunk[..first]);
            self.end_line();
            self.read(&chunk[first + 1..=last]);
            chunk = &chunk[last + 1..];
        }
        self.hold(chunk);
    }

    /// The output from here on is that of the script's command `index`.
    pub(crate) fn turn_to(&mut self, index: usize) {
        self.parts.turn_to(index);
    }

    /// The judgement of the whole, and that of each expectation.
    pub(crate) fn finish(mut self, termination: Termination) -> (Judgement, Vec<Judgement>) {
        self.end_line();
        // An expected test speaks for itself, whatever another command of the list left undone.
        let (whole, strict) = self.parts.finish(termination);
        let each =
            self.expectations.iter().map(|expectation| match (expectation.mark(), whole.outcome) {
                _ if termination == Termination::Interrupted => whole.clone(),
                (Some(Mark::Failed | Mark::Doubted), _) => {
                    Outcome::Failed.because("the test failed")
                }
                (_, Outcome::Failed) => whole.clone(),
                (Some(Mark::Skipped), _) => {
                    Outcome::ProvedNothing.because("no test ran: it was skipped")
                }
                (_, Outcome::ProvedNothing) => whole.clone(),
                (None | Some(Mark::Named), _) => Outcome::ProvedNothing
                    .because("no test ran: no result holds the expected words"),
                (Some(Mark::Mentioned), _) => {
                    Outcome::Passed.because("a line holds the expected words")
                }
                (Some(Mark::Passed), _) => Outcome::Passed.because("the test passed"),
            });
        let each = each.collect();
        (strict, each)
    }

    fn hold(&mut self, part: &[u8]) {
        let room = LONGEST_LINE - self.unfinished.len();
        self.unfinished.extend_from_slice(&part[..part.len().min(room)]);
    }

    fn end_line(&mut self) {
        let mut line = mem::take(&mut self.unfinished);
        line.push(b'\n');
        self.read(&line);
    }

    /// Reads whole lines, each with its line end.
    fn read(&mut self, lines: &[u8]) {
        let repaired;
        let lines = if let Ok(lines) = str::from_utf8(lines) {
            lines
        } else {
            repaired = String::from_utf8_lossy(lines);
            &repaired
        };
        let mut start = 0;
        for end in memchr_iter(b'\n', lines.as_bytes()) {
            // No summary is shorter than unittest's `OK`.
            if end - start >= 2 {
                self.parts.read(&lines[start..end]);
            }
            start = end + 1;
        }
        for expectation in &mut self.expectations {
            expectation.read(lines);
        }
    }
}
