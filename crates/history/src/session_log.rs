//! The log of one agent session.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use wtk_model::recap::{Message, PastSession};
use wtk_model::words;

use crate::catalog::Catalog;
use crate::error::Error;
use crate::history::History;
use crate::logs::{Account, Log, LogFile, Provider, Reading, Roots, Session, is_of_thread};
use crate::record::{LogRecord, Role};
use crate::reference::{PartId, Place};
use crate::scan::Scan;
use crate::skipped::Skipped;
use crate::source::{Selector, Source, Turns};

/// A session's first request is looked for in this many bytes.
const OPENING_BYTES: u64 = 256 << 10;
/// The most logs that are looked at for a project's latest sessions.
const CANDIDATES: usize = 300;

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

impl Transcript<'_> {
    /// The share of the context that is in use, from 0 to 100, if the host has logged the figures.
    /// `window` is its size in tokens, where the host gives that elsewhere.
    pub fn context_percent(self, window: Option<u32>) -> Option<f64> {
        self.named_file()?.context_percent(window)
    }

    fn named_file(self) -> Option<LogFile> {
        LogFile::at(self.provider, self.path.filter(|path| path.is_file())?.to_owned())
    }
}

/// A session's log, as far as it was written when it was found.
pub struct SessionLog {
    file: LogFile,
    /// The session, as `claude/ID`.
    pub reference: String,
    /// The folder in which it began.
    pub folder: Option<PathBuf>,
    /// The offset up to which it is read.
    pub end: u64,
}

impl SessionLog {
    /// The log of `transcript`, unless there is none or it is a subagent's.
    pub fn of(roots: &Roots, transcript: Transcript<'_>) -> Option<Self> {
        if let Some(file) = transcript.named_file() {
            return Some(Self::new(&session_of(&file)?, file));
        }
        let id = transcript.session?;
        let files = LogFile::list(transcript.provider, roots, &mut Skipped::default());
        // A file's name may have only the start of the id.
        let named = files
            .into_iter()
            .filter(|it| is_of_thread(it.likely_id(), id) || id.starts_with(it.likely_id()));
        let mut sessions = named.filter_map(|file| Some((session_of(&file)?, file)));
        let (session, file) = sessions.find(|(session, _)| is_of_thread(&session.id, id))?;
        Some(Self::new(&session, file))
    }

    fn new(session: &Session, file: LogFile) -> Self {
        let reference = format!("{}/{}", file.provider, session.id);
        Self { reference, folder: session.start.folder.clone(), end: file.end(), file }
    }

    /// The session's id, as its host gives it.
    pub fn id(&self) -> &str {
        self.reference.split_once('/').map_or("", |(_, id)| id)
    }

    /// What it says of the time after `since`. `is_test` picks the commands whose runs are wanted.
    ///
    /// With a `since`, the cost follows what was logged after it, unless the log is compressed or
    /// Gemini's. A log that is cut or damaged gives what can be read.
    pub fn account(&self, since: Option<Timestamp>, is_test: &dyn Fn(&str) -> bool) -> Account {
        Reading::new(&self.file, &self.reference, since).account(self.end, is_test)
    }

    /// The user's own words, oldest first.
    pub fn messages(&self) -> Vec<Message> {
        Reading::new(&self.file, &self.reference, None).messages(self.end)
    }

    /// Where the line starts that the turn or the part at `place` begins with.
    fn offset_of(&self, place: Place, part: Option<PartId>) -> Option<u64> {
        if let (Place::Byte(offset), None) = (place, part) {
            return Some(offset);
        }
        let mut offset = None;
        self.file.open(&mut Vec::new()).ok()?.read(None, &mut |record: &LogRecord| {
            if record.is_at(place) {
                let first = record.passage(part).and_then(|it| it.parts.first());
                offset = first
                    .filter(|it| it.role == Role::Prompt)
                    .and_then(|it| Some(it.source?.offset));
            }
        });
        offset
    }
}

fn session_of(file: &LogFile) -> Option<Session> {
    file.open(&mut Vec::new()).ok()?.session().ok()?
}

fn last_written(file: &LogFile) -> Option<Timestamp> {
    Timestamp::try_from(file.path.metadata().ok()?.modified().ok()?).ok()
}

impl History<'_> {
    /// The log that `reference` names, as `claude/ID`. The start of an id will do within the project.
    pub fn session(&self, reference: &str) -> Result<SessionLog, Error> {
        let unknown = || Error::UnknownSession(reference.to_owned());
        let Ok(Source::Logs(selector)) = Source::parse(reference.trim()) else {
            return Err(unknown());
        };
        let (Some(prefix), Turns::All | Turns::One { .. }) = (&selector.session, &selector.turns)
        else {
            return Err(unknown());
        };
        let mut catalog = Catalog::new(self, &selector.providers);
        let (sessions, _) = Scan::new(self).resolve(&catalog, &selector, prefix)?;
        // A thread that went on in a further file is listed by that one first.
        let (index, session) = sessions.first().ok_or_else(unknown)?;
        if sessions
            .iter()
            .any(|(_, other)| other.id != session.id && !is_of_thread(&other.id, prefix))
        {
            let sessions = sessions.iter().take(8).map(|(_, it)| it.id.clone()).collect();
            return Err(Error::AmbiguousSession { prefix: prefix.clone(), sessions });
        }
        match catalog.logs.swap_remove(*index) {
            Log::File(file) => Ok(SessionLog::new(session, file)),
            Log::Task(..) => Err(unknown()),
        }
    }

    /// The message of the user's that `reference` names, and whether it is its session's last.
    /// Nothing if the ref names anything else, or a message that the user took back.
    pub fn user_message(&self, reference: &str) -> Result<Option<(Message, bool)>, Error> {
        let Ok(Source::Logs(Selector { turns: Turns::One { place, part }, .. })) =
            Source::parse(reference.trim())
        else {
            return Ok(None);
        };
        let log = self.session(reference)?;
        let (offset, mut messages) = (log.offset_of(place, part), log.messages());
        let last = messages.last().map(|message| message.offset);
        let found = messages.iter().position(|message| Some(message.offset) == offset);
        Ok(found.map(|at| (messages.swap_remove(at), last == offset)))
    }

    /// The project's `most` latest sessions in which the user said something, newest first.
    pub fn latest_sessions(&self, most: usize) -> Vec<PastSession> {
        let logs = Catalog::new(self, &Provider::agents().collect::<Vec<_>>()).logs.into_iter();
        let dated = logs.filter_map(|log| match &log {
            Log::File(file) => Some((last_written(file)?, log)),
            Log::Task(..) => None,
        });
        let mut dated: Vec<_> = dated.collect();
        dated.sort_by_key(|(updated, _)| Reverse(*updated));

        let describe = |(updated, log): (Timestamp, Log)| {
            let session =
                log.open(&mut Vec::new()).ok()?.session().ok()?.filter(|it| self.owns(&log, it))?;
            let Log::File(file) = log else { return None };
            let SessionLog { file, reference, end, .. } = SessionLog::new(&session, file);
            let first =
                Reading::new(&file, &reference, None).first_message(end.min(OPENING_BYTES))?;
            let title = words::clip(first.text.lines().next().unwrap_or_default(), 80);
            Some(PastSession {
                reference,
                updated: Timestamp::from_second(updated.as_second()).ok()?,
                title,
            })
        };
        dated.into_iter().take(CANDIDATES).filter_map(describe).take(most).collect()
    }
}
