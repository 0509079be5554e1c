//! Reads one log, of any provider, as a session and its records.

mod backward;
mod blocks;
mod claude;
mod codex;
mod event;
mod journal;
mod json;
mod turns;

use std::io;
use std::path::{Path, PathBuf};

pub(crate) use self::backward::Tail;
use self::blocks::Blocks;
use self::event::Entry;
pub(crate) use self::journal::{TaskLog, task_logs};
use self::json::{Line, Object};
use self::turns::Cutter;
use crate::record::Record;
use crate::reference::{Provider, session_id};
use crate::response::Skipped;

/// A provider whose logs are files of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Agent {
    Codex,
    Claude,
}

impl Agent {
    pub(crate) fn of(provider: Provider) -> Option<Self> {
        match provider {
            Provider::Codex => Some(Self::Codex),
            Provider::Claude => Some(Self::Claude),
            Provider::Handoff => None,
        }
    }

    fn entry(self, line: &Object<'_>) -> Entry {
        match self {
            Self::Codex => codex::entry(line),
            Self::Claude => claude::entry(line),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Session {
    pub id: String,
    pub cwd: Option<PathBuf>,
    /// The session whose turns this one starts with, where no line says that it is a copy.
    pub copies_from: Option<String>,
}

impl Session {
    pub(crate) fn named(id: &str) -> Self {
        Self { id: id.to_owned(), cwd: None, copies_from: None }
    }
}

#[derive(Default)]
struct Header {
    id: Option<String>,
    cwd: Option<PathBuf>,
    copies_from: Option<String>,
    is_side_chain: bool,
}

/// What is known only once a log has been read to its end.
#[derive(Default)]
pub(crate) struct Ending {
    pub rolled_back: Vec<usize>,
    pub skipped: Skipped,
}

pub(crate) enum Log {
    File(LogFile),
    Task(TaskLog),
}

impl Log {
    pub(crate) fn provider(&self) -> Provider {
        match self {
            Self::File(LogFile { agent: Agent::Codex, .. }) => Provider::Codex,
            Self::File(LogFile { agent: Agent::Claude, .. }) => Provider::Claude,
            Self::Task(_) => Provider::Handoff,
        }
    }

    /// The id that the log's name suggests. Only [`Log::session`] is sure.
    pub(crate) fn likely_id(&self) -> &str {
        match self {
            Self::File(file) => file.likely_id(),
            Self::Task(task) => &task.id,
        }
    }

    /// Nothing for a subagent's side chain.
    pub(crate) fn session(&self, buffer: &mut Vec<u8>) -> io::Result<Option<Session>> {
        match self {
            Self::File(file) => file.session(buffer),
            Self::Task(task) => Ok(Some(Session::named(&task.id))),
        }
    }

    pub(crate) fn read(&self, buffer: &mut Vec<u8>, mut visit: impl FnMut(&Record)) -> Ending {
        match self {
            Self::File(file) => file.read(buffer, &mut visit),
            Self::Task(task) => {
                task.records.iter().for_each(visit);
                Ending::default()
            }
        }
    }
}

pub(crate) struct LogFile {
    pub agent: Agent,
    pub path: PathBuf,
}

impl LogFile {
    pub(crate) fn stem(&self) -> &str {
        stem(&self.path).unwrap_or("session")
    }

    pub(crate) fn likely_id(&self) -> &str {
        match self.agent {
            Agent::Codex => codex::id_in_name(self.stem()),
            Agent::Claude => self.stem(),
        }
    }

    pub(crate) fn blocks<'a>(&self, buffer: &'a mut Vec<u8>) -> io::Result<Blocks<'a>> {
        Blocks::open(&self.path, buffer)
    }

    pub(crate) fn session(&self, buffer: &mut Vec<u8>) -> io::Result<Option<Session>> {
        let read_header = match self.agent {
            Agent::Codex => codex::read_header,
            Agent::Claude => claude::read_header,
        };
        let (mut header, mut blocks) = (Header::default(), self.blocks(buffer)?);
        while let Some(block) = blocks.read()? {
            let mut lines = block.lines().filter_map(|(_, line)| Line::parse(line).object);
            if lines.any(|line| read_header(&line, self.stem(), &mut header)) {
                break;
            }
        }
        let id = header.id.as_deref().filter(|id| !id.is_empty()).unwrap_or(self.likely_id());
        let session =
            Session { id: session_id(id), cwd: header.cwd, copies_from: header.copies_from };
        Ok((!header.is_side_chain).then_some(session))
    }

    pub(crate) fn read(&self, buffer: &mut Vec<u8>, visit: &mut dyn FnMut(&Record)) -> Ending {
        let mut pass = Pass::default();
        pass.run(self, buffer, visit);
        if pass.cutter.turns == 0 && pass.saw_echoed_prompt {
            pass = Pass { takes_echoes: true, ..Pass::default() };
            pass.run(self, buffer, visit);
        }
        Ending { rolled_back: pass.cutter.rolled_back, skipped: pass.skipped }
    }
}

/// One reading of a file from start to end.
#[derive(Default)]
struct Pass {
    cutter: Cutter,
    takes_echoes: bool,
    saw_echoed_prompt: bool,
    /// The last session that a line was copied from, and whether its file is still there.
    parent: Option<(String, bool)>,
    skipped: Skipped,
}

impl Pass {
    fn run(&mut self, file: &LogFile, buffer: &mut Vec<u8>, visit: &mut dyn FnMut(&Record)) {
        let mut read = || -> io::Result<()> {
            let mut blocks = file.blocks(buffer)?;
            while let Some(block) = blocks.read()? {
                let ended =
                    block.lines().filter_map(|(offset, line)| self.take(file, offset, line));
                ended.for_each(|record| visit(&record));
            }
            self.skipped.lines += blocks.oversized_lines;
            Ok(())
        };
        let failed = read().is_err();
        self.skipped.files += usize::from(failed);
        if let Some(record) = self.cutter.finish() {
            visit(&record);
        }
    }

    fn take(&mut self, file: &LogFile, offset: u64, line: &[u8]) -> Option<Record> {
        let line = Line::parse(line);
        self.skipped.lines += usize::from(line.damaged);
        let mut entry = file.agent.entry(&line.object?);
        if entry.is_echo && !self.takes_echoes {
            self.saw_echoed_prompt |= entry.prompt().is_some();
            return None;
        }
        let copied = entry.copied_from.take().is_some_and(|parent| self.is_beside(file, parent));
        self.cutter.push(offset, entry, copied)
    }

    fn is_beside(&mut self, file: &LogFile, session: String) -> bool {
        self.parent.take_if(|(known, _)| *known != session);
        let (_, is_there) = self.parent.get_or_insert_with(|| {
            let path = file.path.with_file_name(format!("{}.jsonl", session_id(&session)));
            (session, path != file.path && path.is_file())
        });
        *is_there
    }
}

/// The name of a log file less its extensions; nothing for any other file.
pub(crate) fn stem(path: &Path) -> Option<&str> {
    let name = path.file_name()?.to_str()?;
    name.strip_suffix(".zst").unwrap_or(name).strip_suffix(".jsonl")
}
