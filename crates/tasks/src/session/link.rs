//! The link from an agent session to the task that it last checkpointed.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use wtk_model::{TaskId, Timestamp};
use wtk_store::Store;

use super::{Note, SESSIONS};
use crate::Project;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Link {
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
        let Link { project, task, .. } = self.noted(Note::Link).or_else(|| self.left_link())?;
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
        let link = Link { project: self.prefix.clone(), task: task.clone(), at };
        if let Some((mirror, name)) = self.place_of_copy() {
            if !mirror.path(&name).exists() {
                mirror.prune(SESSIONS);
            }
            let _ = mirror.save_unsynced(name, &link);
        }
        self.replace_link(link);
    }

    /// The session's link from a worktree that has been removed or cleaned.
    fn left_link(&self) -> Option<Link> {
        let (mirror, name) = self.place_of_copy()?;
        mirror.load(name).ok()?.filter(|_| self.linked_folder().is_none())
    }

    /// Where a copy of the session's link is kept, which outlives the worktree's private folder.
    pub(super) fn place_of_copy(&self) -> Option<(&Store, String)> {
        Some((self.mirror.as_ref()?, format!("{SESSIONS}/{}.copy.json", self.session?)))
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

    /// Whether `task` is another session's here, and not that of the session whose notes count.
    pub fn is_anothers(&self, task: &TaskId) -> bool {
        self.linked_task().as_ref() != Some(task)
            && self.links().any(|(_, link)| link.task == *task)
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
}
