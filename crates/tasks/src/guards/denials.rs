//! The calls that a task's guards have stopped.
//!
//! They are no part of the record. Each task has a file of them, to which any hook adds with no lock.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wtk_model::{Digest, TaskId, Timestamp};

use crate::{LoadedTask, Project};

/// A call that was stopped.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Denial {
    /// When.
    #[schemars(with = "String")]
    pub at: Timestamp,
    /// The item that stopped it.
    pub id: String,
    /// The guard that it fitted.
    pub guard: String,
    /// The start of the command, or the file, with credentials masked.
    pub call: String,
}

impl Project {
    /// A denial that cannot be noted stands all the same.
    pub fn note_denial(&self, task: &TaskId, denial: &Denial) {
        let name = self.denials_file(task);
        let own = Some(&self.store).filter(|store| store.exists() || self.mirror.is_none());
        let _ = self.mirror.iter().chain(own).any(|store| store.append_line(&name, denial).is_ok());
    }

    /// The denials of `task` in every worktree, newest first.
    pub fn denials(&self, task: &LoadedTask) -> Vec<Denial> {
        let mut denials: Vec<Denial> = Vec::new();
        for name in task.stored.aliases.iter().map(|id| self.denials_file(id)) {
            denials.extend(self.mirror.iter().chain([&self.store]).flat_map(|it| it.lines(&name)));
        }
        denials.sort_by_key(|denial| denial.at);
        denials.reverse();
        denials
    }

    fn denials_file(&self, task: &TaskId) -> String {
        let checkout = self.checkout_id.unwrap_or_default().to_string();
        let place = if task.is_private() { &checkout } else { &self.prefix };
        format!("denials/{}.jsonl", Digest::of([place, &task.to_string()]))
    }
}
