//! Looks up in Git and on disk what a record claims.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use wtk_model::{
    Answer, Check, CheckId, Content, Detail, Digest, Fingerprint, Outcome, RepoPath, Run,
};
use wtk_reconcile::{Observed, ReportBasis, commands_of, terms};

use super::LoadedTask;
use crate::stored::extras;
use crate::{ProjectView, Result};

impl LoadedTask {
    pub(super) fn look_up_claims(&mut self, view: &ProjectView<'_>) -> Result<()> {
        // What needs no `git status` comes first, while that is still running.
        let (covers, old_terms) = (self.covered(view), self.old_terms(view));
        let reports = self.report_bases(view, &self.contract)?;
        let recorded = self.recorded_content();
        let movement = recorded.map(|content| view.git.movement(content)).transpose()?.flatten();
        let changed = self.changed_since_results(view, &reports)?;
        let logs = self.logs(view);
        let earlier = std::mem::take(&mut self.observed);
        self.observed = Observed { movement, logs, changed, reports, covers, old_terms, ..earlier };
        self.look_for_work(view)
    }

    fn recorded_content(&self) -> Option<&Content> {
        Some(&self.stored.record.books.baseline.as_ref()?.git.as_ref()?.content)
    }

    /// What each path that an approval covers holds now. One that cannot be read holds nothing.
    fn covered(&self, view: &ProjectView<'_>) -> HashMap<String, BTreeSet<Digest>> {
        let covers = self.stored.record.items.iter().flat_map(|item| match &item.detail {
            Detail::Approval(Answer::Granted { covers, .. }) => covers.as_slice(),
            _ => &[],
        });
        let paths: HashSet<&String> = covers.map(|cover| &cover.path).collect();
        let holds = |path: &String| {
            let now = self.stored.path_now(path, &self.task.id.name);
            (path.clone(), self.holds(view, &now).unwrap_or_default())
        };
        paths.into_iter().map(holds).collect()
    }

    /// The wording of the recorded terms that the contract no longer has, where it is at hand.
    fn old_terms(&self, view: &ProjectView<'_>) -> BTreeMap<Digest, String> {
        let Some(baseline) = &self.stored.record.books.baseline else { return BTreeMap::new() };
        let task_state = self.context(view, None).with(&self.stored.record);
        let now: HashSet<Digest> =
            terms(task_state.contract()).iter().map(|term| term.digest).collect();
        let mut gone = baseline.terms.values().filter(|digest| !now.contains(digest)).peekable();
        if gone.peek().is_none() {
            return BTreeMap::new();
        }
        let mut known = extras::terms(view.project, &self.task.id);
        if gone.any(|digest| !known.contains_key(digest))
            && let Some(head) = self.recorded_content().and_then(|it| it.head.as_ref())
            && let Ok(then) = wtk_artifacts::read(&self.task, &view.git.files_at(head))
        {
            known.extend(terms(&then.contract).iter().map(|term| (term.digest, term.text())));
        }
        known
    }

    /// The logs that this checkout has of each check that has failed.
    fn logs(&self, view: &ProjectView<'_>) -> HashMap<CheckId, Vec<String>> {
        let results = self.stored.record.books.runs.iter().flat_map(|run| &run.results);
        let failed: HashSet<&CheckId> =
            results.filter(|(_, it)| it.outcome == Outcome::Fail).map(|(check, _)| check).collect();
        if failed.is_empty() {
            return HashMap::new();
        }
        let project = view.project;
        let logs = |check: &Check| {
            let logs = commands_of(check)
                .map(|it| project.store.path(project.proof_log(&self.task.id, it)));
            let logs: Vec<String> =
                logs.filter(|log| log.is_file()).map(|log| project.shown(log)).collect();
            (!logs.is_empty()).then(|| (check.id.clone(), logs))
        };
        let task_state = self.context(view, None).with(&self.stored.record);
        task_state
            .contract()
            .gate()
            .filter(|check| failed.contains(&check.id))
            .filter_map(logs)
            .collect()
    }

    /// The paths that differ from each state of the code on which a check has its last result.
    fn changed_since_results(
        &self,
        view: &ProjectView<'_>,
        reports: &[Option<ReportBasis>],
    ) -> Result<HashMap<Fingerprint, Vec<RepoPath>>> {
        let mut changed = HashMap::new();
        let (Some(repo), Some(now)) = (&view.git.repo, view.git.checkout()?) else {
            return Ok(changed);
        };
        let mut seen = HashSet::new();
        let runs = self.stored.record.books.runs.iter();
        let is_last =
            |run: &&Run| run.results.keys().filter(|id| seen.insert((*id).clone())).count() > 0;
        let proven = runs.filter(is_last).filter_map(|run| run.content.clone());
        let reported = reports
            .iter()
            .flatten()
            .map(|basis| Content::of_commit(&basis.commit, basis.fingerprint.clone()));
        for then in proven.chain(reported).filter(|it| it.fingerprint != now.content.fingerprint) {
            let paths = if Some(&then) == self.recorded_content() {
                view.git.movement(&then)?.and_then(|movement| movement.changed)
            } else {
                repo.changed_since(&then, now, &view.git.planning)?
            };
            changed.extend(paths.map(|paths| (then.fingerprint, paths)));
        }
        Ok(changed)
    }
}
