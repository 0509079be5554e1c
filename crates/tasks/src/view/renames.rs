//! Which of the features that vanished are still here under another name.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use wtk_artifacts::{Files as _, has_checklist, is_feature};
use wtk_model::{Digest, Task, TaskId};
use wtk_reconcile::terms;
use wtk_render::block;

use super::ProjectView;

impl ProjectView<'_> {
    /// The task that each of the `vanished` ones has become, for those that have become one.
    pub(super) fn find_renames(&self, vanished: &[TaskId]) -> BTreeMap<TaskId, TaskId> {
        let by_block = LazyCell::new(|| self.former_names_in_blocks());
        let renamed = |id: &TaskId| {
            let now = by_block.get(&id.name).copied();
            let now =
                now.or_else(|| self.renamed_in_journal(id)).or_else(|| self.with_its_plan(id))?;
            Some((id.clone(), now.clone()))
        };
        vanished.iter().filter(|id| is_feature(id)).filter_map(renamed).collect()
    }

    /// The names that `task` is known to have had.
    pub(crate) fn former_names(&self, task: &TaskId) -> Vec<&str> {
        let former = self.renamed.iter().filter(|(_, now)| *now == task);
        former.map(|(then, _)| then.name.as_str()).collect()
    }

    fn features(&self) -> impl Iterator<Item = &Task> {
        self.catalog.tasks().iter().filter(|task| is_feature(&task.id))
    }

    /// The other names that the block in each checklist gives.
    fn former_names_in_blocks(&self) -> BTreeMap<String, &TaskId> {
        let mut names = BTreeMap::new();
        for task in self.features().filter(|task| has_checklist(&task.id)) {
            let Ok(Some(file)) = self.project.text(&task.handoff) else { continue };
            let headers = block::headers_in(file.as_str());
            // Beside the task's own block, any other came with a copied file.
            let own = headers.iter().find(|header| header.task == task.id.name);
            let Some(header) = own.or(headers.first()) else { continue };
            let others =
                header.former_names.iter().chain([&header.task]).filter(|it| **it != task.id.name);
            names.extend(others.map(|name| (name.clone(), &task.id)));
        }
        names
    }

    /// The feature that has one of the names which the journal of `id` knows it by.
    fn renamed_in_journal(&self, id: &TaskId) -> Option<&TaskId> {
        let names = &self.vanished.get(id)?.as_ref()?.names;
        self.features()
            .map(|task| &task.id)
            .find(|now| now.name != id.name && names.contains(&now.name))
    }

    /// The new feature that has the whole contract of `id`, whose block is in the state file and
    /// so did not move with its folder.
    fn with_its_plan(&self, id: &TaskId) -> Option<&TaskId> {
        let record = block::decode(self.in_state_file(id)?.intact()?, Vec::new).ok()?.record;
        let then = record.outline().head;
        let recorded: BTreeSet<Digest> = record.books.baseline?.terms.into_values().collect();
        if recorded.is_empty() || record.books.done.is_some() {
            return None;
        }
        let has_it = |task: &&Task| {
            let Ok(read) = wtk_artifacts::read(task, self.project) else { return false };
            let stated: BTreeSet<Digest> =
                terms(&read.contract).iter().map(|term| term.digest).collect();
            let was_there = |path: &String| {
                then.as_ref().is_some_and(|commit| {
                    matches!(self.git.files_at(commit).read(path), Ok(Some(_)))
                })
            };
            recorded.is_subset(&stated) && !read.contract.files.iter().any(was_there)
        };
        let is_new = |task: &&Task| self.on_record.iter().all(|known| known.name != task.id.name);
        let mut fitting = self.features().filter(is_new).filter(has_it);
        fitting.next().filter(|_| fitting.next().is_none()).map(|task| &task.id)
    }
}
