//! Follows one expected test through the output.

use memchr::memmem::Finder;

use super::{Judgement, Outcome, label::unlabelled, result_line};
use crate::runners::{Mark, RUNNERS, Summary};

pub(super) struct Expectation<'a> {
    words: &'a [String],
    /// Finds the longest word, so that lines without it cost next to nothing.
    finder: Option<Finder<'a>>,
    mark: Option<Mark>,
    /// The test was named and its result is still to come, after its output or its docstring.
    awaits_result: bool,
}

impl<'a> Expectation<'a> {
    pub(super) fn new(words: &'a [String]) -> Self {
        // No word would fit every line and so prove nothing.
        let longest =
            words.iter().filter(|word| !word.trim().is_empty()).max_by_key(|word| word.len());
        Self { words, finder: longest.map(Finder::new), mark: None, awaits_result: false }
    }

    pub(super) fn has_passed(&self) -> bool {
        self.mark == Some(Mark::Passed)
    }

    /// What the run proves of the test, given what it proves as a whole.
    pub(super) fn judge(&self, whole: &Judgement, total: Summary) -> Judgement {
        use Outcome::{Failed, Passed, ProvedNothing};

        let mark = match self.mark {
            Some(Mark::Listed) if total.counts.skipped > 0 => Some(Mark::Skipped),
            mark => mark,
        };
        match (mark, whole.outcome) {
            (Some(Mark::Failed | Mark::Doubted), _) => Failed.because("the test failed"),
            (_, Failed) => whole.clone(),
            (Some(Mark::Skipped), _) => ProvedNothing.because("no test ran: it was skipped"),
            (_, ProvedNothing) => whole.clone(),
            (None | Some(Mark::Named), _) => {
                ProvedNothing.because("no test ran: no result holds the expected words")
            }
            (Some(Mark::Mentioned | Mark::Listed), _) => {
                Passed.because("a line holds the expected words")
            }
            (Some(Mark::Passed), _) => Passed.because("the test passed"),
        }
    }

    /// Reads whole lines, each with its line end.
    pub(super) fn read(&mut self, mut lines: &str) {
        loop {
            if !self.awaits_result {
                let found = self.finder.as_ref().and_then(|finder| finder.find(lines.as_bytes()));
                let Some(at) = found else { return };
                lines = &lines[lines[..at].rfind('\n').map_or(0, |end| end + 1)..];
            }
            let Some((line, rest)) = lines.split_once('\n') else { return };
            self.read_line(line);
            lines = rest;
        }
    }

    fn read_line(&mut self, line: &str) {
        let text = unlabelled(line).trim();
        if self.fits(line) {
            let mark = if result_line::is_diagnostic(line) && !self.words[0].starts_with("warning")
            {
                Mark::Named
            } else {
                result_line::mark(text, self.words)
            };
            self.mark = self.mark.max(Some(mark));
            self.awaits_result = mark == Mark::Mentioned && opens_test(text);
        } else if self.awaits_result {
            match result_line::mark(text, self.words) {
                _ if opens_test(text) => {}
                Mark::Mentioned => return,
                // A pass might be that of another test, so it adds nothing.
                Mark::Skipped => self.mark = self.mark.max(Some(Mark::Skipped)),
                _ => {}
            }
            self.awaits_result = false;
        }
    }

    fn fits(&self, line: &str) -> bool {
        self.words
            .iter()
            .try_fold(line, |rest, word| Some(rest.split_once(word.as_str())?.1))
            .is_some()
    }
}

fn opens_test(line: &str) -> bool {
    RUNNERS.iter().any(|runner| (runner.opens_test)(line))
}
