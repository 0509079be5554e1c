//! A brief that waits for an event which can carry it.

use serde::{Deserialize, Serialize};
use wtk_model::Digest;
use wtk_tasks::session::Note;

use super::LOCK_PATIENCE;
use crate::Project;

/// Why a session is given a brief.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "occasion", rename_all = "lowercase")]
pub enum Occasion {
    /// It is new, and may be about something else.
    New,
    /// It goes on after a break.
    Resumed,
    /// Its context was compacted.
    Compacted,
}

/// How far a session's log has been searched for compactions, where the host announces none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    /// The bytes that need no second look.
    pub offset: u64,
    /// The last summary that was found.
    pub summary: Option<Digest>,
}

/// Notes that the session is to get a brief.
pub fn owe_brief(project: &Project, occasion: Occasion) {
    project.note(Note::Owed, &occasion);
}

/// Why the session is to get a brief, if it is. Of several callers, one is told.
pub fn take_owed_brief(project: &Project) -> Option<Occasion> {
    project.noted(Note::Owed).filter(|_| project.take_note(Note::Owed))
}

/// The session's bookmark.
pub fn bookmark(project: &Project) -> Bookmark {
    project.noted(Note::Bookmark).unwrap_or_default()
}

/// Moves the bookmark, if it is still at `from`. Of several callers, one is told `true`.
pub fn move_bookmark(project: &Project, from: Bookmark, to: Bookmark) -> bool {
    let lock = project.store.lock(LOCK_PATIENCE);
    lock.is_ok() && bookmark(project) == from && project.note(Note::Bookmark, &to)
}
