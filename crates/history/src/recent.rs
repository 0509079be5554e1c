//! What the user wrote in one session after a given instant.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::io;
use std::path::Path;

use jiff::Timestamp;
use wtk_model::Digest;

use crate::logs::{LogFile, Provider, Roots, is_of_thread};
use crate::record::{LogRecord, Role};
use crate::reference::{PartId, Place, Ref};
use crate::skipped::Skipped;
use crate::weight::{self, Weight};

/// One agent session, as its host names it.
#[derive(Clone, Copy, Debug)]
pub struct Transcript<'a> {
    /// Whose log it is.
    pub provider: Provider,
    /// The file. Its refs can be shown as long as it lies under the provider's root.
    pub path: Option<&'a Path>,
    /// The session's id, by which the file is looked up when `path` leads to none.
    pub session: Option<&'a str>,
}

/// The user's latest messages.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RecentTurns {
    /// Oldest first.
    pub turns: Vec<RecentTurn>,
    /// Whether other messages qualify too, but were over the limit.
    pub has_more: bool,
}

/// A prompt, or what the user said inside a turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecentTurn {
    /// A ref that `show` resolves. In a long log it gives the message's byte offset (`…/b48213`) in
    /// place of the turn's number, which only a reading of the whole log can tell.
    pub reference: String,
    /// The message's first line, and for an answer the question's.
    pub title: String,
}

/// The `limit` latest messages that the user wrote after `instant`. Acknowledgements are the first
/// to be left out.
///
/// The cost follows what was logged since then, not the size of the log, unless that is compressed
/// or Gemini's. A session with no log has no turns.
pub fn turns_after(
    roots: &Roots,
    transcript: Transcript<'_>,
    instant: Timestamp,
    limit: usize,
) -> io::Result<RecentTurns> {
    let Some(file) = locate(roots, transcript) else { return Ok(RecentTurns::default()) };
    let buffer = &mut Vec::new();
    let mut file = file.open(buffer)?;

    let by_offset = |record: &LogRecord| {
        let cite = |it: Message| Message { place: Place::Byte(it.offset), part: None, ..it };
        messages_after(instant, record).map(cite).collect()
    };
    let is_enough = |messages: &[Message]| {
        let instructions = messages.iter().filter(|it| it.weight == Weight::Instruction);
        instructions.map(|it| it.digest).collect::<HashSet<_>>().len() > limit
    };
    let mut messages = Vec::new();
    match file.tail(instant, by_offset, is_enough)? {
        Some(found) => messages = found,
        None => _ = file.read(None, &mut |record| messages.extend(messages_after(instant, record))),
    }

    let session = if messages.is_empty() { None } else { file.session()? };
    let Some(session) = session else { return Ok(RecentTurns::default()) };
    let has_more = messages.len() > limit;
    let turns =
        weightiest(messages, limit).into_iter().map(|Message { place, part, title, .. }| {
            let (provider, session) = (transcript.provider, session.id.clone());
            RecentTurn { reference: Ref { provider, session, place, part }.to_string(), title }
        });
    Ok(RecentTurns { turns: turns.collect(), has_more })
}

struct Message {
    offset: u64,
    place: Place,
    part: Option<PartId>,
    title: String,
    weight: Weight,
    digest: Digest,
}

fn messages_after(instant: Timestamp, record: &LogRecord) -> impl Iterator<Item = Message> {
    record.passages().filter_map(move |passage| {
        let part = passage.parts.first().filter(|part| part.role == Role::Prompt)?;
        let line = part.source.filter(|line| line.time > Some(instant))?;
        let title = match part.question().lines().next() {
            Some(question) => format!("{} (asked: {question})", part.title()),
            None => part.title().to_owned(),
        };
        Some(Message {
            offset: line.offset,
            place: record.place(),
            part: passage.part.filter(|_| part.is_aside),
            title,
            weight: weight::of(part.text())?,
            digest: Digest::of([part.text(), part.question()]),
        })
    })
}

/// The `limit` messages that weigh most, and among equals the latest, in the log's order.
fn weightiest(mut messages: Vec<Message>, limit: usize) -> Vec<Message> {
    messages.sort_by_key(|message| message.offset);
    let mut seen = HashSet::new();
    for message in messages.iter_mut().rev() {
        // What is said again later adds nothing, in whatever words or language.
        if !seen.insert(message.digest) {
            message.weight = Weight::Acknowledgement;
        }
    }
    let mut numbered: Vec<_> = messages.into_iter().enumerate().collect();
    numbered.sort_by_key(|(index, message)| Reverse((message.weight, *index)));
    numbered.truncate(limit);
    numbered.sort_by_key(|(index, _)| *index);
    numbered.into_iter().map(|(_, message)| message).collect()
}

fn locate(roots: &Roots, transcript: Transcript<'_>) -> Option<LogFile> {
    if let Some(path) = transcript.path.filter(|path| path.is_file()) {
        return LogFile::at(transcript.provider, path.to_owned());
    }
    let id = transcript.session?;
    // A file's name may have only the start of the id.
    let has_id = |file: &LogFile| {
        let session = file.open(&mut Vec::new()).and_then(|mut file| file.session());
        session.is_ok_and(|session| session.is_some_and(|session| session.id == id))
    };
    let mut files = LogFile::list(transcript.provider, roots, &mut Skipped::default()).into_iter();
    files
        .find(|it| is_of_thread(it.likely_id(), id) || id.starts_with(it.likely_id()) && has_id(it))
}
