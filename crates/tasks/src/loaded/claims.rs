//! Looks up in Git and on disk what a record claims.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use wtk_model::{
    Answer, Check, CheckId, Content, Detail, Digest, Fingerprint, Item, ItemId, Outcome, Proof,
    RepoPath, Run,
};
use wtk_proof::old_pass_is_in_doubt;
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
        let (logs, in_doubt, referred) =
            (self.logs(view), self.in_doubt(view), self.referred(view));
        let matches = view
            .git
            .checkout()?
            .map(|now| self.matches(view, &self.contract, &now.content.fingerprint));
        let matches = matches.transpose()?.unwrap_or_default();
        let earlier = std::mem::take(&mut self.observed);
        self.observed = Observed {
            movement,
            logs,
            changed,
            matches,
            in_doubt,
            referred,
            reports,
            covers,
            old_terms,
            elsewhere: self.checks_elsewhere(view.project),
            ..earlier
        };
        self.look_for_work(view)
    }

    fn recorded_content(&self) -> Option<&Content> {
        Some(&self.stored.record.books.baseline.as_ref()?.git.as_ref()?.content)
    }

    /// What each path that an approval covers holds now. One that cannot be read holds nothing.
    fn covered(&self, view: &ProjectView<'_>) -> HashMap<String, BTreeSet<Digest>> {
        let covers = self.stored.record.items.iter().flat_map(|item| match &item.detail {
            Detail::Approval(Answer::Granted(grant)) => grant.covers.as_slice(),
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

    /// The checks with a result of format 1 whose commands might be judged otherwise now.
    fn in_doubt(&self, view: &ProjectView<'_>) -> HashSet<CheckId> {
        let results = self.stored.record.books.runs.iter().flat_map(|run| &run.results);
        let old: HashSet<&CheckId> =
            results.filter(|(_, it)| it.basis.is_none()).map(|(id, _)| id).collect();
        if old.is_empty() {
            return HashSet::new();
        }
        // Format 1 did not run a list of commands, and what was observed of one stands.
        let is_in_doubt = |proof: &Proof| match proof {
            Proof::Command(line) | Proof::Shared { command: Some(line), .. } => {
                old_pass_is_in_doubt(line)
            }
            _ => false,
        };
        let task_state = self.context(view, None).with(&self.stored.record);
        let checks = task_state.contract().gate().filter(|check| old.contains(&check.id));
        checks
            .filter(|check| check.proofs.iter().any(is_in_doubt))
            .map(|it| it.id.clone())
            .collect()
    }

    /// The artifacts that the record refers to by a path, and whether each is there.
    fn referred(&self, view: &ProjectView<'_>) -> BTreeMap<ItemId, (String, bool)> {
        let base = view.project.base_of(&self.task.id);
        let look = |item: &Item| {
            let path = match item.text.strip_prefix("~/") {
                Some(in_home) => std::env::home_dir()?.join(in_home),
                None => base.join(&item.text),
            };
            let is_there = path.exists() || view.project.has(&item.text);
            (is_there || is_a_path(&item.text)).then(|| (item.id(), (item.text.clone(), is_there)))
        };
        let is_artifact =
            |item: &&Item| matches!(&item.detail, Detail::Ref { kind } if kind == "artifact");
        self.stored.record.items.iter().filter(is_artifact).filter_map(look).collect()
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

/// Whether `text` can only be meant as the path of a file, and not as an address, a tag or a remark.
fn is_a_path(text: &str) -> bool {
    let is_rooted = ["/", "./", "../", "~/"].iter().any(|start| text.starts_with(start));
    let extension = Path::new(text).extension().and_then(|it| it.to_str()).unwrap_or_default();
    let names_a_file =
        extension.starts_with(char::is_alphabetic) && extension.chars().all(char::is_alphanumeric);
    let is_one_word = !text.contains(char::is_whitespace);
    !text.contains([':', '#', '*'])
        && (is_one_word && (is_rooted || names_a_file) || is_rooted && names_a_file)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_reads_as_a_path_can_be_missed() {
        for (text, expected) in [
            ("docs/plan.md", true),
            ("plan.md", true),
            ("~/.claude/plans/blue", true),
            ("/srv/my plans/blue.md", true),
            ("https://example.test/plan.md", false),
            ("registry/app:1.2", false),
            ("v1.2.3", false),
            ("the design in plan.md", false),
            ("docs/plan.md#steps", false),
            ("dist/*.whl", false),
        ] {
            assert_eq!(super::is_a_path(text), expected, "{text}");
        }
    }
}
