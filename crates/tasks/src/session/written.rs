//! The tasks that an agent session has written. Their guards bind it, finished or not.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use wtk_model::Digest;

use super::Note;
use crate::{LoadedTask, Project};

/// Tasks by their random ids, which outlive a change of name.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct WrittenTasks {
    /// The ids.
    pub ids: BTreeSet<Digest>,
    /// The folders of the projects that they were written in.
    pub folders: BTreeSet<PathBuf>,
}

impl Project {
    /// What the caller's session has written, in any worktree.
    pub fn written_tasks(&self) -> WrittenTasks {
        let mut all = WrittenTasks::default();
        let Some(name) = self.document(Note::Written) else { return all };
        let others = self.other_checkouts().iter().map(|other| &other.store);
        for store in others.chain([&self.store]).chain(&self.mirror) {
            if let Ok(Some(WrittenTasks { mut ids, mut folders })) = store.load(&name) {
                all.ids.append(&mut ids);
                all.folders.append(&mut folders);
            }
        }
        all
    }

    /// Notes that the caller's session has written `task`. The note in the mirror outlives
    /// `git clean`, and that in the checkout can be written in a sandbox.
    pub fn note_writer_of(&self, task: &LoadedTask) {
        let Some(name) = self.document(Note::Written) else { return };
        let mut written = self.written_tasks();
        written.ids.extend(&task.stored.record.ledger.ids);
        written.folders.insert(self.dir().to_owned());
        for store in [&self.store].into_iter().filter(|it| it.exists()).chain(&self.mirror) {
            let _ = store.save_unsynced(&name, &written);
        }
    }
}
