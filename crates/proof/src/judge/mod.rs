//! Judges a run as its output and its marks stream by, in bounded memory.

mod commands;
mod expectation;
mod fault;
mod label;
mod outcome;
mod pipes;
mod result_line;
mod step;
mod summary;
mod tally;

use std::mem;

use memchr::{memchr, memchr_iter, memrchr};

pub use self::outcome::{Judgement, Outcome};
pub(crate) use self::summary::SummaryReader;
use self::{
    commands::Commands, expectation::Expectation, fault::Fault, pipes::Pipes, step::Step,
    tally::Tally,
};
use crate::Termination;
use crate::reports::Files;
use crate::runners::{Seen, Summary};
use crate::script::{Event, Script, Start};

/// A longer line is judged by its start. A whole report may stand on one line.
const LONGEST_LINE: usize = 8 * 1024 * 1024;

pub(crate) struct Judge<'a> {
    script: &'a Script,
    unfinished: Vec<u8>,
    commands: Commands<'a>,
    pipes: Pipes<'a>,
    step: Step,
    tally: Tally,
    expectations: Vec<Expectation<'a>>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(script: &'a Script, expect: &'a [Vec<String>], files: Files) -> Self {
        Self {
            script,
            unfinished: Vec::new(),
            commands: Commands::new(&script.sites),
            pipes: Pipes::new(script),
            step: Step::default(),
            tally: Tally::new(files),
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

    pub(crate) fn note(&mut self, event: Event) {
        match event {
            Event::Step => self.end_step(),
            Event::Start(start) => self.start(start),
            Event::Detached { site, is_so: true } => self.commands.detach(site),
            Event::Detached { is_so: false, .. } => {}
            Event::End { site, status } => {
                if self.commands.end(site, status) {
                    self.step.fall_back();
                }
            }
            Event::StageEnd { pipe, stage, status } => {
                self.pipes.end_stage(pipe, stage, status, &self.commands.all);
            }
        }
    }

    /// The judgement of the whole, and that of each expectation.
    pub(crate) fn finish(mut self, termination: Termination) -> (Judgement, Vec<Judgement>) {
        self.end_step();
        self.tally.read_reports(|results| {
            self.expectations.iter_mut().for_each(|it| it.read(results));
        });
        let (total, expectations) = (self.tally.total, mem::take(&mut self.expectations));
        let is_parsed = self.script.unparsed.is_none();
        let faults = self.faults();

        let judge = |fault: Option<&Fault>| whole(termination, fault, total);
        let mut strict = judge(faults.iter().min());
        // An expected test speaks for itself, whatever another command of the line left undone.
        let lenient = judge(faults.iter().filter(|fault| !fault.is_lack_of_tests()).min());
        let each = expectations.iter().map(|expectation| {
            if termination == Termination::Interrupted {
                return strict.clone();
            }
            let whole =
                if total.passes > 0 || expectation.has_passed() { &lenient } else { &strict };
            Judgement { counts: whole.counts, ..expectation.judge(whole, total) }
        });
        let each = each.collect();
        if !is_parsed && strict.outcome == Outcome::Passed {
            strict.reason += "; the line could not be parsed";
        }
        (strict, each)
    }

    fn start(&mut self, Start { site, folder, expanded }: Start) {
        let (words, others) = expanded.map(|[words, others]| (words, others)).unzip();
        let Some(command) = self.commands.start(site, words) else { return };
        let others = others.as_ref().unwrap_or(&command.site.other_words);
        self.step
            .start(command, Files::named_by(command.words.iter().skip(1).chain(others), &folder));
    }

    fn end_step(&mut self) {
        // A report often has no line end, and what the next command prints is no part of it.
        if !self.unfinished.is_empty() {
            self.end_line();
        }
        self.tally.add(mem::take(&mut self.step).end());
    }

    /// All that speaks against a pass, if the line exits 0.
    fn faults(self) -> Vec<Fault> {
        let Self { script, commands, pipes, tally, .. } = self;
        let total = tally.total;
        let runner_started = commands.all.iter().any(|it| it.has_started && it.role.runs_tests());
        let mut faults = commands.faults(runner_started || total.seen == Seen::Result);
        pipes.finish(&commands.all, &mut faults);
        faults.extend(tally.faults.iter().cloned().chain(tally.unshown_counts()));

        if total.has_failure {
            faults.push(Fault::ShownFailure);
        }
        if total.is_empty_run() {
            faults.push(Fault::NoTest);
        }
        if total.seen == Seen::Start {
            faults.push(Fault::NoCountAfterStart);
        }
        let is_missing = tally.misses_program && !commands.replaced_program;
        if (commands.misses_program || is_missing) && total.passes == 0 {
            faults.push(Fault::MissingProgram);
        }
        if script
            .unparsed
            .is_some_and(|it| it.may_hide_failure || (it.has_runner && total.passes == 0))
        {
            faults.push(Fault::Unparsed);
        }
        faults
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
            let line = &lines[start..end];
            // Nothing else that we look for is shorter than unittest's `OK`.
            if (line.len() >= 2 || line == "{" || line == "}")
                && let Some(results) = self.step.read(line)
            {
                self.expectations.iter_mut().for_each(|it| it.read(&results));
            }
            start = end + 1;
        }
        for expectation in &mut self.expectations {
            expectation.read(lines);
        }
    }
}

fn whole(termination: Termination, fault: Option<&Fault>, total: Summary) -> Judgement {
    use Outcome::{Failed, Passed, ProvedNothing};

    let judgement = match (termination, fault) {
        (Termination::Interrupted, _) => ProvedNothing.because(termination.to_string()),
        (Termination::Exited(0), Some(fault)) => fault.judgement(),
        (Termination::Exited(0), None) if total.passes > 0 => Passed.because("tests passed"),
        (Termination::Exited(0), None) => Passed.because(termination.to_string()),
        (Termination::Exited(_), _) if total.is_empty_run() => {
            Failed.because(format!("{termination}; no test ran"))
        }
        _ => Failed.because(termination.to_string()),
    };
    Judgement { counts: total.own_counts(), ..judgement }
}
