//! The user's own words in a log, in bounded memory.

use jiff::Timestamp;
use wtk_model::recap::{Message, without_middle};

use crate::record::{LogRecord, Role};
use crate::reference::Place;

/// Once this many bytes are held, each further message but the latest loses its middle.
const WHOLE_BYTES: usize = 8 << 20;
const CUT_BYTES: usize = 600;

/// What people type to work the host itself.
const HOST_COMMANDS: [&str; 8] =
    ["/clear", "/context", "/cost", "/exit", "/model", "/resume", "/status", "/usage"];

/// How each of our briefs starts.
const OUR_OWN: &str = "wtk-handoff: ";
const NO_ORDER: &str = "not a new order";

pub(super) struct Messages {
    session: String,
    since: Option<Timestamp>,
    /// Whether the reading began at the log's start, so that turns have their true numbers.
    is_numbered: bool,
    /// Each message, with the number that this reading gave its turn.
    said: Vec<(usize, Message)>,
    bytes: usize,
    /// Where each turn starts, and how it is cited.
    turns: Vec<(u64, Place)>,
}

impl Messages {
    pub(super) fn new(session: &str, since: Option<Timestamp>, is_numbered: bool) -> Self {
        let session = session.to_owned();
        Self { session, since, is_numbered, said: Vec::new(), bytes: 0, turns: Vec::new() }
    }

    pub(super) fn add(&mut self, record: &LogRecord) {
        let turn = Some(record.turn).filter(|turn| self.is_numbered && *turn > 0);
        if let (Some(turn), Some(line)) = (turn, record.parts.first().and_then(|it| it.source)) {
            self.turns.push((line.offset, Place::Turn(turn)));
        }
        for part in record.parts.iter().filter(|part| part.role == Role::Prompt) {
            let Some(line) = part.source.filter(|it| self.since.is_none() || it.time > self.since)
            else {
                continue;
            };
            let Some(text) = addressed_to_the_agent(part.text()) else { continue };
            let place = match turn {
                Some(turn) if !part.is_aside => Place::Turn(turn),
                _ => Place::Byte(line.offset),
            };
            let question = Some(part.question().to_owned()).filter(|it| !it.is_empty());
            let reference = self.reference(place);
            self.push(
                record.turn,
                Message {
                    reference,
                    text: text.to_owned(),
                    question,
                    turn,
                    offset: line.offset,
                    time: line.time,
                },
            );
        }
    }

    fn push(&mut self, turn: usize, message: Message) {
        if let (true, Some((_, last))) = (self.bytes > WHOLE_BYTES, self.said.last_mut())
            && last.text.len() > CUT_BYTES
        {
            last.text = without_middle(&last.text, CUT_BYTES, &last.reference);
        }
        self.bytes += message.text.len();
        self.said.push((turn, message));
    }

    /// Leaves out the turns that the user took back.
    pub(super) fn withdraw(&mut self, turns: &[usize]) {
        let turns: std::collections::HashSet<_> = turns.iter().collect();
        self.said.retain(|(turn, _)| !turns.contains(turn));
    }

    /// A ref to the turn that has the line at `offset`.
    pub(super) fn turn_at(&self, offset: u64) -> String {
        let earlier = &self.turns[..self.turns.partition_point(|(start, _)| *start <= offset)];
        self.reference(earlier.last().map_or(Place::Byte(offset), |(_, place)| *place))
    }

    pub(super) fn finish(self) -> Vec<Message> {
        self.said.into_iter().map(|(_, message)| message).collect()
    }

    fn reference(&self, place: Place) -> String {
        format!("{}/{place}", self.session)
    }
}

/// The part of `message` that the user wrote to the agent. `/compact` is when words follow it.
fn addressed_to_the_agent(message: &str) -> Option<&str> {
    let first_word = message.split_whitespace().next()?;
    let first_line = message.lines().next()?;
    let is_brief = message.starts_with(OUR_OWN) && first_line.contains(NO_ORDER);
    if is_brief || message == "/compact" || HOST_COMMANDS.contains(&first_word) {
        return None;
    }
    // Below a command that the user ran stands its output.
    Some(if first_word == "!" { first_line } else { message })
}
