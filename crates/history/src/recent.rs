//! What the user wrote in one session after a given instant.

use std::collections::VecDeque;
use std::io;
use std::path::Path;

use jiff::Timestamp;

use crate::logs::{LogFile, Provider, Roots, Tail, is_of_thread};
use crate::record::{LogRecord, Place};
use crate::reference::Ref;
use crate::skipped::Skipped;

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

/// The latest turns that the user opened.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RecentTurns {
    /// Oldest first.
    pub turns: Vec<RecentTurn>,
    /// Whether earlier turns qualify too, but were over the limit.
    pub has_more: bool,
}

/// A turn that the user opened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecentTurn {
    /// A ref that `show` resolves. In a long log it gives the prompt's byte offset (`…/b48213`) in
    /// place of the turn's number, which only a reading of the whole log can tell.
    pub reference: String,
    /// The prompt's first line.
    pub title: String,
}

/// The `limit` latest turns whose prompts were written after `instant`.
///
/// The cost follows what was logged since then, not the size of the log. A session with no log
/// has no turns.
pub fn turns_after(
    roots: &Roots,
    transcript: Transcript<'_>,
    instant: Timestamp,
    limit: usize,
) -> io::Result<RecentTurns> {
    let Some(file) = locate(roots, transcript) else { return Ok(RecentTurns::default()) };
    let buffer = &mut Vec::new();
    let mut file = file.open(buffer)?;
    let wanted = limit.saturating_add(1);
    let mut found = VecDeque::new();
    let mut keep = |place, record: &LogRecord| {
        found.push_back((place, record.title().to_owned()));
        found.drain(..found.len().saturating_sub(wanted));
    };
    match file.prompts_after(instant, wanted)? {
        Tail::Prompts(prompts) => {
            for prompt in &prompts {
                prompt.offset.inspect(|&offset| keep(Place::Byte(offset), prompt));
            }
        }
        Tail::ReadWhole => {
            file.read(None, &mut |record| {
                if record.started.is_some_and(|started| started > instant)
                    && record.addresses_the_agent()
                {
                    keep(Place::Turn(record.turn), record);
                }
            });
        }
    }
    let session = if found.is_empty() { None } else { file.session()? };
    let Some(session) = session else { return Ok(RecentTurns::default()) };
    let has_more = found.len() > limit;
    let turns = found.into_iter().skip(has_more.into()).map(|(place, title)| {
        let (provider, session) = (transcript.provider, session.id.clone());
        RecentTurn { reference: Ref { provider, session, place, part: None }.to_string(), title }
    });
    Ok(RecentTurns { turns: turns.collect(), has_more })
}

fn locate(roots: &Roots, transcript: Transcript<'_>) -> Option<LogFile> {
    if let Some(path) = transcript.path.filter(|path| path.is_file()) {
        return LogFile::at(transcript.provider, path.to_owned());
    }
    let id = transcript.session?;
    let mut files = LogFile::list(transcript.provider, roots, &mut Skipped::default()).into_iter();
    files.find(|file| is_of_thread(file.likely_id(), id))
}
