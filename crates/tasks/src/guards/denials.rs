//! The calls that a task's guards have stopped.
//!
//! They are no part of the record. Each task has a file of them, to which any hook adds with no lock.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wtk_model::{Digest, Timestamp};

use super::GuardedTask;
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
    pub fn note_denial(&self, task: &GuardedTask, denial: &Denial) {
        let Some(name) = task.ids.first().copied().map(denials_file) else { return };
        let own = Some(&self.store).filter(|store| store.exists() || self.mirror.is_none());
        let _ = self.mirror.iter().chain(own).any(|store| store.append_line(&name, denial).is_ok());
    }

    /// The denials of `task` in every worktree, newest first.
    pub fn denials(&self, task: &LoadedTask) -> Vec<Denial> {
        let mut denials: Vec<Denial> = Vec::new();
        for name in task.stored.record.ledger.ids.iter().copied().map(denials_file) {
            denials.extend(self.mirror.iter().chain([&self.store]).flat_map(|it| it.lines(&name)));
        }
        denials.sort_by_key(|denial| denial.at);
        denials.reverse();
        denials
    }
}

/// It goes by the task's random id, which outlives its name and its checkout.
fn denials_file(id: Digest) -> String {
    format!("denials/{id}.jsonl")
}
