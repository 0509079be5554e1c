//! Cuts a stream of events into turns, holding one turn at a time.

use std::collections::HashMap;

use super::event::{Event, ParsedLine};
use crate::record::{COMMAND_PREFIX, Exit, LogRecord, Part, Role};

#[derive(Default)]
pub(super) struct TurnSplitter {
    current: Option<LogRecord>,
    /// The current turn's calls that await their output, by id.
    open_calls: HashMap<String, usize>,
    /// The turns that a rollback can still withdraw.
    standing: Vec<usize>,
    pub rolled_back: Vec<usize>,
    pub turns: usize,
}

impl TurnSplitter {
    /// Takes in one line, and visits the turn that it ends.
    pub(super) fn push(
        &mut self,
        offset: u64,
        line: ParsedLine,
        copied: bool,
        visit: &mut dyn FnMut(&LogRecord),
    ) {
        for event in line.events {
            match event {
                Event::Prompt(text) => {
                    self.next_turn(visit);
                    let prompt = Part::new(Role::Prompt, "", text);
                    let record = LogRecord::new(self.turns, Some(offset), line.time, prompt);
                    self.current = Some(LogRecord { copied, ..record });
                }
                Event::RolledBack(count) => self.roll_back(count),
                event => {
                    let Some(record) = &mut self.current else { continue };
                    record.interrupted |= matches!(event, Event::Interrupted);
                    if let Some(part) = part(event, &record.parts, &mut self.open_calls) {
                        record.parts.push(part);
                        record.time = line.time.or(record.time);
                        record.copied &= copied;
                    }
                }
            }
        }
    }

    /// Like [`Self::push`], for a marked line of a turn of which no record is wanted.
    pub(super) fn pass_over(&mut self, line: ParsedLine, visit: &mut dyn FnMut(&LogRecord)) {
        for event in line.events {
            match event {
                Event::Prompt(_) => self.next_turn(visit),
                Event::RolledBack(count) => self.roll_back(count),
                _ => {}
            }
        }
    }

    fn next_turn(&mut self, visit: &mut dyn FnMut(&LogRecord)) {
        if let Some(mut record) = self.finish() {
            record.interrupted |= record.parts.iter().all(|part| part.role != Role::Reply);
            visit(&record);
        }
        self.turns += 1;
        self.standing.push(self.turns);
        self.open_calls.clear();
    }

    fn roll_back(&mut self, count: usize) {
        let kept = self.standing.len().saturating_sub(count);
        self.rolled_back.extend(self.standing.drain(kept..));
    }

    pub(super) fn finish(&mut self) -> Option<LogRecord> {
        self.current.take()
    }
}

fn part(event: Event, earlier: &[Part], open_calls: &mut HashMap<String, usize>) -> Option<Part> {
    let (id, text, exit, succeeded) = match event {
        Event::Reply(text) if !text.trim().is_empty() => {
            return Some(Part::new(Role::Reply, "", text));
        }
        Event::Command { id, command } => {
            open_calls.insert(id, earlier.len());
            return Some(Part::new(Role::Command, "", [COMMAND_PREFIX, &command].concat()));
        }
        Event::Call { id, tool, input } => {
            open_calls.insert(id, earlier.len());
            return Some(Part::new(Role::Call, &tool, input));
        }
        Event::Output { id, text, exit } => (id, text, exit, false),
        Event::Succeeded { id, text } => (id, text, Exit::Unknown, true),
        Event::Reply(_) | Event::Prompt(_) | Event::Interrupted | Event::RolledBack(_) => {
            return None;
        }
    };
    let answers = open_calls.remove(&id);
    let call = answers.map(|index| &earlier[index]);
    let mut output = match call {
        Some(call) if call.role == Role::Call => Part::new(Role::CallResult, call.tool(), text),
        _ => Part::new(Role::CommandOutput, "", text),
    };
    let exited_zero = succeeded && call.is_some_and(|call| call.role == Role::Command);
    output.exit = if exited_zero { Exit::Code(0) } else { exit };
    output.answers = answers;
    Some(output)
}
