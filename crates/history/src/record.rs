//! The one shape that every log is read into.

use std::borrow::Cow;

use jiff::Timestamp;
use wtk_model::Digest;

use crate::presentable::presentable;
use crate::reference::{PartId, Place};
use crate::request::Outcome;

const TITLE_CHARS: usize = 80;
pub(crate) const COMMAND_PREFIX: &str = "$ ";

/// One turn: a prompt and all that followed it.
#[derive(Clone, Debug)]
pub(crate) struct LogRecord {
    /// 0 for all that precedes a log's first prompt.
    pub turn: usize,
    pub started: Option<Timestamp>,
    pub time: Option<Timestamp>,
    pub interrupted: bool,
    /// A fork copied it from a session that is still there.
    pub copied: bool,
    /// The set of sivtr's from which it was read, in place of its log.
    pub sivtr_set: Option<String>,
    /// In file order, so that a growing turn keeps the parts it had.
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The user's own words.
    Prompt,
    /// What the host or another agent sent in the user's role.
    Notice,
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
    /// Whether it is numbered apart, as a [`PartId::Aside`].
    pub is_aside: bool,
    /// For the user's answer, the agent's question. It is shown, but never matched.
    question: String,
    pub source: Option<SourceLine>,
}

/// The line of a log that a part was read from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SourceLine {
    pub offset: u64,
    pub time: Option<Timestamp>,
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
        Self {
            role,
            text,
            tool,
            exit: Exit::Unknown,
            answers: None,
            is_aside: false,
            question: String::new(),
            source: None,
        }
    }

    pub(crate) fn command(line: &str) -> Self {
        Self::new(Role::Command, "", [COMMAND_PREFIX, line].concat())
    }

    /// What the user said inside a turn, perhaps in answer to a `question`.
    pub(crate) fn message(text: String, question: String) -> Self {
        Self { question: presentable(question), ..Self::new(Role::Prompt, "", text).aside() }
    }

    pub(crate) fn aside(self) -> Self {
        Self { is_aside: true, ..self }
    }

    pub(crate) fn ended(self, exit: Exit) -> Self {
        Self { exit, ..self }
    }

    pub(crate) fn read_from(self, line: SourceLine) -> Self {
        Self { source: Some(line), ..self }
    }

    pub(crate) fn question(&self) -> &str {
        &self.question
    }

    pub(crate) fn title(&self) -> &str {
        let mut lines = self.text.lines().map(str::trim);
        let line = lines.find(|line| !line.is_empty() && !line.starts_with("## ")).unwrap_or("");
        line.char_indices().nth(TITLE_CHARS).map_or(line, |(end, _)| &line[..end])
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn tool(&self) -> &str {
        &self.tool
    }

    fn framed(&self) -> Cow<'_, str> {
        let Self { text, tool, question, .. } = self;
        let frame =
            |what| format!("<:tool:{tool} {what}:>\n{text}\n<:/tool:{tool} {what}:>").into();
        match self.role {
            Role::Call => frame("call"),
            Role::CallResult => frame("result"),
            _ if question.is_empty() => text.into(),
            _ => format!("<:asked:> {question}\n<:answered:> {text}").into(),
        }
    }
}

impl LogRecord {
    pub(crate) fn new(turn: usize, time: Option<Timestamp>, parts: Vec<Part>) -> Self {
        Self {
            turn,
            started: time,
            time,
            interrupted: false,
            copied: false,
            sivtr_set: None,
            parts,
        }
    }

    pub(crate) fn place(&self) -> Place {
        match self.parts.first().and_then(|part| part.source) {
            Some(line) if self.turn == 0 => Place::Byte(line.offset),
            _ => Place::Turn(self.turn),
        }
    }

    pub(crate) fn is_at(&self, place: Place) -> bool {
        match place {
            Place::Turn(number) => number == self.turn,
            Place::Byte(offset) => {
                let mut lines = self.parts.iter().filter_map(|part| part.source);
                lines.any(|line| line.offset == offset)
            }
        }
    }

    pub(crate) fn title(&self) -> &str {
        self.parts.first().map_or("", Part::title)
    }

    /// The parts that are no asides.
    pub(crate) fn main_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| !part.is_aside)
    }

    /// Identifies the turn as it was when it had `parts` main parts.
    pub(crate) fn digest(&self, parts: usize) -> Digest {
        let started = self.started.map_or(0, Timestamp::as_millisecond).to_le_bytes();
        let texts = self.main_parts().take(parts).map(|part| part.text.as_bytes());
        Digest::of(texts.chain([started.as_slice()]))
    }

    /// Each part by itself.
    pub(crate) fn passages(&self) -> impl Iterator<Item = Passage<'_>> {
        let (mut main, mut asides) = (0, 0);
        self.parts.chunks(1).map(move |parts| {
            let id = if parts[0].is_aside {
                asides += 1;
                PartId::Aside { aside: asides }
            } else {
                main += 1;
                PartId::Main(main)
            };
            Passage { record: self, part: Some(id), parts }
        })
    }

    /// The whole turn, or one part of it.
    pub(crate) fn passage(&self, part: Option<PartId>) -> Option<Passage<'_>> {
        match part {
            Some(_) => self.passages().find(|passage| passage.part == part),
            None => Some(Passage { record: self, part, parts: &self.parts }),
        }
    }
}

/// What one ref names.
#[derive(Clone, Copy)]
pub(crate) struct Passage<'a> {
    pub record: &'a LogRecord,
    pub part: Option<PartId>,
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
