//! One reading of a file from start to end.
//!
//! Most of a log is the agent's work, which matters only in a turn that could match. With a
//! prefilter, the lines that are not [marked](super::marks) wait unparsed until their turn has
//! ended, and are dropped if its bytes rule it out.

use std::io;

use memchr::memmem;

use super::blocks::{Block, Blocks};
use super::event::{Event, ParsedLine};
use super::file::LogFile;
use super::line::Line;
use super::queue::QueueEvent;
use super::reader::Corrections;
use super::session::session_id;
use super::turns::TurnSplitter;
use crate::prefilter::Prefilter;
use crate::record::LogRecord;
use crate::skipped::Skipped;

/// What is known only once a log has been read to its end.
#[derive(Default)]
pub(crate) struct ReadSummary {
    pub rolled_back: Vec<usize>,
    pub skipped: Skipped,
}

pub(super) struct Pass<'a> {
    file: &'a LogFile,
    splitter: TurnSplitter<'a>,
    corrections: Corrections,
    takes_echoes: bool,
    saw_echoed_prompt: bool,
    /// The last session that a line was copied from, and whether its file is still there.
    parent: Option<(String, bool)>,
    skipped: Skipped,
}

/// A line of a turn that has not ended yet.
enum Waiting<'a> {
    Parsed(ParsedLine),
    Unparsed(&'a [u8]),
}

impl Waiting<'_> {
    fn hands_over_prompt(&self) -> bool {
        let Self::Parsed(line) = self else { return false };
        matches!(line.events.first(), Some(Event::Queue(QueueEvent::Handed(_))))
    }
}

impl<'a> Pass<'a> {
    pub(super) fn new(file: &'a LogFile, visit: &'a mut dyn FnMut(&LogRecord)) -> Self {
        Self {
            file,
            splitter: TurnSplitter::new(visit),
            corrections: Corrections::new(),
            takes_echoes: false,
            saw_echoed_prompt: false,
            parent: None,
            skipped: Skipped::default(),
        }
    }

    pub(super) fn with_echoes(self) -> Self {
        Self { takes_echoes: true, ..self }
    }

    pub(super) fn found_only_echoes(&self) -> bool {
        self.splitter.turns == 0 && self.saw_echoed_prompt
    }

    pub(super) fn run(&mut self, blocks: &mut Blocks<'_>, prefilter: Option<&Prefilter>) {
        let mut read = || -> io::Result<()> {
            if let Some(correct) = self.file.format.correct {
                blocks.seek(0)?;
                self.corrections = correct(blocks)?;
            }
            blocks.seek(0)?;
            while let Some(block) = blocks.read()? {
                match prefilter {
                    Some(prefilter) => self.skim(&block, prefilter),
                    None => block.lines().for_each(|(offset, line)| self.read_line(offset, line)),
                }
            }
            self.skipped.lines += blocks.oversized_lines;
            Ok(())
        };
        let failed = read().is_err();
        self.skipped.files += usize::from(failed);
    }

    pub(super) fn finish(mut self) -> ReadSummary {
        self.splitter.finish();
        ReadSummary { rolled_back: self.splitter.rolled_back, skipped: self.skipped }
    }

    /// Only a turn that lies wholly in the block can be ruled out.
    fn skim(&mut self, block: &Block<'_>, prefilter: &Prefilter) {
        let may_match = |start: Option<u64>, end| {
            start.is_none_or(|start| prefilter.admits(block.slice(start..end)))
        };
        let (mut waiting, mut turn_start) = (Vec::with_capacity(16), None);
        for (offset, line) in block.lines() {
            if Line::looks_whole(line) && !(self.file.format.is_marked)(line) {
                waiting.push((offset, Waiting::Unparsed(line)));
            } else if let Some(line) = self.parse(offset, line) {
                if line.starts_turn() {
                    let is_wanted = may_match(turn_start, offset);
                    self.end_turn(&mut waiting, is_wanted);
                    let is_after_match = is_wanted && turn_start.is_some();
                    if is_after_match && self.can_stop(&block.starting_at(offset), prefilter) {
                        return self.splitter.pass_over(line);
                    }
                    turn_start = Some(offset);
                }
                waiting.push((offset, Waiting::Parsed(line)));
            }
        }
        self.end_turn(&mut waiting, !block.is_last || may_match(turn_start, block.end()));
    }

    /// Whether the `rest` of a log has no match, no rollback and no damage to count.
    fn can_stop(&self, rest: &Block<'_>, prefilter: &Prefilter) -> bool {
        let has = |mark: &str| memmem::find(rest.bytes, mark.as_bytes()).is_some();
        rest.is_last
            && self.splitter.queue.is_empty()
            && !prefilter.admits(rest.bytes)
            && !self.file.format.rollback_mark.is_some_and(has)
            && rest.lines().all(|(_, line)| Line::looks_whole(line))
    }

    fn end_turn(&mut self, waiting: &mut Vec<(u64, Waiting<'_>)>, may_match: bool) {
        // A queued prompt's bytes may lie in an earlier turn than the one that it is handed to.
        let may_match = may_match
            || self.splitter.queue.has_handed()
            || waiting.iter().any(|(_, line)| line.hands_over_prompt());
        for (offset, line) in waiting.drain(..) {
            match line {
                Waiting::Parsed(line) if may_match => self.push(offset, line),
                Waiting::Parsed(line) => self.splitter.pass_over(line),
                Waiting::Unparsed(line) if may_match => self.read_line(offset, line),
                Waiting::Unparsed(_) => {}
            }
        }
    }

    fn read_line(&mut self, offset: u64, line: &[u8]) {
        if let Some(line) = self.parse(offset, line) {
            self.push(offset, line);
        }
    }

    fn parse(&mut self, offset: u64, line: &[u8]) -> Option<ParsedLine> {
        if let Some(meaning) = self.corrections.remove(&offset) {
            return Some(ParsedLine { events: vec![meaning?], ..ParsedLine::default() });
        }
        let line = Line::parse(line);
        self.skipped.lines += usize::from(line.damaged);
        let mut line = (self.file.format.read_line)(line.document?.root());
        self.saw_echoed_prompt |= line.echoes_prompt();
        if self.takes_echoes && !line.echoes.is_empty() {
            line.events = std::mem::take(&mut line.echoes);
        }
        Some(line)
    }

    fn push(&mut self, offset: u64, mut line: ParsedLine) {
        let copied = line.copied_from.take().is_some_and(|parent| self.is_beside(parent));
        self.splitter.push(offset, line, copied);
    }

    fn is_beside(&mut self, session: String) -> bool {
        self.parent.take_if(|(known, _)| *known != session);
        let (_, is_there) = self.parent.get_or_insert_with(|| {
            let path = self.file.path.with_file_name(format!("{}.jsonl", session_id(&session)));
            (session, path != self.file.path && path.is_file())
        });
        *is_there
    }
}
