//! Where the work is that checkpoints saw: gone, on another branch, or landed on the default one.

use wtk_artifacts::Files as _;
use wtk_model::{Baseline, Branch, Checkout, GitBaseline, HeadMove, Landing, ObjectId};
use wtk_reconcile::GoneWork;
use wtk_render::block;

use super::LoadedTask;
use crate::{ProjectView, Result};

impl LoadedTask {
    pub(super) fn look_for_work(&mut self, view: &ProjectView<'_>) -> Result<()> {
        let (Some(repo), Some(now)) = (&view.git.repo, view.git.checkout()?) else { return Ok(()) };
        let books = &self.stored.record.books;
        let recorded = books.baseline.as_ref().and_then(|baseline| baseline.git.as_ref());
        let mut gone = Vec::new();
        for seen in recorded.into_iter().chain(&books.watched) {
            let mut paths =
                view.git.movement(&seen.content)?.map(|it| it.reverted).unwrap_or_default();
            // What becomes of a plan is judged as a change of the contract.
            paths.retain(|it| {
                self.contract.plan.as_ref().is_none_or(|plan| !plan.owns(it.path.as_str()))
            });
            if paths.is_empty() {
                continue;
            }
            let mut committed_on = other_branch(view, seen, now)?;
            if let Some(Branch { tip, .. }) = &committed_on
                && !repo.has_changed(tip, &seen.content, &paths)?
            {
                committed_on = None;
            }
            let mut saved = view.project.saved_among(self, seen, paths.iter().map(|it| &it.path));
            if !saved.is_empty() && view.project.has_other_checkout(seen.place.id) {
                saved.clear();
            }
            gone.push(GoneWork { seen: seen.clone(), paths, committed_on, saved });
        }

        self.observed.movement_since_stock = match &books.stock_taken_on {
            Some(earlier) => view.git.movement(&earlier.content)?,
            None => None,
        };
        let has_diverged =
            self.observed.movement.as_ref().is_some_and(|it| it.head == HeadMove::Diverged);
        self.observed.left_branch = match recorded {
            Some(recorded) if has_diverged => other_branch(view, recorded, now)?,
            _ => None,
        };
        self.observed.has_upstream =
            gone.iter().any(|it| it.seen.place.id != now.place.id) && repo.has_upstream();
        self.observed.gone = gone;
        self.observed.landing = self.landing(view)?;
        Ok(())
    }

    /// Whether the task's work has landed, with nothing left open.
    pub(crate) fn is_settled(&mut self, view: &ProjectView<'_>) -> Result<bool> {
        if self.landing(view)?.is_none() {
            return Ok(false);
        }
        Ok(self.examine(view)?.landed().is_some_and(|landed| landed.is_settled))
    }

    fn landing(&self, view: &ProjectView<'_>) -> Result<Option<Landing>> {
        let books = &self.stored.record.books;
        let (Some(repo), Some(Baseline { git: Some(recorded), .. }), None) =
            (&view.git.repo, &books.baseline, &books.done)
        else {
            return Ok(None);
        };
        let Some(now) = view.git.checkout()? else { return Ok(None) };
        let has_block = |commit: &ObjectId| self.has_block_of(view, commit, recorded);
        Ok(repo.landing(recorded, now, &view.git.planning, &has_block)?)
    }

    /// Whether `commit` has a block of this task from the checkpoint that saw `recorded`.
    fn has_block_of(
        &self,
        view: &ProjectView<'_>,
        commit: &ObjectId,
        recorded: &GitBaseline,
    ) -> bool {
        let holder = self.stored.holder();
        let Ok(Some(file)) = view.git.files_at(commit).text(&holder.path) else { return false };
        let (text, name) = (file.as_str(), &holder.task.name);
        let blocks = block::locate(text, name).versions(text, name);
        let readings = blocks.iter().filter_map(|it| block::decode(it, Vec::new).ok());
        readings.filter_map(|it| it.record.books.baseline?.git).any(|seen| {
            seen.branch == recorded.branch
                && seen.content.fingerprint == recorded.content.fingerprint
        })
    }
}

/// The branch of `seen`, if it still exists and is not the one that is checked out.
fn other_branch(
    view: &ProjectView<'_>,
    seen: &GitBaseline,
    now: &Checkout,
) -> Result<Option<Branch>> {
    match (&view.git.repo, &seen.branch) {
        (Some(repo), Some(name)) if seen.branch != now.branch => Ok(repo.find_branch(name)?),
        _ => Ok(None),
    }
}
