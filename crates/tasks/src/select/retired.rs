//! The tasks that were finished and whose files were then removed.
//!
//! A repository gathers hundreds of them, and reading one means searching Git's history. So a choice
//! passes over those that its journal calls done, or that an earlier choice found to be finished.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use wtk_artifacts::{Files as _, has_checklist};
use wtk_model::{Digest, Task};

use crate::{LoadedTask, ProjectView, Result, parallel};

/// How many tasks are read between two notes of the result, so that a hook which runs out of time
/// still leaves less for the next.
const BATCH: usize = 16;

#[derive(Default, Serialize, Deserialize)]
struct Retired {
    /// The last journalled revision of each. A later write makes it count again.
    revisions: BTreeSet<Digest>,
}

impl ProjectView<'_> {
    /// Reads every task that may be unfinished, in order.
    pub(super) fn read_unretired(&self) -> Vec<(&Task, Result<LoadedTask>)> {
        let last_of = |task: &Task| {
            self.vanished.get(&task.id).and_then(Option::as_ref).filter(|_| has_checklist(&task.id))
        };
        let (gone, present): (Vec<&Task>, Vec<&Task>) =
            self.tasks.iter().partition(|task| last_of(task).is_some());
        let read = |tasks| parallel::map(tasks, |task| (task, LoadedTask::read(self, task, None)));
        let mut all = read(present);

        let mut gone: Vec<_> =
            gone.into_iter().filter_map(|task| Some((task, last_of(task)?))).collect();
        gone.retain(|(_, last)| !last.is_done);
        let question = ["retired", &self.project.prefix];
        let known = if gone.is_empty() { None } else { self.project.recall(question) };
        let mut retired: Retired = known.unwrap_or_default();
        gone.retain(|(task, last)| !retired.revisions.contains(&last.id) || self.may_be_back(task));
        for batch in gone.chunks(BATCH) {
            let loaded = read(batch.iter().map(|(task, _)| *task).collect());
            let before = retired.revisions.len();
            for ((_, last), (_, loaded)) in batch.iter().zip(&loaded) {
                let is_finished = loaded.as_ref().is_ok_and(|it| it.candidate(self).is_none());
                retired.revisions.extend(is_finished.then_some(last.id));
            }
            if retired.revisions.len() > before {
                self.project.remember(question, &retired);
            }
            all.extend(loaded);
        }
        all.sort_by(|(a, _), (b, _)| a.id.cmp(&b.id));
        all
    }

    /// Whether HEAD has the task's file again, so that its removal is no longer committed.
    fn may_be_back(&self, task: &Task) -> bool {
        let head = self.git.head().ok().flatten();
        head.is_some_and(|head| !matches!(self.git.files_at(head).read(&task.handoff), Ok(None)))
    }
}
