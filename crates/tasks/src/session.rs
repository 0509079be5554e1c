//! What is kept about one agent session: the task that it last checkpointed, and notes that one
//! call of a hook leaves for a later one.
//!
//! Each note is a file of its own, so that hooks which run at once need no lock. None of them is
//! part of a record: where one cannot be written, the session goes on without it.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wtk_artifacts::is_project;
use wtk_model::{TaskId, Timestamp};
use wtk_store::Store;

use crate::Project;

/// The private folder that has the notes.
const SESSIONS: &str = "sessions";

/// Something that may be noted about a session.
#[derive(Clone, Copy)]
pub enum Note {
    /// The task that it last checkpointed.
    Link,
    /// A brief is waiting for an event that can carry it.
    Owed,
    /// The host reported that its context is nearly full.
    Full,
    /// It was asked for a checkpoint because of that.
    Asked,
    /// How far its log has been searched for compactions.
    Bookmark,
}

/// The content of a note that says all by being there.
#[derive(Serialize)]
pub struct Flag {}

#[derive(Serialize, Deserialize)]
struct Link {
    /// The project's folder, from the checkout's root.
    project: String,
    task: TaskId,
    /// When it was made. Of a session's links in several worktrees, the latest counts.
    #[serde(default)]
    at: Option<Timestamp>,
}

impl Link {
    fn folder(&self, root: &Path) -> PathBuf {
        let is_at_the_top = self.project.is_empty() || self.task.is_private();
        if is_at_the_top { root.to_owned() } else { root.join(&self.project) }
    }
}

impl Project {
    /// The task that the caller's session last checkpointed in this project.
    pub fn linked_task(&self) -> Option<TaskId> {
        let Link { project, task, .. } = self.noted(Note::Link)?;
        (project == self.prefix || task.is_private()).then_some(task)
    }

    /// The folder of the project in which the caller's session last checkpointed, in any worktree.
    ///
    /// A link lies in the worktree that it is about, since a sandbox lets an agent write only there.
    pub fn linked_folder(&self) -> Option<PathBuf> {
        let name = self.document(Note::Link)?;
        let others = self.other_checkouts().iter().map(|other| (&*other.root, &other.store));
        let links = others
            .chain([(self.root(), &self.store)])
            .filter_map(|(root, store)| Some((root, store.load::<Link>(&name).ok()??)));
        let (root, link) = links.max_by_key(|(_, link)| link.at)?;
        let is_anywhere = link.task.is_private() && root == self.root();
        Some(if is_anywhere { self.dir().to_owned() } else { link.folder(root) })
    }

    /// Links the caller's session to `task`. Without the link, other rules choose the task.
    pub fn link(&self, task: &TaskId) {
        let is_linked = self.linked_task().as_ref() == Some(task)
            && self.linked_folder().as_deref() == Some(self.dir());
        let earlier = self.noted::<Link>(Note::Link).and_then(|link| link.at).filter(|_| is_linked);
        let at = earlier.or_else(|| Some(Timestamp::now()));
        self.note(Note::Link, &Link { project: self.prefix.clone(), task: task.clone(), at });
    }

    /// Whether a session other than the caller's last checkpointed `task` here.
    pub(crate) fn is_held_by_another(&self, task: &TaskId) -> bool {
        let own = self.caller.session.map(|session| session.to_string());
        self.links().any(|(session, link)| {
            Some(session) != own
                && link.task == *task
                && (link.project == self.prefix || task.is_private())
        })
    }

    /// The projects of this checkout that any session last checkpointed in.
    pub(crate) fn linked_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.links().map(|(_, link)| link.folder(self.root()))
    }

    fn links(&self) -> impl Iterator<Item = (String, Link)> {
        let sessions =
            self.store.list(SESSIONS, ".json").into_iter().filter(|it| !it.contains('.'));
        sessions.filter_map(|session| {
            let link = self.store.load(format!("{SESSIONS}/{session}.json")).ok()??;
            Some((session, link))
        })
    }

    /// What the note says, if it is there.
    pub fn noted<T: DeserializeOwned>(&self, note: Note) -> Option<T> {
        self.notes_store(note)?.load(self.document(note)?).ok()?
    }

    /// Whether the note is there.
    pub fn has_note(&self, note: Note) -> bool {
        let place = self.notes_store(note).zip(self.document(note));
        place.is_some_and(|(store, name)| store.path(name).exists())
    }

    /// Whether it could be written.
    pub fn note(&self, note: Note, value: &impl Serialize) -> bool {
        let Some((store, name)) = self.notes_store(note).zip(self.document(note)) else {
            return false;
        };
        // Only a new note makes the folder grow, so only that pays for a look at the old ones.
        if !self.has_note(note) {
            store.prune(SESSIONS);
        }
        store.save_unsynced(name, value).is_ok()
    }

    /// Removes the note. Of several processes that try at once, one is told `true`.
    pub fn take_note(&self, note: Note) -> bool {
        let name = self.document(note).filter(|_| self.has_note(note));
        self.notes_store(note)
            .zip(name)
            .is_some_and(|(store, name)| store.remove(name).unwrap_or(false))
    }

    /// A hook makes no folder in a working tree that has nothing of ours but a link elsewhere.
    fn notes_store(&self, note: Note) -> Option<&Store> {
        let is_here = matches!(note, Note::Link) || self.store.exists() || is_project(self.dir());
        if is_here { Some(&self.store) } else { self.mirror.as_ref() }
    }

    fn document(&self, note: Note) -> Option<String> {
        let kind = match note {
            Note::Link => "",
            Note::Owed => ".owed",
            Note::Full => ".full",
            Note::Asked => ".asked",
            Note::Bookmark => ".bookmark",
        };
        Some(format!("{SESSIONS}/{}{kind}.json", self.caller.session?))
    }
}
