//! Cuts a stream of events into turns, holding one turn at a time.
//!
//! Only a prompt that has a message to itself opens a turn. The user's other words are asides of
//! the turn in which they were said.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;

use super::event::{Event, ParsedLine};
use super::queue::Queue;
use super::turn::Turn;
use crate::record::{LogRecord, Part, Role, SourceLine};

pub(super) struct TurnSplitter<'a> {
    visit: &'a mut dyn FnMut(&LogRecord),
    /// None while a turn is passed over.
    current: Option<Turn>,
    /// The turns that a rollback can still withdraw.
    standing: Vec<usize>,
    pub queue: Queue,
    /// The calls of the question tool, by id.
    questions: HashMap<String, Questions>,
    /// Text that the agent wrote for itself.
    scheduled: HashSet<String>,
    goal: Option<String>,
    pub rolled_back: Vec<usize>,
    /// The turns that were left behind when the user went back to an earlier point.
    pub rewound: Vec<usize>,
    /// The last turn whose prompt follows each line.
    followers: HashMap<String, usize>,
    pub turns: usize,
    /// The time of the last line that refers to an earlier one which was not seen.
    pub last_orphan: Option<Timestamp>,
}

/// One call of the question tool.
#[derive(Default)]
struct Questions {
    /// The id and the text of each.
    texts: Vec<[String; 2]>,
    /// The offset of the line that answered them. Any later one repeats it.
    answered_at: Option<u64>,
}

impl<'a> TurnSplitter<'a> {
    /// `visit` gets each turn as it ends.
    pub(super) fn new(visit: &'a mut dyn FnMut(&LogRecord)) -> Self {
        let opening = LogRecord { copied: true, ..LogRecord::new(0, None, Vec::new()) };
        Self {
            visit,
            current: Some(Turn::new(opening)),
            standing: Vec::new(),
            queue: Queue::default(),
            questions: HashMap::new(),
            scheduled: HashSet::new(),
            goal: None,
            rolled_back: Vec::new(),
            rewound: Vec::new(),
            followers: HashMap::new(),
            turns: 0,
            last_orphan: None,
        }
    }

    pub(super) fn push(&mut self, offset: u64, line: ParsedLine, copied: bool) {
        let source = SourceLine { offset, time: line.time };
        if let Some(earlier) = line.follows.and_then(|it| self.followers.insert(it, self.turns + 1))
        {
            self.rewound.extend(earlier..=self.turns);
        }
        for event in line.events {
            let before = self.size();
            self.take(event, source);
            if self.size() != before
                && let Some(turn) = &mut self.current
            {
                turn.record.copied &= copied;
            }
        }
    }

    /// Like [`Self::push`], for a marked line of a turn of which no record is wanted.
    pub(super) fn pass_over(&mut self, line: ParsedLine) {
        for event in line.events {
            match event {
                Event::Prompt(text) | Event::Notice(text) => self.next_turn(&text),
                event => self.take(event, SourceLine::default()),
            }
        }
    }

    /// Visits the last turn.
    pub(super) fn finish(&mut self) {
        self.add_handed();
        self.end_turn();
    }

    fn size(&self) -> (usize, usize) {
        (self.turns, self.current.as_ref().map_or(0, |turn| turn.record.parts.len()))
    }

    fn take(&mut self, event: Event, line: SourceLine) {
        match event {
            Event::Prompt(text) if !self.is_scheduled(&text) => self.open(Role::Prompt, text, line),
            Event::Prompt(text) | Event::Notice(text) => self.open(Role::Notice, text, line),
            Event::Message(text) => {
                self.queue.saw(&text);
                self.add_message(text, String::new(), line);
            }
            Event::Answer { call, is_verified, question, text } => {
                if !self.questions.contains_key(&call) && !is_verified {
                    self.last_orphan = line.time;
                    return;
                }
                let Questions { texts, answered_at } = self.questions.entry(call).or_default();
                if *answered_at.get_or_insert(line.offset) == line.offset {
                    let asked = texts.iter().find(|[id, _]| *id == question);
                    let question = asked.map_or(question, |[_, text]| text.clone());
                    self.add_message(text, question, line);
                }
            }
            Event::Goal { text, is_new } => {
                if !is_new && self.goal.is_none() {
                    self.last_orphan = line.time;
                }
                if self.goal.replace(text.clone()).as_ref() != Some(&text) {
                    self.add_message(text, String::new(), line);
                }
            }
            Event::Queue(event) => {
                if !self.queue.apply(event, line) {
                    self.last_orphan = line.time;
                }
            }
            Event::Scheduled(text) => _ = self.scheduled.insert(text),
            Event::RolledBack(count) => {
                let kept = self.standing.len().saturating_sub(count);
                self.rolled_back.extend(self.standing.drain(kept..));
            }
            work => self.add_work(work, line),
        }
    }

    fn is_scheduled(&self, text: &str) -> bool {
        self.scheduled.contains(text)
    }

    fn open(&mut self, role: Role, text: String, line: SourceLine) {
        self.next_turn(&text);
        let mut parts = Vec::with_capacity(4);
        parts.push(Part::new(role, "", text).read_from(line));
        let record = LogRecord { copied: true, ..LogRecord::new(self.turns, line.time, parts) };
        self.current = Some(Turn::new(record));
    }

    fn next_turn(&mut self, prompt: &str) {
        self.queue.saw(prompt);
        if let Some(Turn { record, .. }) = &mut self.current {
            record.interrupted |= record.parts.iter().all(|part| part.role != Role::Reply);
        }
        self.end_turn();
        self.turns += 1;
        self.standing.push(self.turns);
    }

    fn end_turn(&mut self) {
        if let Some(Turn { mut record, .. }) = self.current.take()
            && let Some(first) = record.parts.first()
        {
            record.started = first.source.and_then(|line| line.time);
            (self.visit)(&record);
        }
    }

    fn add_work(&mut self, event: Event, line: SourceLine) {
        if let Event::Question { id, questions, .. } = &event {
            let questions = Questions { texts: questions.clone(), answered_at: None };
            self.questions.insert(id.clone(), questions);
        }
        // The results of other calls may come before a prompt's own line.
        if !matches!(event, Event::Output { .. } | Event::Succeeded { .. }) {
            self.add_handed();
        }
        if let Some(turn) = &mut self.current {
            turn.add_work(event, line);
        }
    }

    fn add_handed(&mut self) {
        for (text, line) in self.queue.take_handed() {
            self.add_message(text, String::new(), line);
        }
    }

    fn add_message(&mut self, text: String, question: String, line: SourceLine) {
        if !text.trim().is_empty()
            && (!question.is_empty() || !self.is_scheduled(&text))
            && let Some(turn) = &mut self.current
        {
            turn.add(Part::message(text, question), line);
        }
    }
}
