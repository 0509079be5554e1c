//! Which sessions are the project's, and which of them are making the call.

use std::path::Path;

use crate::catalog::Catalog;
use crate::error::Error;
use crate::history::History;
use crate::logs::{Log, Session};
use crate::reference::Provider;

impl History<'_> {
    /// The sessions that the caller named, or else each agent's last written one in this project.
    pub(crate) fn running_sessions(&self) -> Vec<String> {
        if !self.current_sessions.is_empty() {
            return self.current_sessions.clone();
        }
        let last_written = |provider| {
            let mut logs = Catalog::new(self, &[provider]).logs;
            logs.sort_by_cached_key(|log| match log {
                Log::File(file) => file.path.metadata().and_then(|file| file.modified()).ok(),
                Log::Task(_) => None,
            });
            let buffer = &mut Vec::new();
            let own =
                |log| Log::session(log, buffer).ok()?.filter(|session| self.owns(log, session));
            logs.iter().rev().find_map(own).map(|session| session.id)
        };
        [Provider::Codex, Provider::Claude].into_iter().filter_map(last_written).collect()
    }

    pub(crate) fn owns(&self, log: &Log, session: &Session) -> bool {
        matches!(log, Log::Task(_)) || session.cwd.as_deref().is_some_and(|cwd| self.contains(cwd))
    }

    /// An agent may have been started through a link to the project.
    fn contains(&self, path: &Path) -> bool {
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
