//! Judges each command of a list such as `A && B` by its own output.

use std::mem;

use super::outcome::{Judgement, Outcome};
use super::summary::SummaryReader;
use crate::Termination;
use crate::runners::Summary;
use crate::script::Part;

pub(super) struct Parts<'a> {
    kinds: &'a [Part],
    /// The command whose output is being read, and what it has said.
    current: (usize, SummaryReader),
    /// What the commands before it said, taken together.
    summary: Summary,
    one_ran_no_test: bool,
    one_is_unheard: bool,
}

impl<'a> Parts<'a> {
    pub(super) fn new(kinds: &'a [Part]) -> Self {
        let current = (0, SummaryReader::new());
        Self {
            kinds,
            current,
            summary: Summary::NoRunner,
            one_ran_no_test: false,
            one_is_unheard: false,
        }
    }

    pub(super) fn read(&mut self, line: &str) {
        self.current.1.read(line);
    }

    /// The judgement of all the output as one, and the one that holds each command to account.
    pub(super) fn finish(mut self, termination: Termination) -> (Judgement, Judgement) {
        self.turn_to(0);
        let together = Judgement::of(termination, self.summary);
        let apart = match together.outcome {
            Outcome::Passed if self.one_ran_no_test => {
                Outcome::ProvedNothing.because("one of its commands ran no test")
            }
            Outcome::Passed if self.one_is_unheard => Outcome::ProvedNothing
                .because("the test runner's output is sent elsewhere, so no test was seen to run"),
            _ => together.clone(),
        };
        (together, apart)
    }

    pub(super) fn turn_to(&mut self, next: usize) {
        let (index, reader) = mem::replace(&mut self.current, (next, SummaryReader::new()));
        let summary = reader.finish();
        self.summary = self.summary.max(summary);
        match (self.kinds.get(index).copied().unwrap_or_default(), summary) {
            (Part::Preparation, _) => {}
            (_, Summary::NoTest) => self.one_ran_no_test = true,
            (Part::MutedRunner, Summary::NoRunner) => self.one_is_unheard = true,
            // As in `runner > log; cat log`.
            (Part::Other, Summary::Passed) => self.one_is_unheard = false,
            _ => {}
        }
    }
}
