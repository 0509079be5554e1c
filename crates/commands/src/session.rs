//! Which task an agent session last checkpointed.

use serde::{Deserialize, Serialize};
use wtk_model::{Digest, Route, TaskId};

use crate::Project;

#[derive(Serialize, Deserialize)]
struct Link {
    /// The project's folder, from the checkout's root.
    project: String,
    task: TaskId,
}

fn document(session: Digest) -> String {
    format!("sessions/{session}.json")
}

impl Project {
    /// The task that the caller's session last checkpointed in this project.
    pub(crate) fn linked_task(&self) -> Option<TaskId> {
        let Link { project, task } = self.store.load(document(self.caller.session?)).ok()??;
        (project == self.prefix || task.route == Route::Private).then_some(task)
    }

    /// Links the caller's session to `task`. Without the link, other rules choose the task.
    pub(crate) fn link(&self, task: &TaskId) {
        if let Some(session) = self.caller.session {
            let link = Link { project: self.prefix.clone(), task: task.clone() };
            let _ = self.store.jot(document(session), &link);
        }
    }
}
