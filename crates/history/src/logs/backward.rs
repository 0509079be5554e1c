//! Finds the latest prompts by reading a log from its end.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use jiff::Timestamp;
use memchr::memmem::Finder;

use super::blocks::{Blocks, is_compressed};
use super::event::ParsedLine;
use super::file::LogFile;
use super::json::Line;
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

impl LogFile {
    /// At least the `wanted` latest prompts after `instant`, or all of them if there are fewer.
    pub(crate) fn prompts_after(
        &self,
        instant: Timestamp,
        wanted: usize,
        buffer: &mut Vec<u8>,
    ) -> io::Result<Tail> {
        if is_compressed(&self.path) {
            return Ok(Tail::ReadWhole);
        }
        let file = File::open(&self.path)?;
        let length = file.metadata()?.len();
        let mut search = BackwardScan::new(self.format, instant);
        let (mut end, mut size) = (length, FIRST_WINDOW);
        while end > 0 && !search.reached_instant && search.prompts.len() < wanted {
            let first_line = search.window(&file, end.saturating_sub(size)..end, buffer)?;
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
    /// A line with a prompt holds one of these after its last `tool_result`, if it has any.
    marks: Vec<Finder<'static>>,
    tool_result: Finder<'static>,
    prompts: Vec<LogRecord>,
    saw_echo: bool,
    reached_instant: bool,
}

impl BackwardScan {
    fn new(format: &'static FileFormat, instant: Timestamp) -> Self {
        Self {
            format,
            instant,
            marks: format.prompt_marks.iter().copied().map(Finder::new).collect(),
            tool_result: Finder::new("\"tool_use_id\":"),
            prompts: Vec::new(),
            saw_echo: false,
            reached_instant: false,
        }
    }

    /// Reads the lines that start in `range`, and returns the offset of the first.
    fn window(&mut self, file: &File, range: Range<u64>, buffer: &mut Vec<u8>) -> io::Result<u64> {
        let mut file = file.try_clone()?;
        file.seek(SeekFrom::Start(range.start))?;
        let mut blocks = Blocks::new(file.take(range.end - range.start), range.start, buffer);
        let mut first_line = if range.start == 0 { 0 } else { range.end };
        let mut first_work = None;
        while let Some(block) = blocks.read()? {
            // A line at the very start of the window may have begun before it.
            for (offset, line) in block.lines().filter(|(at, _)| *at > range.start || *at == 0) {
                first_line = first_line.min(offset);
                if (first_work.is_none() || self.may_hold_prompt(line))
                    && let Some(object) = Line::parse(line).object
                {
                    first_work =
                        first_work.or(self.take(offset, &(self.format.read_line)(&object)));
                }
            }
        }
        self.reached_instant = first_work.is_some_and(|time| time <= self.instant);
        Ok(first_line)
    }

    fn may_hold_prompt(&self, line: &[u8]) -> bool {
        let rest = &line[self.tool_result.find_iter(line).last().unwrap_or(0)..];
        self.marks.iter().any(|mark| mark.find(rest).is_some())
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
                let record =
                    LogRecord::new(0, Some(offset), line.time, Part::new(Role::Prompt, "", prompt));
                if record.addresses_the_agent() {
                    self.prompts.push(record);
                }
            }
        }
        None
    }
}
