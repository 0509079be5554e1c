//! Contract files that are gone: lost, or removed because the task was finished.

use std::collections::BTreeSet;

use wtk_artifacts::is_planned;
use wtk_model::{Commit, ObjectId, Source, Statement};
use wtk_reconcile::{Missing, Observed, TaskState};

use super::LoadedTask;
use crate::{ProjectView, Result};

impl LoadedTask {
    pub(super) fn look_for_losses(&mut self, view: &ProjectView<'_>) -> Result<()> {
        view.catalog.require_spelling(&self.task.id)?;
        if self.has_only_rules() && self.has_lost_its_file() {
            return Ok(());
        }
        let baseline = self.stored.record.books.baseline.as_ref();
        let recorded = baseline.iter().flat_map(|baseline| &baseline.files);
        let base = view.project.base_of(&self.task.id);
        // A plan that its workflow has archived is read where it is now.
        let has_moved = self.contract.plan.is_some()
            && self.contract.closed.is_some()
            && self.contract.missing.is_empty();
        let mut gone: BTreeSet<String> =
            recorded.filter(|it| !has_moved && !base.join(it).exists()).cloned().collect();
        gone.extend(self.has_lost_its_file().then(|| self.task.handoff.clone()));
        let has_objective =
            self.contract.objective.is_some() || self.stored.record.objective.is_some();

        // Checklists cite plans that were never committed, or that a checkpoint has done without.
        let is_named_by_its_files = self.contract.plan.is_some() && !gone.is_empty();
        for path in self.contract.missing.iter().filter(|_| !is_named_by_its_files) {
            if !has_objective || (baseline.is_none() && view.git.kept(path)?.is_some()) {
                gone.insert(path.clone());
            } else if !gone.contains(path) {
                self.contract.problems.push(Statement {
                    text: format!("It cites {path}, which is not there"),
                    source: Source { path: self.task.handoff.clone(), line: 1 },
                });
            }
        }
        let missing = |path: String| {
            let is_outside = path.starts_with('/');
            let kept = if is_outside {
                None
            } else {
                view.git.kept(&view.project.shown(base.join(&path)))?
            };
            Ok(Missing { path, kept })
        };
        self.observed.missing = gone.into_iter().map(missing).collect::<Result<_>>()?;
        if self.has_lost_its_file() {
            self.observed.closed_out = self.close_out(view)?;
        }
        Ok(())
    }

    /// Stops counting as lost the files that a new baseline does without.
    pub(crate) fn forget_accepted_losses(&mut self) {
        let record = &self.stored.record;
        let has_objective = self.contract.objective.is_some() || record.objective.is_some();
        if let (Some(baseline), true) = (&record.books.baseline, has_objective) {
            self.observed.missing.retain(|missing| baseline.files.contains(&missing.path));
        }
    }

    /// Whether the file for the block is gone, and is not one that we may create.
    pub fn has_lost_its_file(&self) -> bool {
        let id = &self.task.id;
        let may_create = id.is_private() || is_planned(id);
        self.stored.file.content.is_none() && !may_create
    }

    /// The commit that removed the task's files after every check or its verification had passed.
    fn close_out(&self, view: &ProjectView<'_>) -> Result<Option<Commit>> {
        let path = &self.task.handoff;
        let is_committed = view.git.head_if_edited(path)?.is_none();
        let (Some(removal), true) = (view.git.removal(path)?, is_committed) else {
            return Ok(None);
        };
        let Some(repo) = &view.git.repo else { return Ok(None) };
        let Ok(then) = wtk_artifacts::read(&self.task, &view.git.files_at(&removal.last_in)) else {
            return Ok(None);
        };
        let contract = &then.contract;
        let observed = Observed {
            reports: self.report_bases(view, contract)?,
            verified_wordings: self.verified_wordings(view, contract)?,
            ..Observed::default()
        };
        let is_proven_at = |commit: &ObjectId| {
            repo.fingerprint_at(commit, &view.git.planning).is_ok_and(|code| {
                matches!(
                    self.judge_on(view, (contract, &observed), code, is_proven),
                    Ok(Some(true))
                )
            })
        };
        // The last of the code may have been committed together with the removal.
        let proven = is_proven_at(&removal.last_in) || is_proven_at(&removal.removed_by.id);
        Ok(proven.then_some(removal.removed_by))
    }
}

fn is_proven(task_state: &TaskState<'_>) -> bool {
    task_state.is_proven()
}
