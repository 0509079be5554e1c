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
    /// Takes in one line, and gives back the turn that this line ended.
    pub(super) fn push(
        &mut self,
        offset: u64,
        line: ParsedLine,
        copied: bool,
    ) -> Option<LogRecord> {
        let mut ended = None;
        for event in line.events {
            match event {
                Event::Prompt(text) => {
                    self.turns += 1;
                    self.standing.push(self.turns);
                    self.open_calls.clear();
                    let prompt = Part::new(Role::Prompt, "", &text);
                    let record = LogRecord::new(self.turns, Some(offset), line.time, prompt);
                    ended = self.current.replace(LogRecord { copied, ..record });
                }
                Event::RolledBack(count) => {
                    let kept = self.standing.len().saturating_sub(count);
                    self.rolled_back.extend(self.standing.drain(kept..));
                }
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
        ended.map(|mut record| {
            record.interrupted |= record.parts.iter().all(|part| part.role != Role::Reply);
            record
        })
    }

    pub(super) fn finish(&mut self) -> Option<LogRecord> {
        self.current.take()
    }
}

fn part(event: Event, earlier: &[Part], open_calls: &mut HashMap<String, usize>) -> Option<Part> {
    let (id, text, exit, succeeded) = match event {
        Event::Reply(text) if !text.trim().is_empty() => {
            return Some(Part::new(Role::Reply, "", &text));
        }
        Event::Command { id, command } => {
            open_calls.insert(id, earlier.len());
            return Some(Part::new(Role::Command, "", &format!("{COMMAND_PREFIX}{command}")));
        }
        Event::Call { id, tool, input } => {
            open_calls.insert(id, earlier.len());
            return Some(Part::new(Role::Call, &tool, &input));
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
        Some(call) if call.role == Role::Call => Part::new(Role::CallResult, call.tool(), &text),
        _ => Part::new(Role::CommandOutput, "", &text),
    };
    let exited_zero = succeeded && call.is_some_and(|call| call.role == Role::Command);
    output.exit = if exited_zero { Exit::Code(0) } else { exit };
    output.answers = answers;
    Some(output)
}
