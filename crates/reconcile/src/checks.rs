//! What is known of each check for the content as it is now.
//!
//! Evidence speaks only for the fingerprint and the wording that it was earned on.

use std::collections::HashMap;
use std::sync::Arc;

use wtk_model::report::{self, EvidenceKind};
use wtk_model::{
    Check, CheckId, CheckStatus, Digest, Evidence, Fingerprint, Outcome, ReportedResult, Run, words,
};

use crate::{ReportBasis, TaskState};

/// A check's status, why it is not passed, and what that rests on.
struct Standing(CheckStatus, Option<String>, Option<report::Evidence>);

type Reported<'a> = (&'a ReportedResult, Option<&'a ReportBasis>);

/// The facts that all checks share.
struct Results<'a> {
    task_state: &'a TaskState<'a>,
    changed: HashMap<&'a Fingerprint, Arc<[String]>>,
    reported: HashMap<&'a CheckId, Vec<Reported<'a>>>,
    /// The rows by which a verifier has failed this content.
    rejected: HashMap<&'a CheckId, &'a ReportedResult>,
}

impl TaskState<'_> {
    /// Every check of the contract, as it stands.
    pub fn checks(&self) -> Vec<report::Check> {
        self.standing(self.contract.checks.iter())
    }

    /// The same for the commands of the build.
    pub(crate) fn build(&self) -> Vec<report::Check> {
        self.standing(self.contract.build.iter())
    }

    /// The same for both.
    pub(crate) fn gate(&self) -> Vec<report::Check> {
        self.standing(self.contract.gate())
    }

    /// Whether `check` is passed, or was when it last ran in this wording.
    pub(crate) fn last_passed(&self, check: &Check, status: CheckStatus) -> bool {
        let own = self.record.books.runs.iter().find_map(|run| run.results.get(&check.id));
        let mut reported = self.contract.reports.iter().flat_map(|report| &report.results);
        match (status, own) {
            (CheckStatus::Stale, Some(own)) => {
                own.outcome == Outcome::Pass
                    && own.disturbed.is_none()
                    && own.wording == check.wording()
            }
            (CheckStatus::Stale, None) => {
                reported.all(|it| it.check != check.id || it.outcome == Outcome::Pass)
            }
            (status, _) => status == CheckStatus::Passed,
        }
    }

    fn standing<'c>(&self, checks: impl Iterator<Item = &'c Check>) -> Vec<report::Check> {
        let mut checks = checks.peekable();
        if checks.peek().is_none() {
            return Vec::new();
        }
        let changed = self.context.observed.changed.iter();
        let changed =
            changed.map(|(at, paths)| (at, paths.iter().map(|it| self.shown(it)).collect()));
        let rejected = self.rejection().into_iter().flat_map(|(report, _)| &report.results);
        let rejected = rejected.filter(|it| it.outcome == Outcome::Fail).map(|it| (&it.check, it));
        let mut results = Results {
            task_state: self,
            changed: changed.collect(),
            reported: HashMap::new(),
            rejected: rejected.collect(),
        };
        for (index, report) in self.contract.reports.iter().enumerate() {
            let basis = self.basis_of(index).filter(|basis| basis.is_named);
            for result in &report.results {
                results.reported.entry(&result.check).or_default().push((result, basis));
            }
        }
        let describe = |check: &Check| {
            let Standing(status, reason, evidence) = results.judge(check);
            report::Check {
                id: check.id.clone(),
                claim: check.claim.text.clone(),
                status,
                criteria: check.criteria.clone(),
                source: check.claim.source.to_string(),
                evidence,
                reason,
            }
        };
        checks.map(describe).collect()
    }
}

