//! How a task's checks stand on other content than the working tree's.

use std::path::Path;

use wtk_model::{Checkout, Content, Contract, Finding, Fingerprint, Matches};
use wtk_reconcile::{Observed, TaskContext, TaskState};

use super::LoadedTask;
use crate::{ProjectView, Result};

impl LoadedTask {
    /// What the declared inputs of `contract` hold in the code of `fingerprint`.
    pub(super) fn matches(
        &self,
        view: &ProjectView<'_>,
        contract: &Contract,
        fingerprint: &Fingerprint,
    ) -> Result<Matches> {
        let Some(repo) = &view.git.repo else { return Ok(Matches::default()) };
        let context = TaskContext { contract, ..self.context(view, None) };
        Ok(repo.matches(fingerprint, &context.with(&self.stored.record).globs()?)?)
    }

    /// What `judge` says of the task with this `contract`, had the checkout the code of `fingerprint`.
    pub(super) fn judge_on<T>(
        &self,
        view: &ProjectView<'_>,
        (contract, observed): (&Contract, &Observed),
        fingerprint: Fingerprint,
        judge: impl FnOnce(&TaskState<'_>) -> T,
    ) -> Result<Option<T>> {
        let Some(now) = view.git.checkout()? else { return Ok(None) };
        let observed =
            Observed { matches: self.matches(view, contract, &fingerprint)?, ..observed.clone() };
        let code = Content { head: None, fingerprint, changes: Vec::new(), unlisted: 0 };
        let checkout = Checkout { content: code, ..now.clone() };
        let context =
            TaskContext { contract, observed: &observed, ..self.context(view, Some(&checkout)) };
        Ok(Some(judge(&context.with(&self.stored.record))))
    }

    /// A finding, if a check that is passed is not so on what is staged in `index`.
    pub fn staged_fault(&self, view: &ProjectView<'_>, index: &Path) -> Result<Option<Finding>> {
        let here = self.state(view)?;
        let has_checks = here.contract().gate().next().is_some();
        let (Some(repo), Some(now), true) = (&view.git.repo, view.git.checkout()?, has_checks)
        else {
            return Ok(None);
        };
        let Some(staged) = repo.staged(index, now, &view.git.planning)? else { return Ok(None) };
        let known = (&self.contract, &self.observed);
        Ok(self.judge_on(view, known, staged, |staged| here.staged_fault(staged))?.flatten())
    }
}
