//! What is kept about one agent session: the task that it last checkpointed, and notes that one
//! call of a hook leaves for a later one.
//!
//! Each note is a file of its own, so that hooks which run at once need no lock. None of them is
//! part of a record: where one cannot be written, the session goes on without it.

mod link;
mod place;
mod subagent;
mod written;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::written::WrittenTasks;
use crate::Project;

/// The private folder that has the notes.
const SESSIONS: &str = "sessions";

/// Something that may be noted about a session.
#[derive(Clone, Copy)]
pub enum Note {
    /// The task that it last checkpointed.
    Link,
    /// Every task that it has written.
    Written,
    /// The fault of a guard that it was last told of.
    Trouble,
    /// A brief is waiting for an event that can carry it.
    Owed,
    /// The host reported that its context is nearly full.
    Full,
    /// It was asked for a checkpoint because of that.
    Asked,
    /// How far its log has been searched for compactions.
    Bookmark,
    /// The last brief that it was given.
    Brief,
    /// How many subagents it is waiting for.
    Subagents,
    /// The events that one of two installed hooks has taken.
    Claims,
}

/// The content of a note that says all by being there.
#[derive(Serialize)]
pub struct Flag {}

impl Project {
    /// What the note says, if it is there.
    pub fn noted<T: DeserializeOwned>(&self, note: Note) -> Option<T> {
        let (store, name) = self.place_of(note)?;
        store.load(name).ok()?
    }

    /// Whether the note is there.
    pub fn has_note(&self, note: Note) -> bool {
        self.place_of(note).is_some_and(|(store, name)| store.path(name).exists())
    }

    /// Whether it could be written.
    pub fn note(&self, note: Note, value: &impl Serialize) -> bool {
        let Some((store, name)) = self.place_of(note) else { return false };
        // Only a new note makes the folder grow, so only that pays for a look at the old ones.
        if !self.has_note(note) {
            store.prune(SESSIONS);
        }
        store.save_unsynced(name, value).is_ok()
    }

    /// Removes the note. Of several processes that try at once, one is told `true`.
    pub fn take_note(&self, note: Note) -> bool {
        let place = self.place_of(note).filter(|_| self.has_note(note));
        place.is_some_and(|(store, name)| store.remove(name).unwrap_or(false))
    }

    fn document(&self, note: Note) -> Option<String> {
        let kind = match note {
            Note::Link => "",
            Note::Written => ".written",
            Note::Trouble => ".trouble",
            Note::Owed => ".owed",
            Note::Full => ".full",
            Note::Asked => ".asked",
            Note::Bookmark => ".bookmark",
            Note::Brief => ".brief",
            Note::Subagents => ".subagents",
            Note::Claims => ".claims",
        };
        Some(format!("{SESSIONS}/{}{kind}.json", self.session?))
    }
}
