//! What a line means, in terms common to all agents.

use std::borrow::Cow;

use jiff::Timestamp;

use crate::record::Exit;

/// The prompt of a message that holds only a picture.
const PICTURE: &str = "[image]";

pub(super) enum Event {
    Prompt(String),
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
    /// It repeats what another line should say, and counts only in a file with no such lines.
    pub is_echo: bool,
    /// The session from which a fork copied it.
    pub copied_from: Option<String>,
}

impl ParsedLine {
    /// Whether it opens a turn, and adds nothing to the one before.
    pub(super) fn starts_turn(&self) -> bool {
        matches!(self.events.first(), Some(Event::Prompt(_)))
    }

    pub(super) fn prompt(&self) -> Option<&str> {
        self.events.iter().find_map(|event| match event {
            Event::Prompt(text) => Some(text.as_str()),
            _ => None,
        })
    }
}

/// All that the user wrote in one message opens one turn.
pub(super) fn prompt(texts: &[Cow<'_, str>], has_picture: bool) -> Option<Event> {
    let texts: Vec<_> = texts.iter().map(|text| text.trim()).filter(|t| !t.is_empty()).collect();
    if !texts.is_empty() {
        Some(Event::Prompt(texts.join("\n\n")))
    } else if has_picture {
        Some(Event::Prompt(PICTURE.to_owned()))
    } else {
        None
    }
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
