//! Finds the latest prompts by reading a log from its end.

use std::io;
use std::ops::Range;

use jiff::Timestamp;

use super::blocks::{Blocks, is_compressed};
use super::event::ParsedLine;
use super::file::OpenFile;
use super::line::Line;
use super::reader::FileFormat;
use crate::record::{LogRecord, Part, Role};

const FIRST_WINDOW: u64 = 16 << 10;
const LARGEST_WINDOW: u64 = 1 << 20;
/// A log of this size is quick to read whole, which gives its turns their numbers.
const SMALL_LOG: u64 = 512 << 10;

pub(crate) enum Tail {
    /// Oldest first, each with its offset and its prompt but no number.
    Prompts(Vec<LogRecord>),
    /// There is something to find, and it takes a reading from the start.
    ReadWhole,
}

impl OpenFile<'_> {
    /// At least the `wanted` latest prompts after `instant`, or all of them if there are fewer.
    pub(crate) fn prompts_after(&mut self, instant: Timestamp, wanted: usize) -> io::Result<Tail> {
        if is_compressed(&self.file.path) {
            return Ok(Tail::ReadWhole);
        }
        let length = self.file.path.metadata()?.len();
        let mut search = BackwardScan::new(self.file.format, instant);
        let (mut end, mut size) = (length, FIRST_WINDOW);
        while end > 0 && !search.reached_instant && search.prompts.len() < wanted {
            let first_line = search.window(&mut self.blocks, end.saturating_sub(size)..end)?;
            // A window inside one long line must grow until it holds that line's start.
            size = if first_line < end { LARGEST_WINDOW.min(size * 2) } else { size * 2 };
            end = first_line;
        }
        let BackwardScan { mut prompts, saw_echo, .. } = search;
        prompts.sort_by_key(|prompt| prompt.offset);
        let read_whole = if prompts.is_empty() { saw_echo } else { length <= SMALL_LOG };
        Ok(if read_whole { Tail::ReadWhole } else { Tail::Prompts(prompts) })
    }
}

struct BackwardScan {
    format: &'static FileFormat,
    instant: Timestamp,
    prompts: Vec<LogRecord>,
    saw_echo: bool,
    reached_instant: bool,
}

impl BackwardScan {
    fn new(format: &'static FileFormat, instant: Timestamp) -> Self {
        Self { format, instant, prompts: Vec::new(), saw_echo: false, reached_instant: false }
    }

    /// Reads the lines that start in `range`, and returns the offset of the first.
    fn window(&mut self, blocks: &mut Blocks<'_>, range: Range<u64>) -> io::Result<u64> {
        blocks.seek(range.start)?;
        let mut first_line = if range.start == 0 { 0 } else { range.end };
        let mut first_work = None;
        while let Some(block) = blocks.read()? {
            let lines = block.lines().take_while(|(at, _)| *at < range.end);
            // A line at the very start of the window may have begun before it.
            for (offset, line) in lines.filter(|(at, _)| *at > range.start || *at == 0) {
                first_line = first_line.min(offset);
                if (first_work.is_none() || (self.format.is_marked)(line))
                    && let Some(document) = Line::parse(line).document
                {
                    first_work =
                        first_work.or(self.take(offset, &(self.format.read_line)(document.root())));
                }
            }
            if block.end() >= range.end {
                break;
            }
        }
        self.reached_instant = first_work.is_some_and(|time| time <= self.instant);
        Ok(first_line)
    }

    /// Returns the time of the agent's own work. A prompt's is no guide to where in the file we
    /// are, because a queued one is logged later than it was typed.
    fn take(&mut self, offset: u64, line: &ParsedLine) -> Option<Timestamp> {
        let Some(prompt) = line.prompt() else {
            return line.time.filter(|_| !line.events.is_empty());
        };
        if line.time? > self.instant {
            self.saw_echo |= line.is_echo;
            if !line.is_echo {
                let record = LogRecord::new(
                    0,
                    Some(offset),
                    line.time,
                    Part::new(Role::Prompt, "", prompt.to_owned()),
                );
                if record.addresses_the_agent() {
                    self.prompts.push(record);
                }
            }
        }
        None
    }
}
