//! The one shape that every log is read into.

use std::borrow::Cow;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use wtk_model::Digest;

use crate::request::Outcome;

const TITLE_CHARS: usize = 80;
/// What people type to work the host itself.
const HOST_COMMANDS: [&str; 8] =
    ["/clear", "/context", "/cost", "/exit", "/model", "/resume", "/status", "/usage"];
pub(crate) const COMMAND_PREFIX: &str = "$ ";

/// Where a turn is in its session. Logs only grow, so neither form ever moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Place {
    /// Counted from 1.
    Turn(usize),
    /// The byte offset of the prompt's line, which is known without reading what precedes it.
    Byte(u64),
}

/// One turn: a prompt and all that followed it.
#[derive(Clone, Debug)]
pub(crate) struct LogRecord {
    pub turn: usize,
    /// Where the prompt's line starts in its file.
    pub offset: Option<u64>,
    pub started: Option<Timestamp>,
    pub time: Option<Timestamp>,
    pub interrupted: bool,
    /// A fork copied it from a session that is still there.
    pub copied: bool,
    /// In file order, so that a growing turn keeps the parts it had.
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Prompt,
    Reply,
    Command,
    CommandOutput,
    Call,
    CallResult,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub role: Role,
    /// Private, so that no text gets in without passing through [`presentable`].
    text: String,
    tool: String,
    pub exit: Exit,
    /// For an output, the index of the part that asked for it.
    pub answers: Option<usize>,
}

/// What a tool's output tells of how it ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Unknown,
    Failed,
    Code(i32),
}

impl Part {
    pub(crate) fn new(role: Role, tool: &str, text: String) -> Self {
        let (text, tool) = (presentable(text), presentable(tool.to_owned()));
        Self { role, text, tool, exit: Exit::Unknown, answers: None }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn tool(&self) -> &str {
        &self.tool
    }

    fn framed(&self) -> Cow<'_, str> {
        let Self { text, tool, .. } = self;
        let frame =
            |what| format!("<:tool:{tool} {what}:>\n{text}\n<:/tool:{tool} {what}:>").into();
        match self.role {
            Role::Call => frame("call"),
            Role::CallResult => frame("result"),
            Role::Prompt | Role::Reply | Role::Command | Role::CommandOutput => text.into(),
        }
    }
}

impl LogRecord {
    pub(crate) fn new(
        turn: usize,
        offset: Option<u64>,
        time: Option<Timestamp>,
        first: Part,
    ) -> Self {
        let parts = vec![first];
        Self { turn, offset, started: time, time, interrupted: false, copied: false, parts }
    }

    pub(crate) fn is_at(&self, place: Place) -> bool {
        place == Place::Turn(self.turn) || Some(place) == self.offset.map(Place::Byte)
    }

    pub(crate) fn title(&self) -> &str {
        let mut lines = self.parts.first().map_or("", Part::text).lines().map(str::trim);
        let line = lines.find(|line| !line.is_empty() && !line.starts_with("## ")).unwrap_or("");
        line.char_indices().nth(TITLE_CHARS).map_or(line, |(end, _)| &line[..end])
    }

    /// Whether the prompt says anything to the agent. `/compact` does when words follow it.
    pub(crate) fn addresses_the_agent(&self) -> bool {
        let prompt = self.parts.first().map_or("", Part::text);
        let first = prompt.split_whitespace().next().unwrap_or_default();
        prompt != "/compact" && !HOST_COMMANDS.contains(&first)
    }

    /// Identifies the turn as it was when it had `parts` parts.
    pub(crate) fn digest(&self, parts: usize) -> Digest {
        let started = self.started.map_or(0, Timestamp::as_millisecond).to_le_bytes();
        let texts = self.parts.iter().take(parts).map(|part| part.text.as_bytes());
        Digest::of(texts.chain([started.as_slice()]))
    }

    /// The whole turn, or its part of that 1-based number.
    pub(crate) fn passage(&self, part: Option<usize>) -> Option<Passage<'_>> {
        let parts = match part {
            Some(number) => self.parts.get(number.checked_sub(1)?..number)?,
            None => &self.parts,
        };
        Some(Passage { record: self, part, parts })
    }
}

/// What one ref names.
#[derive(Clone, Copy)]
pub(crate) struct Passage<'a> {
    pub record: &'a LogRecord,
    pub part: Option<usize>,
    pub parts: &'a [Part],
}

impl Passage<'_> {
    /// One failed tool is a failure, whatever came after it.
    pub(crate) fn outcome(&self) -> Outcome {
        let exits = self.parts.iter().map(|part| part.exit);
        exits.fold(Outcome::Unknown, |outcome, exit| match (outcome, exit) {
            (_, Exit::Unknown) | (Outcome::Failure, _) => outcome,
            (_, Exit::Code(0)) => Outcome::Success,
            (_, Exit::Code(_) | Exit::Failed) => Outcome::Failure,
        })
    }

    /// The parts between blank lines, each output right after its call.
    pub(crate) fn content(&self) -> String {
        let mut parts: Vec<_> = self.parts.iter().enumerate().collect();
        parts.sort_by_key(|(index, part)| part.answers.unwrap_or(*index));
        let texts = parts.iter().map(|(_, part)| part.framed());
        texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
    }
}

/// Text with no credential, and nothing that a terminal would obey.
fn presentable(mut text: String) -> String {
    text.truncate(text.trim_end().len());
    if let Cow::Owned(plain) = without_controls(&text) {
        text = plain;
    }
    if let Cow::Owned(masked) = wtk_secrets::mask(&text) {
        text = masked;
    }
    text
}

fn without_controls(text: &str) -> Cow<'_, str> {
    let is_control = |c: char| c.is_control() && c != '\n' && c != '\t';
    // 0xC2 leads the two-byte controls.
    let may_be_control = |byte| matches!(byte, ..b'\t' | 0x0B..b' ' | 0x7F | 0xC2);
    if !text.bytes().fold(false, |found, byte| found | may_be_control(byte)) {
        return text.into();
    }
    let mut pieces = text.split(is_control);
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for (control, mut piece) in text.matches(is_control).zip(pieces) {
        if let ("\x1b", Some(sequence)) = (control, piece.strip_prefix('[')) {
            let end = sequence.trim_start_matches(|c| matches!(c, ' '..='?'));
            piece = end.strip_prefix(|c| matches!(c, '@'..='~')).unwrap_or(piece);
        }
        // Joining two words would make one that the log's bytes do not hold.
        if plain.ends_with(char::is_alphanumeric) && piece.starts_with(char::is_alphanumeric) {
            plain.push(' ');
        }
        plain.push_str(piece);
    }
    plain.into()
}
