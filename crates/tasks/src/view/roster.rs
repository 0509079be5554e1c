//! Which tasks there are. One whose files vanished stays listed, so that its loss is reported.

use std::collections::HashSet;

use wtk_artifacts::has_checklist;
use wtk_model::{Layout, Task, TaskId, words};

use super::ProjectView;
use crate::stored;

impl ProjectView<'_> {
    pub(super) fn roster(&self) -> Vec<Task> {
        let mut tasks = [self.catalog.tasks(), &self.project.private_tasks()].concat();
        let present: HashSet<&TaskId> = tasks.iter().map(|task| &task.id).collect();
        let absent = self.on_record.iter().filter(|id| !present.contains(id));
        // A private task is in one checkout only, wherever the pointer to it has travelled.
        let active = self
            .project_record
            .active
            .as_ref()
            .filter(|id| !present.contains(id) && has_checklist(id));
        let vanished = absent.filter(|id| self.belongs_here(id)).chain(active);
        let moved = self.on_record.iter().filter(|id| present.contains(id));
        let moved = moved.filter_map(|id| self.checklist_that_took(id));
        let vanished: Vec<Task> = vanished.map(|id| self.locate(id)).chain(moved).collect();
        tasks.extend(vanished);

        // A feature's record lies in the state file only until the feature has a checklist.
        let checked = tasks.iter().filter(|task| has_checklist(&task.id));
        let checked: HashSet<String> = checked.map(|task| task.id.name.clone()).collect();
        tasks.retain(|Task { id, .. }| {
            id.layout != Layout::Project || id.is_project() || !checked.contains(&id.name)
        });
        tasks.sort_by(|a, b| a.id.cmp(&b.id));
        tasks.dedup();
        tasks
    }

    /// The task that took the record of `id`, a feature that now has a plan and no checklist. In a
    /// clone, only the pointer in the state file tells of that.
    fn checklist_that_took(&self, id: &TaskId) -> Option<Task> {
        let path = (id.layout == Layout::Project).then(|| stored::moved_to(self, &id.name))??;
        let tasks =
            [Layout::Lean, Layout::Modular].map(|it| self.locate(&TaskId::new(it, &id.name)));
        tasks.into_iter().find(|task| task.handoff == path)
    }

    /// Whether a task with no files was lost, rather than left behind on another branch.
    fn belongs_here(&self, id: &TaskId) -> bool {
        id.is_private() || self.last_written_here(id) || stored::lingers(self, id)
    }

    /// Whether the last journalled revision of `id` was written on this branch.
    pub(crate) fn last_written_here(&self, id: &TaskId) -> bool {
        let journal = self.project.store.journal(&self.project.prefix, id).ok();
        let last = journal.and_then(|journal| journal.revisions(None).next()?.ok());
        last.is_some_and(|last| last.branch == self.git.branch)
    }

    /// The task that `id` has become, now that it may have a checklist.
    pub(crate) fn successor(&self, id: &TaskId) -> Option<&Task> {
        let namesakes = || self.tasks.iter().filter(|task| task.id.name == id.name);
        let grown = |task: &&Task| id.layout == Layout::Project && has_checklist(&task.id);
        namesakes().find(|task| task.id == *id).or_else(|| namesakes().find(grown))
    }

    /// What names `id`, and no other task, in a shell.
    pub fn argument(&self, id: &TaskId) -> String {
        let is_shared = self.tasks.iter().any(|it| it.id.name == id.name && it.id != *id);
        let needs_layout = is_shared || id.name.starts_with('-') || id.name.contains(':');
        words::shell_word(&if needs_layout { id.to_string() } else { id.name.clone() })
    }
}
