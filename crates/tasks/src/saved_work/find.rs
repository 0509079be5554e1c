//! Finds the saved work that belongs to a task.

use std::collections::{BTreeMap, HashSet};

use wtk_model::saved_work::{Save, SavedFile};
use wtk_model::{Checkout, GitBaseline, RepoPath};
use wtk_store::is_save_of;

use crate::{LoadedTask, Project};

impl Project {
    /// The saves of the checkout and the branch that `seen` was on, newest first, back to the one of
    /// that very code.
    fn saves_since<'a>(&'a self, seen: &'a GitBaseline, task: &'a LoadedTask) -> Vec<Save> {
        let mut saves = Vec::new();
        for save in self.saves(|name| is_save_of(name, seen.place.id)) {
            let is_of_that_code = save.fingerprint == seen.content.fingerprint;
            if is_of_that_code || save.branch == seen.branch && task.may_own(self, &save) {
                saves.push(save);
            }
            if is_of_that_code {
                break;
            }
        }
        saves
    }

    /// Those of `paths`, which `seen` had uncommitted, whose work is saved.
    pub(crate) fn saved_among<'p>(
        &self,
        task: &LoadedTask,
        seen: &GitBaseline,
        paths: impl Iterator<Item = &'p RepoPath>,
    ) -> HashSet<RepoPath> {
        let files = latest_of_each(self.saves_since(seen, task));
        let is_on_a_shelf = |file: &SavedFile| {
            file.holds.content().is_none_or(|id| self.shelves().any(|shelf| shelf.has_content(id)))
        };
        paths.filter(|path| files.get(*path).is_some_and(is_on_a_shelf)).cloned().collect()
    }

    /// The work that was saved last on this branch, and whatever else the record of `task` misses.
    /// Nothing if no save is the task's.
    pub(super) fn work_to_restore(
        &self,
        task: Option<&LoadedTask>,
        now: &Checkout,
    ) -> Option<(Vec<SavedFile>, Vec<RepoPath>)> {
        let own = self.saves(|name| is_save_of(name, now.place.id));
        let mut own = own.filter(|save| task.is_none_or(|task| task.may_own(self, save)));
        let recorded = task.and_then(|it| it.stored.record.books.baseline.as_ref()?.git.as_ref());
        let is_of_branch = |save: &Save| {
            save.branch == now.branch || recorded.is_some_and(|it| it.branch == save.branch)
        };
        let latest = own.find(is_of_branch);

        let has_latest = latest.is_some();
        let left_out = latest.as_ref().map(|save| save.left_out.clone()).unwrap_or_default();
        let mut files = latest_of_each(latest);
        for (task, gone) in
            task.into_iter().flat_map(|task| task.observed.gone.iter().map(move |it| (task, it)))
        {
            let mut saved = latest_of_each(self.saves_since(&gone.seen, task));
            for file in gone.paths.iter().filter_map(|missed| saved.remove(&missed.path)) {
                files.entry(file.path.clone()).or_insert(file);
            }
        }
        (has_latest || !files.is_empty()).then(|| (files.into_values().collect(), left_out))
    }

    /// The work that was saved with the code that `seen` saw.
    pub(super) fn work_of(&self, seen: &GitBaseline) -> Option<Save> {
        let mut saves = self.saves(|name| is_save_of(name, seen.place.id));
        saves.find(|save| save.fingerprint == seen.content.fingerprint)
    }

    /// The saves of this checkout, and those that a removed worktree made on this branch. The newest is first.
    pub(super) fn saves_within_reach(&self, now: &Checkout) -> impl Iterator<Item = Save> {
        self.saves(|_| true).filter(|save| {
            save.checkout == now.place.id
                || (save.branch == now.branch && !self.has_other_checkout(save.checkout))
        })
    }
}

impl LoadedTask {
    /// Whether `save` was made for this task, or for none.
    fn may_own(&self, project: &Project, save: &Save) -> bool {
        save.task.as_ref().is_none_or(|task| {
            let is_named = *task == self.task.id || self.stored.aliases.contains(task);
            is_named && (task.is_private() || save.project == project.prefix)
        })
    }
}

/// `saves` are newest first.
fn latest_of_each(saves: impl IntoIterator<Item = Save>) -> BTreeMap<RepoPath, SavedFile> {
    let mut files = BTreeMap::new();
    for file in saves.into_iter().flat_map(|save| save.files) {
        files.entry(file.path.clone()).or_insert(file);
    }
    files
}
