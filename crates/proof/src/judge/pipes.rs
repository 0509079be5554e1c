//! Finds the failures that the last stage of a pipeline hides.

use std::collections::BTreeSet;
use std::mem;

use super::commands::Command;
use super::fault::Fault;
use crate::runners::ADVICE;
use crate::script::{Destination, Script};

/// A shell gives 128 plus the number of the signal that ended a program.
const SIGNALLED: u8 = 128;
const BROKEN_PIPE: u8 = SIGNALLED + 13;
/// What `xargs` gives when a signal ended its program.
const XARGS_SIGNALLED: u8 = 125;

#[derive(Clone, Copy)]
struct StageEnd {
    status: u8,
    /// Whether a later stage had ended before it. Each stage keeps its pipes open until it has told
    /// its status, so only then can it have lost its reader.
    lost_reader: bool,
}

pub(super) struct Pipes<'a> {
    script: &'a Script,
    /// For each pipeline, how the stages of its latest run ended.
    ends: Vec<Vec<Option<StageEnd>>>,
    faults: BTreeSet<Fault>,
    /// The runners that lost their reader, whose status therefore says nothing of their tests.
    cut_off: BTreeSet<String>,
}

impl<'a> Pipes<'a> {
    pub(super) fn new(script: &'a Script) -> Self {
        let ends = script.pipes.iter().map(|pipe| vec![None; pipe.stages.len()]).collect();
        Self { script, ends, faults: BTreeSet::new(), cut_off: BTreeSet::new() }
    }

    pub(super) fn end_stage(&mut self, pipe: usize, stage: usize, status: u8, all: &[Command<'_>]) {
        match self.ends.get(pipe).and_then(|ends| ends.get(stage)) {
            None => return,
            Some(None) => {}
            Some(Some(_)) => self.end_run(pipe, all),
        }
        let ends = &mut self.ends[pipe];
        let lost_reader = status == BROKEN_PIPE || ends[stage..].iter().any(Option::is_some);
        ends[stage] = Some(StageEnd { status, lost_reader });
        if ends.iter().all(Option::is_some) {
            self.end_run(pipe, all);
        }
    }

    /// Adds its faults to those that the commands showed on their own.
    pub(super) fn finish(mut self, all: &[Command<'_>], faults: &mut Vec<Fault>) {
        for pipe in 0..self.ends.len() {
            self.end_run(pipe, all);
        }
        faults.retain(
            |it| !matches!(it, Fault::HiddenRunnerFailure(name, _) if self.cut_off.contains(name)),
        );
        faults.extend(self.faults);
    }

    fn end_run(&mut self, index: usize, all: &[Command<'_>]) {
        let pipe = &self.script.pipes[index];
        let ends = mem::replace(&mut self.ends[index], vec![None; pipe.stages.len()]);
        let ran_in = |stage: usize| {
            let commands = all[pipe.stages[stage].clone()].iter();
            commands.filter(|it| it.has_started && !it.site.has_watched_script)
        };
        let last = ends.len() - 1;
        let last_failed = ends[last].is_some_and(|end| end.status != 0);
        let ends_in_filter = ran_in(last).all(|it| it.program().is_filter());
        let ends_in_test = ran_in(last).any(|it| it.program().is_test());

        for (stage, end) in ends[..last].iter().enumerate() {
            let Some(StageEnd { status, lost_reader }) = *end else { continue };
            let runner = ran_in(stage).find(|it| it.role.runs_tests());
            let Some(command) = runner.or_else(|| ran_in(stage).next_back()) else { continue };

            if runner.is_some() && ends_in_test && last_failed {
                // The test that was to stand in for the runner's count and status did not pass.
                self.faults.insert(match status {
                    0 => Fault::NoCount(command.name(), ADVICE),
                    _ => Fault::HiddenByPipe(command.name(), status),
                });
            }
            let is_hidden = status != 0 && ends_in_filter && !last_failed;
            if !is_hidden || self.is_expected(index, command, status) {
                continue;
            }
            if !lost_reader || matches!(status, 126 | 127) {
                self.faults.insert(Fault::HiddenByPipe(command.name(), status));
            } else if !ran_in(stage).all(|it| it.program().is_reader()) {
                self.faults.insert(Fault::CutOff(command.name()));
                self.cut_off.insert(command.name());
            } else if !matches!(status, BROKEN_PIPE | XARGS_SIGNALLED) {
                self.faults.insert(Fault::HiddenByPipe(command.name(), status));
            }
        }
    }

    /// Whether a stage's failure is one that the line has reckoned with.
    fn is_expected(&self, pipe: usize, command: &Command<'_>, status: u8) -> bool {
        let pipe = &self.script.pipes[pipe];
        if command.role.runs_tests() || matches!(status, 126 | 127) {
            return false;
        }
        let is_stopped_server = pipe.end.is_background && status > SIGNALLED;
        // As in `grep a b | sort > found; test ! -s found`.
        let is_kept_answer = status == 1
            && command.program().answers_with_status()
            && pipe.end.output == Destination::Kept;
        is_stopped_server || (pipe.is_tested && (pipe.end.is_substituted || is_kept_answer))
    }
}
