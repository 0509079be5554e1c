//! The commits that a workflow's own reports were made at.

use std::collections::HashMap;
use std::path::PathBuf;

use wtk_model::{Change, CheckId, Contract, Digest, ObjectId, Report, Ruling};
use wtk_platform::path::from_bytes;
use wtk_reconcile::ReportBasis;

use super::LoadedTask;
use crate::{ProjectView, Result};

impl LoadedTask {
    /// For each report of `contract`, the commit that it names. A FAIL that names none which can be
    /// found is taken to be about the commit that brought it.
    pub(super) fn report_bases(
        &self,
        view: &ProjectView<'_>,
        contract: &Contract,
    ) -> Result<Vec<Option<ReportBasis>>> {
        let Some(repo) = &view.git.repo else { return Ok(Vec::new()) };
        let basis = |report: &Report| {
            let mut commit = named_by(view, report)?;
            let is_named = commit.is_some();
            if !is_named && matches!(report.verdict, Some(Ruling::Fail(_))) {
                commit = view.git.last_change(&report.path)?;
            }
            Ok(commit.and_then(|commit| {
                let fingerprint = repo.fingerprint_at(&commit, &view.git.planning).ok()?;
                let wordings = self.wordings_at(view, &commit);
                let matches = self.matches(view, contract, &fingerprint).unwrap_or_default();
                let is_under_the_same_work = is_newest_on(view, report, &commit);
                Some(ReportBasis {
                    commit,
                    is_named,
                    is_under_the_same_work,
                    fingerprint,
                    matches,
                    wordings,
                })
            }))
        };
        contract.reports.iter().map(basis).collect()
    }

    /// How the checks were worded when a verifier passed `contract`, where that can be known.
    pub(super) fn verified_wordings(
        &self,
        view: &ProjectView<'_>,
        contract: &Contract,
    ) -> Result<HashMap<CheckId, Digest>> {
        let passing = contract.reports.iter().find(|report| report.verdict == Some(Ruling::Pass));
        let Some(report) = passing.filter(|_| !contract.checks.is_empty()) else {
            return Ok(HashMap::new());
        };
        let mut commit = named_by(view, report)?;
        // Searching the history starts Git, so it is kept for where nothing else names the checks.
        if commit.is_none() && report.results.is_empty() {
            commit = view.git.last_change(&report.path)?;
        }
        Ok(commit.map(|commit| self.wordings_at(view, &commit)).unwrap_or_default())
    }

    fn wordings_at(&self, view: &ProjectView<'_>, commit: &ObjectId) -> HashMap<CheckId, Digest> {
        let then = wtk_artifacts::read(&self.task, &view.git.files_at(commit));
        let checks = then.map(|then| then.contract.checks).unwrap_or_default();
        checks.iter().map(|check| (check.id.clone(), check.wording())).collect()
    }
}

/// Whether `report` is a FAIL that was written after all the uncommitted work on top of `commit`.
/// A verifier of such work can name only HEAD, so the files' times have to tell.
fn is_newest_on(view: &ProjectView<'_>, report: &Report, commit: &ObjectId) -> bool {
    if !matches!(report.verdict, Some(Ruling::Fail(_))) {
        return false;
    }
    let Ok(Some(now)) = view.git.checkout() else { return false };
    // A file that is gone last changed when its folder did.
    let changed =
        |path: PathBuf| path.ancestors().find_map(|it| it.symlink_metadata().ok()?.modified().ok());
    let written = changed(view.project.dir().join(&report.path));
    let is_older = |change: &Change| {
        changed(view.project.root().join(from_bytes(&change.path.to_bytes()))) < written
    };
    now.content.head.as_ref() == Some(commit) && now.content.changes.iter().all(is_older)
}

fn named_by(view: &ProjectView<'_>, report: &Report) -> Result<Option<ObjectId>> {
    match (&view.git.repo, &report.commit) {
        (Some(repo), Some(named)) => Ok(repo.resolve(named)?),
        _ => Ok(None),
    }
}
