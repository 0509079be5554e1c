//! What a call knows of its project, and which sessions are that project's.

use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;
use sha2::{Digest as _, Sha256};
use wtk_store::Store;

use crate::error::Error;
use crate::logs::{Log, Roots, Session, Start};
use crate::sets::{Last, SavedSets};

/// One project's past, and all that is needed to search it. Make one for each call.
pub struct History<'a> {
    /// Where the agents keep their logs.
    pub roots: Roots,
    /// The checkout, then its other worktrees. A session that began in or under one is the project's.
    pub folders: Vec<PathBuf>,
    /// Whether a session whose folder is gone began in a worktree of the project.
    pub was_worktree: Box<dyn Fn(&Start) -> bool + Send + Sync>,
    /// Holds the journal and the sets.
    pub store: &'a Store,
    /// The project's path from the checkout's root, as the store knows it; empty for the root.
    pub project: &'a str,
    /// Where `@last` is kept.
    pub last: &'a Last,
    /// The time, in the zone in which times with no offset are read.
    pub now: ZonedDateTime,
    /// The ids of the agent sessions that are making the call, as far as they are known.
    pub current_sessions: Vec<String>,
    /// Roughly the most bytes that a result may hold; `None` for no bound.
    pub budget: Option<usize>,
    /// Called after each log, from any thread.
    pub progress: &'a (dyn Fn(Progress) + Sync),
    /// Asked before each log, from any thread. Once it is true, the call ends and saves nothing.
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

/// How far a scan has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// Logs finished.
    pub done: usize,
    /// Logs in all.
    pub total: usize,
}

/// Whose a session is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner {
    Project,
    Other,
    /// Its folder is gone, and nothing ties it to the project.
    Unknown,
}

impl History<'_> {
    pub(crate) fn saved_sets(&self) -> SavedSets<'_> {
        SavedSets::new(self.store, self.project, self.last)
    }

    pub(crate) fn owns(&self, log: &Log, session: &Session) -> bool {
        self.owner(log, session) == Owner::Project
    }

    pub(crate) fn owner(&self, log: &Log, Session { start, .. }: &Session) -> Owner {
        let has_digest = |folder: &PathBuf| {
            let digest = Sha256::digest(folder.as_os_str().as_encoded_bytes());
            start.folder_digest == Some(hex::encode(digest))
        };
        match &start.folder {
            _ if matches!(log, Log::Task(..)) => Owner::Project,
            Some(folder) if self.contains(folder) => Owner::Project,
            Some(folder) if folder.exists() => Owner::Other,
            Some(_) if (self.was_worktree)(start) => Owner::Project,
            Some(_) => Owner::Unknown,
            None if self.folders.iter().any(has_digest) => Owner::Project,
            None => Owner::Other,
        }
    }

    /// An agent may have been started through a link to the project.
    pub(crate) fn contains(&self, path: &Path) -> bool {
        let is_within = |path: &Path| self.folders.iter().any(|folder| path.starts_with(folder));
        is_within(path) || path.is_absolute() && path.canonicalize().is_ok_and(|it| is_within(&it))
    }

    /// Answering for this project when another was asked for would look like an empty history.
    pub(crate) fn check_folder(&self, cwd: Option<&Path>) -> Result<(), Error> {
        match cwd {
            Some(cwd) if cwd.is_absolute() && !self.contains(cwd) => {
                Err(Error::OtherProject(cwd.into()))
            }
            _ => Ok(()),
        }
    }
}
