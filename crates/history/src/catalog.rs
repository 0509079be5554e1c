//! Which logs there are, and which of them a session's id names.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::io;
use std::path::PathBuf;

use rayon::prelude::*;
use walkdir::WalkDir;

use crate::history::History;
use crate::logs::{self, Agent, Log, LogFile, Session};
use crate::reference::Provider;
use crate::response::Skipped;

/// Fewer logs than this are read sooner than a thread pool starts.
const PARALLEL_FROM: usize = 8;

/// Where the agents keep their files. A root that is absent holds no sessions.
#[derive(Clone, Debug, Default)]
pub struct Roots {
    /// `$CODEX_HOME`, else `~/.codex`.
    pub codex: Option<PathBuf>,
    /// `$CLAUDE_CONFIG_DIR`, else `~/.claude`.
    pub claude: Option<PathBuf>,
}

/// The logs of some providers, as they were at the start of one call.
pub(crate) struct Catalog {
    pub logs: Vec<Log>,
    pub skipped: Skipped,
}

/// A log by its index in the catalog, and its session.
pub(crate) type Located = (usize, Session);

impl Catalog {
    pub(crate) fn new(history: &History<'_>, providers: &[Provider]) -> Self {
        let (mut logs, mut skipped) = (Vec::new(), Skipped::default());
        for &provider in providers {
            if let Some(agent) = Agent::of(provider) {
                logs.extend(
                    log_files(&history.roots, agent, &mut skipped).into_iter().map(Log::File),
                );
            } else {
                let tasks = logs::task_logs(history.store, history.project, &mut skipped);
                logs.extend(tasks.into_iter().map(Log::Task));
            }
        }
        Self { logs, skipped }
    }

    /// Reads the header of each log that `is_candidate` picks.
    pub(crate) fn sessions(&self, is_candidate: impl Fn(&Log) -> bool) -> (Vec<Located>, Skipped) {
        let logs = self.logs.iter().enumerate();
        let logs: Vec<_> = logs.filter(|(_, log)| is_candidate(log)).collect();
        let headers = map_with_buffer(&logs, |buffer, (index, log)| {
            log.session(buffer).map(|session| Some((*index, session?)))
        });
        let files = headers.iter().filter(|header| header.is_err()).count();
        (headers.into_iter().flatten().flatten().collect(), Skipped { files, lines: 0 })
    }

    /// Sessions among which are those with these ids. Files are named after their sessions, so
    /// every header is read only when an id is not where its name says.
    pub(crate) fn sessions_with(&self, ids: &HashSet<&str>) -> (Vec<Located>, Skipped) {
        let (sessions, skipped) = self.sessions(|log| {
            let id = log.likely_id();
            ids.contains(id) || id.rsplit_once('_').is_some_and(|(thread, _)| ids.contains(thread))
        });
        let found: HashSet<_> = sessions.iter().map(|(_, session)| session.id.as_str()).collect();
        if ids.is_subset(&found) { (sessions, skipped) } else { self.sessions(|_| true) }
    }
}

/// Whether `session` is the thread `id`, or the file in which it went on after a revert.
pub(crate) fn is_of_thread(session: &str, id: &str) -> bool {
    session.strip_prefix(id).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
}

/// Maps in order, in parallel where that pays, lending each call a read buffer.
pub(crate) fn map_with_buffer<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&mut Vec<u8>, &T) -> R + Sync + Send,
) -> Vec<R> {
    if items.len() < PARALLEL_FROM {
        let mut buffer = Vec::new();
        items.iter().map(|item| work(&mut buffer, item)).collect()
    } else {
        items.par_iter().map_init(Vec::new, work).collect()
    }
}

/// An agent's transcripts; Codex's newest first.
pub(crate) fn log_files(roots: &Roots, agent: Agent, skipped: &mut Skipped) -> Vec<LogFile> {
    // Below a Claude project's own files lie only subagents and tool results.
    let (root, folders, depth): (_, &[&str], _) = match agent {
        Agent::Codex => (&roots.codex, &["sessions", "archived_sessions"], usize::MAX),
        Agent::Claude => (&roots.claude, &["projects"], 2),
    };
    let folders = root.iter().flat_map(|root| folders.iter().map(|folder| root.join(folder)));
    let mut files = Vec::new();
    for entry in folders.flat_map(|folder| WalkDir::new(folder).max_depth(depth).follow_links(true))
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() && logs::stem(entry.path()).is_some() => {
                files.push(LogFile { agent, path: entry.into_path() });
            }
            Ok(_) => {}
            Err(error) => {
                let kind = error.io_error().map(io::Error::kind);
                skipped.files += usize::from(kind != Some(io::ErrorKind::NotFound));
            }
        }
    }
    if agent == Agent::Codex {
        // One rollout may be there both plain and compressed; the plain one is the one that grows.
        files.sort_by_cached_key(|file| {
            (Reverse(file.stem().to_owned()), file.path.extension().map(ToOwned::to_owned))
        });
        files.dedup_by(|later, kept| {
            later.stem() == kept.stem() && later.likely_id() != later.stem()
        });
    }
    files
}
