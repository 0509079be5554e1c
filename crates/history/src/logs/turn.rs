//! Gathers one turn's parts, and pairs each output with its call.

use std::collections::HashMap;

use super::event::Event;
use crate::record::{Exit, LogRecord, Part, Role, SourceLine};

pub(super) struct Turn {
    pub record: LogRecord,
    /// The indexes of the calls that await their output, by id.
    open_calls: HashMap<String, usize>,
    /// Set once the turn has had a script: the commands that are written in the last one, until
    /// the log says what it ran.
    script_commands: Option<Vec<String>>,
}

impl Turn {
    pub(super) fn new(record: LogRecord) -> Self {
        Self { record, open_calls: HashMap::new(), script_commands: None }
    }

    pub(super) fn add(&mut self, part: Part, line: SourceLine) {
        self.record.parts.push(part.read_from(line));
        self.record.time = line.time.or(self.record.time);
    }

    /// Takes in what the agent or one of its tools did.
    pub(super) fn add_work(&mut self, event: Event, line: SourceLine) {
        match event {
            Event::Reply(text) if !text.trim().is_empty() => {
                self.add(Part::new(Role::Reply, "", text), line);
            }
            Event::Command { id, command } => self.add_call(id, Part::command(&command), line),
            Event::Call { id, tool, input } | Event::Question { id, tool, input, .. } => {
                self.add_call(id, Part::new(Role::Call, &tool, input), line);
            }
            Event::Script { id, tool, input, commands } => {
                self.script_commands = Some(commands);
                self.add_call(id, Part::new(Role::Call, &tool, input), line);
            }
            Event::Ran { id, command, output, exit } if !self.open_calls.contains_key(&id) => {
                if let Some(written) = &mut self.script_commands {
                    written.clear();
                    self.add_script_command(&command, output, exit, line);
                }
            }
            Event::ScriptEnded { id, exits } if self.open_calls.contains_key(&id) => {
                self.add_written_commands(&exits, line);
            }
            Event::Output { id, text, exit } => self.add_output(&id, text, exit, line),
            Event::Succeeded { id, text } => {
                let is_command = self.call(&id).is_some_and(|call| call.role == Role::Command);
                let exit = if is_command { Exit::Code(0) } else { Exit::Unknown };
                self.add_output(&id, text, exit, line);
            }
            Event::Interrupted => self.record.interrupted = true,
            _ => {}
        }
    }

    fn call(&self, id: &str) -> Option<&Part> {
        self.open_calls.get(id).map(|index| &self.record.parts[*index])
    }

    fn add_call(&mut self, id: String, call: Part, line: SourceLine) {
        self.open_calls.insert(id, self.record.parts.len());
        self.add(call, line);
    }

    fn add_output(&mut self, id: &str, text: String, exit: Exit, line: SourceLine) {
        let answers = self.open_calls.remove(id);
        let mut output = match answers.map(|index| &self.record.parts[index]) {
            Some(call) if call.role == Role::Call => Part::new(Role::CallResult, call.tool(), text),
            _ => Part::new(Role::CommandOutput, "", text),
        };
        output.answers = answers;
        self.add(output.ended(exit), line);
    }

    /// Codes can be told apart only by their order, and so only if each command printed one.
    fn add_written_commands(&mut self, exits: &[Exit], line: SourceLine) {
        let commands = self.script_commands.as_mut().map(std::mem::take).unwrap_or_default();
        for (index, command) in commands.iter().enumerate() {
            let exit = if exits.len() == commands.len() { exits[index] } else { Exit::Unknown };
            self.add_script_command(command, String::new(), exit, line);
        }
    }

    fn add_script_command(&mut self, command: &str, output: String, exit: Exit, line: SourceLine) {
        let mut output = Part::new(Role::CommandOutput, "", output).aside().ended(exit);
        output.answers = Some(self.record.parts.len());
        self.add(Part::command(command).aside(), line);
        self.add(output, line);
    }
}
