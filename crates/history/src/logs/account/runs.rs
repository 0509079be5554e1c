//! Finds the last test commands of a log and their results, from its end backwards.

use std::collections::HashSet;
use std::ops::Range;

use super::Reading;
use crate::logs::event::Event;
use crate::logs::marks::Marks;
use crate::presentable::presentable;
use crate::record::{Exit, SourceLine};

/// Runs are looked for until this many are found, or this far from the end.
const ENOUGH: usize = 12;
const REACH: u64 = 16 << 20;
/// How far after its command a result is looked for.
const RESULT_REACH: u64 = 2 << 20;
/// The most commands that are given.
const COMMANDS: usize = 5;

/// One run of a test command.
#[derive(Debug)]
pub struct LoggedRun {
    /// A ref to its turn.
    pub reference: String,
    /// The command line.
    pub command: String,
    /// Its exit code, if the log has one.
    pub exit_code: Option<i32>,
    /// What it printed.
    pub output: String,
    /// Where in the log it began.
    pub offset: u64,
}

struct Run {
    call: String,
    command: String,
    line: SourceLine,
    result: Option<(Exit, String)>,
}

/// The runs of one stretch.
#[derive(Default)]
struct Runs {
    found: Vec<Run>,
    /// The last script's call and the commands that are written in it, until the log says what it ran.
    script: Option<(String, Vec<String>, SourceLine)>,
}

impl Reading<'_> {
    pub(super) fn last_runs(
        &self,
        whole: Range<u64>,
        is_test: &dyn Fn(&str) -> bool,
        turn_at: impl Fn(u64) -> String,
    ) -> Vec<LoggedRun> {
        let marks = Marks::new(self.file.format.activity.command_marks);
        let start = if whole.end == u64::MAX { 0 } else { whole.end.saturating_sub(REACH) };
        let mut newest_first = Vec::new();
        for stretch in self.file.backwards(start.max(whole.start)..whole.end) {
            let limit = stretch.end.saturating_add(RESULT_REACH).min(whole.end);
            let mut runs = Runs::default();
            self.file.lines_from(stretch.start, |offset, bytes| {
                let is_inside = offset < stretch.end;
                if offset >= limit || !is_inside && !runs.is_waiting() {
                    return false;
                }
                if (runs.is_waiting() || marks.are_in(bytes))
                    && let Some(line) = self.parse(offset, bytes)
                {
                    let source = SourceLine { offset, time: line.time };
                    for event in line.events {
                        runs.take(event, source, &|command| is_inside && is_test(command));
                    }
                }
                true
            });
            let found = runs.found.into_iter().rev();
            newest_first.extend(found.filter(|run| self.counts(run.line.time)));
            if newest_first.len() >= ENOUGH {
                break;
            }
        }

        let mut seen = HashSet::new();
        newest_first.retain(|run| seen.insert(run.command.clone()));
        newest_first.truncate(COMMANDS);
        let logged = |Run { command, line, result, .. }| {
            let (exit, output) = result.unwrap_or((Exit::Unknown, String::new()));
            LoggedRun {
                reference: turn_at(line.offset),
                command: presentable(command),
                exit_code: if let Exit::Code(code) = exit { Some(code) } else { None },
                output: presentable(output),
                offset: line.offset,
            }
        };
        newest_first.into_iter().rev().map(logged).collect()
    }
}

impl Runs {
    /// Whether the next lines may have the result of one of the latest calls.
    fn is_waiting(&self) -> bool {
        self.script.is_some() || self.found.iter().rev().take(ENOUGH).any(|it| it.result.is_none())
    }

    fn take(&mut self, event: Event, line: SourceLine, is_test: &dyn Fn(&str) -> bool) {
        match event {
            Event::Command { id, command } if is_test(&command) => {
                self.found.push(Run { call: id, command, line, result: None });
            }
            Event::Script { id, commands, .. } => {
                let has_test = commands.iter().any(|command| is_test(command));
                self.script = Some((id, commands, line)).filter(|_| has_test);
            }
            Event::Ran { id, command, output, exit } => {
                self.script = None;
                if let Some(run) = self.of_call(&id) {
                    run.result = Some((exit, output));
                } else if is_test(&command) {
                    self.found.push(Run { call: id, command, line, result: Some((exit, output)) });
                }
            }
            Event::ScriptEnded { id, exits } => {
                let Some((_, commands, line)) = self.script.take_if(|(call, ..)| *call == id)
                else {
                    return;
                };
                // Codes can be told apart only by their order, and so only if each command printed one.
                let exits = if exits.len() == commands.len() { exits } else { Vec::new() };
                for (index, command) in
                    commands.into_iter().enumerate().filter(|(_, it)| is_test(it))
                {
                    let result = Some((*exits.get(index).unwrap_or(&Exit::Unknown), String::new()));
                    self.found.push(Run { call: String::new(), command, line, result });
                }
            }
            Event::Output { id, text, exit } => self.end(&id, exit, text),
            Event::Succeeded { id, text } => self.end(&id, Exit::Code(0), text),
            _ => {}
        }
    }

    fn end(&mut self, call: &str, exit: Exit, output: String) {
        self.script.take_if(|(id, ..)| id == call);
        if let Some(run) = self.of_call(call) {
            run.result.get_or_insert((exit, output));
        }
    }

    fn of_call(&mut self, id: &str) -> Option<&mut Run> {
        self.found.iter_mut().rev().take(ENOUGH).find(|run| run.call == id)
    }
}
