//! The session that a log holds, and its id.

use std::path::PathBuf;

#[derive(Clone)]
pub(crate) struct Session {
    pub id: String,
    pub start: Start,
    /// The session whose turns this one starts with, where no line says that it is a copy.
    pub copies_from: Option<String>,
}

/// Where a session began, as far as its log says.
#[derive(Clone, Debug, Default)]
pub struct Start {
    /// The working folder.
    pub folder: Option<PathBuf>,
    /// The SHA-256 of that folder's path, in hex.
    pub folder_digest: Option<String>,
    /// The branch that was checked out.
    pub branch: Option<String>,
    /// The id of the commit that was checked out.
    pub commit: Option<String>,
}

impl Session {
    pub(crate) fn named(id: &str) -> Self {
        Self { id: id.to_owned(), start: Start::default(), copies_from: None }
    }
}

/// Whether `session` is the thread `id`, or the file in which it went on after a revert.
pub(crate) fn is_of_thread(session: &str, id: &str) -> bool {
    session.strip_prefix(id).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
}

/// Makes any id fit between the slashes of a ref.
pub(crate) fn session_id(raw: &str) -> String {
    raw.replace(|c: char| c == '/' || c.is_whitespace() || c.is_control(), "~")
}