impl Results<'_> {
    /// The first of these that applies: a verifier's FAIL for this content, our own result for it,
    /// the worst report on it, our newest result for other content, a report on other content, a
    /// bare claim.
    fn judge(&self, check: &Check) -> Standing {
        let (now, wording) = (self.task_state.fingerprint(), check.wording());
        let runs = self.task_state.record.books.runs.iter();
        let mut own = runs.filter_map(|run| Some((run, run.results.get(&check.id)?)));
        let reported = self.reported.get(&check.id).map_or(&[][..], Vec::as_slice).iter();

        let fresh = own.clone().find(|(run, evidence)| {
            run.fingerprint() == now && evidence.wording == wording && evidence.disturbed.is_none()
        });
        let fresh_report = reported.clone().filter(|(_, basis)| {
            basis.is_some_and(|basis| {
                Some(&basis.fingerprint) == now && basis.wordings.get(&check.id) == Some(&wording)
            })
        });
        if let Some(result) = self.rejected.get(&check.id) {
            as_reported(result)
        } else if let Some((_, evidence)) = fresh {
            self.fresh(evidence)
        } else if let Some((result, _)) = fresh_report.min_by_key(|(result, _)| result.outcome) {
            as_reported(result)
        } else if let Some((run, evidence)) = own.next() {
            self.stale(run, evidence, wording)
        } else if let Some((result, basis)) = reported.min_by_key(|(_, basis)| basis.is_none()) {
            self.old_report(result, *basis)
        } else {
            self.claimed(check)
        }
    }

    fn fresh(&self, evidence: &Evidence) -> Standing {
        let known = self.task_state.fingerprint().is_some();
        let (status, reason) = match meaning(evidence.outcome) {
            (CheckStatus::Passed, _) if !known => {
                (CheckStatus::Unsupported, Some("it passed, but without Git its code is unknown"))
            }
            meant => meant,
        };
        let told = evidence.reason.as_ref().or(evidence.observed.as_ref());
        let reason = match told {
            Some(told) if evidence.outcome != Outcome::Pass => Some(told.clone()),
            _ => reason.map(Into::into),
        };
        Standing(status, reason, Some(describe(evidence, known.then(Arc::default))))
    }

    fn stale(&self, run: &Run, evidence: &Evidence, wording: Digest) -> Standing {
        let (changed, reason) = if let Some(paths) = &evidence.disturbed {
            let paths: Arc<[String]> =
                paths.iter().map(|path| self.task_state.shown(path)).collect();
            let reason = format!("{} changed while it ran", name(&paths));
            (Some(paths), reason)
        } else {
            let reworded = evidence.wording != wording;
            self.difference(run.fingerprint(), reworded)
        };
        Standing(CheckStatus::Stale, Some(reason), Some(describe(evidence, changed)))
    }

    fn old_report(&self, result: &ReportedResult, basis: Option<&ReportBasis>) -> Standing {
        let Some(basis) = basis else {
            let reason = format!("{} names no commit that can be found", result.source);
            return Standing(CheckStatus::Unsupported, Some(reason), Some(cite(result, None)));
        };
        let same_code = Some(&basis.fingerprint) == self.task_state.fingerprint();
        let (changed, mut reason) = self.difference(Some(&basis.fingerprint), same_code);
        if !basis.wordings.contains_key(&result.check) {
            "the check is not in that commit".clone_into(&mut reason);
        }
        let reason = format!("{} is for {}; {reason}", result.source, basis.commit.short());
        Standing(CheckStatus::Stale, Some(reason), Some(cite(result, changed)))
    }

    /// What differs between the code at `then` and now: the paths, and a phrase.
    fn difference(
        &self,
        then: Option<&Fingerprint>,
        reworded: bool,
    ) -> (Option<Arc<[String]>>, String) {
        if then == self.task_state.fingerprint() {
            return (Some(Arc::default()), "the check's wording changed".into());
        }
        let changed = then.and_then(|then| self.changed.get(then)).cloned();
        let paths = name(changed.as_deref().unwrap_or_default());
        let wording = if reworded { ", and so did the check's wording" } else { "" };
        (changed, format!("{paths} changed{wording}"))
    }

    fn claimed(&self, check: &Check) -> Standing {
        let typed = self.task_state.context.block.edits.passes.contains(&check.id);
        let place = match &check.ticked {
            Some(place) => place.clone(),
            None if typed => self.task_state.context.source(None),
            None => return Standing(CheckStatus::Open, None, None),
        };
        let reason = format!("{place} calls it done, and no proof has run");
        Standing(CheckStatus::Unsupported, Some(reason), None)
    }
}

/// The standing that a report on this very content gives.
fn as_reported(result: &ReportedResult) -> Standing {
    let (status, reason) = meaning(result.outcome);
    let reason = reason.map(|reason| format!("{reason}, says {}", result.source));
    Standing(status, reason, Some(cite(result, Some(Arc::default()))))
}

/// What an outcome on this very content and wording means.
fn meaning(outcome: Outcome) -> (CheckStatus, Option<&'static str>) {
    match outcome {
        Outcome::Pass => (CheckStatus::Passed, None),
        Outcome::Fail => (CheckStatus::Failed, Some("a proof did not pass")),
        Outcome::NoTest => (CheckStatus::Unsupported, Some("no test ran")),
        Outcome::Unobserved => (
            CheckStatus::Unsupported,
            Some("its commands passed, and its proof in prose has yet to be observed"),
        ),
    }
}

fn name(paths: &[String]) -> String {
    if paths.is_empty() { "the code".into() } else { words::some_of(paths.iter(), 3) }
}

fn describe(evidence: &Evidence, changed: Option<Arc<[String]>>) -> report::Evidence {
    let kind = if evidence.observed.is_some() { EvidenceKind::Manual } else { EvidenceKind::Run };
    let note = evidence.observed.clone();
    report::Evidence { kind, at: Some(evidence.at), changed, note, source: None }
}

fn cite(result: &ReportedResult, changed: Option<Arc<[String]>>) -> report::Evidence {
    let source = Some(result.source.to_string());
    report::Evidence { kind: EvidenceKind::Report, at: None, changed, note: None, source }
}

#[cfg(test)]
mod tests;
