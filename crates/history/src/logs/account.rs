//! One session's account of itself: what the user said, and what the agent did.
//!
//! Only marked lines are parsed, so the cost is close to that of reading the bytes.

mod messages;
mod runs;
mod work;

use std::ops::Range;

use jiff::Timestamp;
use wtk_model::recap::{Message, Todo};

use self::messages::Messages;
pub use self::runs::LoggedRun;
pub use self::work::LoggedEdit;
use self::work::Work;
use super::deed::Done;
use super::event::{Event, ParsedLine};
use super::file::LogFile;
use super::line::Line;
use super::marks::Marks;
use super::reader::Corrections;
use super::turns::TurnSplitter;
use crate::record::SourceLine;

/// A log of this size is quick to read whole, which gives its turns their numbers.
const SMALL_LOG: u64 = 512 << 10;

/// What a log says, before any of it is compared with the checkout.
#[derive(Debug, Default)]
pub struct Account {
    /// The user's own words, oldest first.
    pub messages: Vec<Message>,
    /// The agent's last to-do list or plan.
    pub todo: Vec<Todo>,
    /// Its last edit of each file, oldest first.
    pub edits: Vec<LoggedEdit>,
    /// The last run of each of its last few test commands, oldest first.
    pub runs: Vec<LoggedRun>,
}

/// One reading of a log.
pub(crate) struct Reading<'a> {
    file: &'a LogFile,
    /// What the refs start with.
    session: &'a str,
    /// Only what came after this counts.
    since: Option<Timestamp>,
    corrections: Corrections,
    takes_echoes: bool,
}

/// What a stretch held, and whether that is the whole truth.
struct Gathered {
    messages: Messages,
    work: Work,
    /// Something in it that counts can be understood only with an earlier line.
    needs_earlier_line: bool,
    /// The user's words are only in lines that echo others, as in some old logs.
    has_only_echoes: bool,
}

impl<'a> Reading<'a> {
    pub(crate) fn new(file: &'a LogFile, session: &'a str, since: Option<Timestamp>) -> Self {
        let buffer = &mut Vec::new();
        let corrections = file
            .format
            .correct
            .and_then(|correct| correct(&mut file.open(buffer).ok()?.blocks).ok());
        let corrections = corrections.unwrap_or_default();
        Self { file, session, since, corrections, takes_echoes: false }
    }

    /// The account of all that lies before the offset `end`. `is_test` picks the commands.
    pub(crate) fn account(mut self, end: u64, is_test: &dyn Fn(&str) -> bool) -> Account {
        let mut stretch = self.start_before(end)..end;
        let mut gathered = self.gather(stretch.clone());
        if stretch.start > 0 && (gathered.needs_earlier_line || gathered.has_only_echoes) {
            stretch.start = 0;
            gathered = self.gather(stretch.clone());
        }
        if gathered.has_only_echoes {
            self.takes_echoes = true;
            gathered = self.gather(stretch.clone());
        }

        let Gathered { messages, work, .. } = gathered;
        let (todo, edits) = work.finish();
        let runs = self.last_runs(stretch, is_test, |offset| messages.turn_at(offset));
        Account { messages: messages.finish(), todo, edits, runs }
    }

    /// The user's messages before the offset `end`.
    pub(crate) fn messages(self, end: u64) -> Vec<Message> {
        self.account(end, &|_| false).messages
    }

    /// The user's first message, if it lies before the offset `end`.
    pub(crate) fn first_message(&self, end: u64) -> Option<Message> {
        self.gather(0..end).messages.finish().into_iter().next()
    }

    fn counts(&self, time: Option<Timestamp>) -> bool {
        self.since.is_none() || time > self.since
    }

    /// An offset before which nothing counts. The time of a prompt is no guide to that, because a
    /// queued one is logged later than it was typed.
    fn start_before(&self, end: u64) -> u64 {
        if self.since.is_none() || end <= SMALL_LOG || self.file.format.correct.is_some() {
            return 0;
        }
        let is_too_early = |start: &u64| {
            let mut time = None;
            self.file.lines_from(*start, |offset, line| {
                let line = self.parse(offset, line).filter(|it| it.events.iter().any(is_work));
                time = line.and_then(|line| line.time);
                time.is_none()
            });
            time.is_some() && !self.counts(time)
        };
        self.file.backwards(0..end).map(|stretch| stretch.start).find(is_too_early).unwrap_or(0)
    }

    fn gather(&self, stretch: Range<u64>) -> Gathered {
        let format = self.file.format;
        let deed_marks = Marks::new(format.activity.deed_marks);
        let pick = |offset, bytes: &[u8]| -> Option<(u64, ParsedLine, Vec<Done>)> {
            let (is_spoken, is_deed) = ((format.is_marked)(bytes), deed_marks.are_in(bytes));
            if !is_spoken && !is_deed {
                return None;
            }
            if let Some(meaning) = self.corrections.get(&offset) {
                let events = vec![meaning.clone()?];
                return Some((offset, ParsedLine { events, ..ParsedLine::default() }, Vec::new()));
            }
            let document = Line::parse(bytes).document?;
            let root = document.root();
            let deeds = if is_deed { (format.activity.deeds)(root) } else { Vec::new() };
            let mut line = if is_spoken {
                self.as_meant((format.read_line)(root))
            } else {
                ParsedLine { time: root.get("timestamp").time(), ..ParsedLine::default() }
            };
            line.events.retain(|event| !is_work(event));
            Some((offset, line, deeds))
        };

        let mut messages = Messages::new(self.session, self.since, stretch.start == 0);
        let mut work = Work::default();
        let mut saw_echo = false;
        let mut add = |record: &_| messages.add(record);
        let mut splitter = TurnSplitter::new(&mut add);
        self.file.skim(stretch, pick, |(offset, line, deeds)| {
            let source = SourceLine { offset, time: line.time };
            for done in deeds {
                work.take(done, source, self.counts(line.time));
            }
            saw_echo |= line.echoes_prompt();
            splitter.push(offset, line, false);
        });
        splitter.finish();

        let has_orphan = splitter.last_orphan.is_some() && self.counts(splitter.last_orphan);
        let has_only_echoes = saw_echo && splitter.turns == 0 && !self.takes_echoes;
        let withdrawn = [splitter.rolled_back, splitter.rewound].concat();
        messages.withdraw(&withdrawn);
        Gathered {
            needs_earlier_line: has_orphan || work.needs_earlier_lines,
            has_only_echoes,
            messages,
            work,
        }
    }

    fn parse(&self, offset: u64, bytes: &[u8]) -> Option<ParsedLine> {
        let document =
            Line::parse(bytes).document.filter(|_| !self.corrections.contains_key(&offset))?;
        Some(self.as_meant((self.file.format.read_line)(document.root())))
    }

    fn as_meant(&self, mut line: ParsedLine) -> ParsedLine {
        if self.takes_echoes && !line.echoes.is_empty() {
            line.events = std::mem::take(&mut line.echoes);
        }
        line
    }
}

fn is_work(event: &Event) -> bool {
    use Event::{Call, Command, Output, Ran, Reply, Script, Succeeded};
    matches!(
        event,
        Reply(_)
            | Command { .. }
            | Call { .. }
            | Script { .. }
            | Ran { .. }
            | Output { .. }
            | Succeeded { .. }
    )
}
