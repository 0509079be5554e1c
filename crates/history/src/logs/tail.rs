//! Finds the user's latest messages by reading only the end of a log.

use std::io;

use jiff::Timestamp;

use super::blocks::is_compressed;
use super::event::Event;
use super::file::OpenFile;
use super::line::Line;
use super::turns::TurnSplitter;
use crate::record::LogRecord;

const FIRST_WINDOW: u64 = 16 << 10;
const GROWTH: u64 = 4;
/// A log of this size is quick to read whole, which gives its turns their numbers.
const SMALL_LOG: u64 = 512 << 10;

/// What a reading of a log's end came across.
#[derive(Default)]
struct Window {
    /// The time of the agent's first work in it. A prompt's is no guide to where in the file we
    /// are, because a queued one is logged later than it was typed.
    first_work: Option<Timestamp>,
    last_orphan: Option<Timestamp>,
    last_echo: Option<Timestamp>,
}

impl OpenFile<'_> {
    /// What `pick` takes from the records that end the log: from all that were written after
    /// `instant`, or from as many as make `is_enough` true. Nothing if it takes a reading from
    /// the start.
    ///
    /// The records have the user's words, but neither all the agent's work nor their true numbers.
    pub(crate) fn tail<T>(
        &mut self,
        instant: Timestamp,
        pick: impl Fn(&LogRecord) -> Vec<T>,
        is_enough: impl Fn(&[T]) -> bool,
    ) -> io::Result<Option<Vec<T>>> {
        if is_compressed(&self.file.path) || self.file.format.correct.is_some() {
            return Ok(None);
        }
        let length = self.file.path.metadata()?.len();
        let mut size = FIRST_WINDOW;
        loop {
            let mut picked = Vec::new();
            let start = length.saturating_sub(size);
            let window = self.read_from(start, &mut |record| picked.extend(pick(record)))?;
            let reaches_instant = window.first_work.is_some_and(|time| time <= instant);
            let needs_earlier_line = window.last_orphan > Some(instant);
            if start == 0 || !needs_earlier_line && (reaches_instant || is_enough(&picked)) {
                let read_whole = match picked.as_slice() {
                    [] => window.last_echo > Some(instant),
                    _ => length <= SMALL_LOG,
                };
                return Ok(if read_whole { None } else { Some(picked) });
            }
            size = size.saturating_mul(GROWTH);
        }
    }

    fn read_from(&mut self, start: u64, visit: &mut dyn FnMut(&LogRecord)) -> io::Result<Window> {
        let (mut window, mut splitter) = (Window::default(), TurnSplitter::new(visit));
        self.blocks.seek(start)?;
        while let Some(block) = self.blocks.read()? {
            // A line at the very start of the window may have begun before it.
            for (offset, line) in block.lines().filter(|(at, _)| *at > start || *at == 0) {
                if window.first_work.is_some() && !(self.file.format.is_marked)(line) {
                    continue;
                }
                let Some(document) = Line::parse(line).document else { continue };
                let line = (self.file.format.read_line)(document.root());
                if line.events.iter().any(is_work) {
                    window.first_work = window.first_work.or(line.time);
                }
                if line.echoes_prompt() {
                    window.last_echo = line.time;
                }
                splitter.push(offset, line, false);
            }
        }
        splitter.finish();
        Ok(Window { last_orphan: splitter.last_orphan, ..window })
    }
}

fn is_work(event: &Event) -> bool {
    use Event::{Call, Command, Output, Reply, Succeeded};
    matches!(event, Reply(_) | Command { .. } | Call { .. } | Output { .. } | Succeeded { .. })
}
