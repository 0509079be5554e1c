//! The session that a log holds, and its id.

use std::path::PathBuf;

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

/// Whether `session` is the thread `id`, or the file in which it went on after a revert.
pub(crate) fn is_of_thread(session: &str, id: &str) -> bool {
    session.strip_prefix(id).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
}

/// Makes any id fit between the slashes of a ref.
pub(super) fn session_id(raw: &str) -> String {
    raw.replace(|c: char| c == '/' || c.is_whitespace() || c.is_control(), "~")
}
