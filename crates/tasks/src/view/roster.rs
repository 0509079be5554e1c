//! Which tasks there are. One whose files vanished stays listed, so that its loss is reported.

use std::collections::{BTreeSet, HashSet};

use wtk_artifacts::{checklist_layouts, has_checklist, is_planned};
use wtk_model::{Digest, Fact, Layout, Says, Task, TaskId, words};
use wtk_store::JournalEntry;

use super::ProjectView;
use crate::parallel;
use crate::stored::BlockFile;

/// What a task's last journalled revision says of it.
pub(crate) struct LastRevision {
    pub(crate) id: Digest,
    /// Whether it had a checklist and was marked done, with no approval or blocker open.
    pub(crate) is_done: bool,
    pub(crate) has_guards: bool,
    pub(super) names: BTreeSet<String>,
    branch: Option<String>,
    file: Option<String>,
}

impl LastRevision {
    fn of(task: &TaskId, JournalEntry { id, branch, file, kept, .. }: JournalEntry) -> Self {
        let is_guarded =
            |fact: &Fact| matches!(&fact.says, Says::Item(item) if !item.guards.is_empty());
        let has_guards = kept.as_ref().is_some_and(|it| it.ledger.facts().any(is_guarded));
        let (outline, names) = kept.map(|it| (it.outline, it.ledger.names)).unwrap_or_default();
        let is_done = has_checklist(task) && outline.is_done && !outline.is_waiting;
        Self { id, is_done, has_guards, names, branch, file }
    }
}

impl ProjectView<'_> {
    /// Lists the tasks, and notes which of those that vanished were renamed.
    pub(super) fn take_roster(&mut self) {
        let mut tasks = [self.catalog.tasks(), &self.project.private_tasks()].concat();
        let present: HashSet<&TaskId> = tasks.iter().map(|task| &task.id).collect();
        let has_files = |id: &TaskId| {
            let is_checked = |layout| present.contains(&TaskId::new(layout, &id.name));
            present.contains(id) || (is_planned(id) && checklist_layouts().any(is_checked))
        };
        let absent: Vec<&TaskId> = self.on_record.iter().filter(|id| !has_files(id)).collect();
        let project = self.project;
        let last = |id: &TaskId| {
            (id.clone(), project.last_revision(id).map(|it| LastRevision::of(id, it)))
        };
        self.vanished = parallel::map(absent, last).into_iter().collect();
        let needs_no_file = |id: &TaskId| id.is_project() && self.project_record.has_only_rules;
        let absent = self.vanished.keys().filter(|id| self.belongs_here(id) && !needs_no_file(id));
        // A private task is in one checkout only, wherever the pointer to it has travelled.
        let active =
            self.project_record.active.iter().filter(|id| !has_files(id) && has_checklist(id));
        let mut vanished: Vec<TaskId> = absent.chain(active).cloned().collect();
        let renamed = self.find_renames(&vanished);
        vanished.retain(|id| !renamed.contains_key(id));

        let moved = self.on_record.iter().filter(|id| present.contains(id));
        let moved: Vec<Task> = moved.filter_map(|id| self.checklist_pointed_to(id)).collect();
        for id in vanished.iter().filter(|id| has_checklist(id)) {
            if let Some(Some(LastRevision { file: Some(checklist), .. })) = self.vanished.get(id) {
                self.catalog.recall(id, checklist);
            }
        }
        tasks.extend(vanished.iter().map(|id| self.locate(id)).chain(moved));

        // A feature's record lies in the state file only until the feature has a checklist.
        let checked = tasks.iter().filter(|task| has_checklist(&task.id));
        let checked: HashSet<String> = checked.map(|task| task.id.name.clone()).collect();
        tasks.retain(|task| !is_planned(&task.id) || !checked.contains(&task.id.name));
        tasks.sort_by(|a, b| a.id.cmp(&b.id));
        tasks.dedup();
        (self.tasks, self.renamed) = (tasks, renamed);
    }

    /// What the state file has of `id`, if that is where its block belongs.
    pub(super) fn in_state_file(&self, id: &TaskId) -> Option<BlockFile> {
        if id.layout != Layout::Project || !self.in_state_file.contains(&id.name) {
            return None;
        }
        BlockFile::read(self.project, self.catalog.state_file(), id).ok()
    }

    /// The task that a pointer of format 1 says has taken the record of `id`.
    fn checklist_pointed_to(&self, id: &TaskId) -> Option<Task> {
        let path = self.in_state_file(id)?.pointer()?;
        let mut tasks =
            checklist_layouts().map(|layout| self.locate(&TaskId::new(layout, &id.name)));
        tasks.find(|task| task.handoff == path)
    }

    /// Whether a task with no files was lost, rather than left behind on another branch.
    fn belongs_here(&self, id: &TaskId) -> bool {
        let lingers =
            || self.in_state_file(id).is_some_and(|it| !it.is_empty() && it.pointer().is_none());
        let last = self.vanished.get(id).and_then(Option::as_ref);
        id.is_private() || last.is_some_and(|last| last.branch == self.git.branch) || lingers()
    }

    /// Whether the last that was journalled of `id` was written on this branch, under that id.
    pub(crate) fn last_written_here(&self, id: &TaskId) -> bool {
        self.project.last_revision(id).is_some_and(|last| last.branch == self.git.branch)
    }

    /// The task that `id` has become, now that it may have a checklist or another name.
    pub(crate) fn successor(&self, id: &TaskId) -> Option<&Task> {
        let id = self.renamed.get(id).unwrap_or(id);
        let namesakes = || self.tasks.iter().filter(|task| task.id.name == id.name);
        let grown = |task: &&Task| id.layout == Layout::Project && has_checklist(&task.id);
        namesakes().find(|task| task.id == *id).or_else(|| namesakes().find(grown))
    }

    /// What names `id`, and no other task, in a shell.
    pub fn argument(&self, id: &TaskId) -> String {
        let is_other = |other: &TaskId| other != id && !(is_planned(other) && has_checklist(id));
        let is_shared = self.tasks.iter().any(|it| it.id.name == id.name && is_other(&it.id));
        let needs_layout = is_shared || id.name.starts_with('-') || id.name.contains(':');
        words::shell_word(&if needs_layout { id.to_string() } else { id.name.clone() })
    }
}
