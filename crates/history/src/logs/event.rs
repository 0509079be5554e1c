//! What a line means, in terms common to all agents.

use jiff::Timestamp;

use super::queue::QueueEvent;
use crate::record::Exit;

/// The prompt of a message that holds only a picture.
const PICTURE: &str = "[image]";

#[derive(Clone)]
pub(super) enum Event {
    /// Opens a turn.
    Prompt(String),
    /// Opens a turn as a prompt does, but the host or another agent wrote it.
    Notice(String),
    /// What the user said inside a turn.
    Message(String),
    /// The user's answer, if `call` was one of the question tool, or if the host vouches for it.
    Answer {
        call: String,
        is_verified: bool,
        /// The question, or its id.
        question: String,
        text: String,
    },
    /// The objective that the user set, which is logged again with each change of its state.
    Goal {
        text: String,
        is_new: bool,
    },
    Queue(QueueEvent),
    /// Text that the agent arranged to be sent later, in the user's role.
    Scheduled(String),
    Reply(String),
    Command {
        id: String,
        command: String,
    },
    Call {
        id: String,
        tool: String,
        input: String,
    },
    /// A call of the tool that puts questions to the user.
    Question {
        id: String,
        tool: String,
        input: String,
        /// The id and the text of each question that has an id.
        questions: Vec<[String; 2]>,
    },
    /// A call that runs a program of the agent's, with the commands that are written in it.
    Script {
        id: String,
        tool: String,
        input: String,
        commands: Vec<String>,
    },
    /// A command has ended. Only a script's is not logged as a call too.
    Ran {
        id: String,
        command: String,
        output: String,
        exit: Exit,
    },
    /// The exit codes that the script of a call printed.
    ScriptEnded {
        id: String,
        exits: Vec<Exit>,
    },
    Output {
        id: String,
        text: String,
        exit: Exit,
    },
    /// Not an error, which for a command means exit code 0.
    Succeeded {
        id: String,
        text: String,
    },
    Interrupted,
    RolledBack(usize),
}

/// The events of one line.
#[derive(Default)]
pub(super) struct ParsedLine {
    pub events: Vec<Event>,
    pub time: Option<Timestamp>,
    /// Events that other lines should hold too. In a file with no such lines, they replace `events`.
    pub echoes: Vec<Event>,
    /// The session from which a fork copied it.
    pub copied_from: Option<String>,
    /// The line that a prompt follows. Two that follow one line show that the user went back.
    pub follows: Option<String>,
}

impl ParsedLine {
    /// Whether it opens a turn, and adds nothing to the one before.
    pub(super) fn starts_turn(&self) -> bool {
        matches!(self.events.first(), Some(Event::Prompt(_) | Event::Notice(_)))
    }

    pub(super) fn echoes_prompt(&self) -> bool {
        matches!(self.echoes.first(), Some(Event::Prompt(_)))
    }
}

/// All that the user wrote in one message, as one text.
pub(super) fn message(texts: &[impl AsRef<str>], has_picture: bool) -> Option<String> {
    let texts = texts.iter().map(|text| text.as_ref().trim());
    let texts: Vec<_> = texts.filter(|text| !text.is_empty()).collect();
    if !texts.is_empty() {
        Some(texts.join("\n\n"))
    } else if has_picture {
        Some(PICTURE.to_owned())
    } else {
        None
    }
}

/// `text` with a line break in place of each stretch from `open` to `close`.
pub(super) fn without(text: String, open: &str, close: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text.as_str());
    while let Some((before, inside)) = split_once(rest, open)
        && let Some((_, after)) = split_once(inside, close)
    {
        kept.extend([before, "\n"]);
        rest = after;
    }
    if kept.is_empty() { text } else { kept + rest }
}

#[inline]
pub(super) fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    let text = text.trim_start();
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}

/// Like [`str::split_once`]. Most texts have no such separator, which `contains` tells far sooner.
#[inline]
pub(super) fn split_once<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    if text.contains(separator) { text.split_once(separator) } else { None }
}

/// What stands between `<name>` and `</name>`.
pub(super) fn element<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{name}>"))?;
    Some(rest.split_once(&format!("</{name}>")).map_or(rest, |(inner, _)| inner).trim())
}

/// The number that follows `prefix` on a line that starts with it.
pub(super) fn exit_after(line: &str, prefix: &str) -> Option<Exit> {
    line.strip_prefix(prefix)?.trim().parse().ok().map(Exit::Code)
}
