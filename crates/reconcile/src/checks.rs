//! What is known of each check for the content as it is now.
//!
//! Evidence speaks only for the content and the wording that it was earned on.

use std::collections::HashMap;
use std::sync::Arc;

use wtk_model::report::{self, EvidenceBasis, EvidenceKind};
use wtk_model::{
    Check, CheckId, CheckStatus, Evidence, Fingerprint, Globs, Outcome, ReportedResult, Run, words,
};

use crate::inputs::Code;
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

    /// Whether `evidence` is a pass of format 1 that today's rules might not have given.
    pub(crate) fn is_in_doubt(&self, check: &Check, evidence: &Evidence) -> bool {
        evidence.basis.is_none()
            && evidence.outcome >= Outcome::Unobserved
            && self.context.observed.in_doubt.contains(&check.id)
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
                inputs: self.declared_inputs(check).iter().map(|glob| glob.text.clone()).collect(),
                evidence,
                reason,
            }
        };
        checks.map(describe).collect()
    }
}

impl Results<'_> {
    /// The first of these that applies: a verifier's FAIL for this content, a check that cannot be proven here,
    /// our own result for it, the worst report on it, our newest result for other content, a report
    /// on other content, a bare claim.
    fn judge(&self, check: &Check) -> Standing {
        let task_state = self.task_state;
        let (now, wording) = (task_state.code_for(check), check.wording());
        let runs = task_state.record.books.runs.iter();
        let mut own = runs.filter_map(|run| Some((run, run.results.get(&check.id)?)));
        let reported = self.reported.get(&check.id).map_or(&[][..], Vec::as_slice).iter();

        let is_fresh = |basis: &ReportBasis| {
            let inputs = basis.matches.digest(&task_state.inputs_of(check));
            now.is_same_as(Code { fingerprint: Some(&basis.fingerprint), inputs })
                && basis.wordings.get(&check.id) == Some(&wording)
        };
        let fresh_report = reported.clone().filter(|(_, basis)| basis.is_some_and(is_fresh));
        if let Some(result) = self.rejected.get(&check.id) {
            as_reported(result)
        } else if let Some(reason) = task_state.why_unprovable(check) {
            Standing(CheckStatus::Unsupported, Some(reason), None)
        } else if let Some(evidence) = task_state.result_on(check, now) {
            self.fresh(check, evidence)
        } else if let Some((result, _)) = fresh_report.min_by_key(|(result, _)| result.outcome) {
            as_reported(result)
        } else if let Some((run, evidence)) = own.next() {
            self.stale(check, run, evidence)
        } else if let Some((result, basis)) = reported.min_by_key(|(_, basis)| basis.is_none()) {
            self.old_report(check, result, *basis)
        } else {
            self.claimed(check)
        }
    }

    fn fresh(&self, check: &Check, evidence: &Evidence) -> Standing {
        let known = self.task_state.fingerprint().is_some();
        if known && self.task_state.is_in_doubt(check, evidence) {
            let reason = "an earlier version passed it, and could miss a failure in such a command";
            return Standing(
                CheckStatus::Stale,
                Some(reason.into()),
                Some(describe(evidence, Some(Arc::default()))),
            );
        }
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

    fn stale(&self, check: &Check, run: &Run, evidence: &Evidence) -> Standing {
        let (changed, reason) = if let Some(paths) = &evidence.disturbed {
            let paths: Arc<[String]> =
                paths.iter().map(|path| self.task_state.shown(path)).collect();
            let reason = format!("{} changed while it ran", name(&paths));
            (Some(paths), reason)
        } else {
            self.difference(check, run.fingerprint(), evidence.wording != check.wording())
        };
        Standing(CheckStatus::Stale, Some(reason), Some(describe(evidence, changed)))
    }

    fn old_report(
        &self,
        check: &Check,
        result: &ReportedResult,
        basis: Option<&ReportBasis>,
    ) -> Standing {
        let Some(basis) = basis else {
            let reason = format!("{} names no commit that can be found", result.source);
            return Standing(CheckStatus::Unsupported, Some(reason), Some(cite(result, None)));
        };
        let same_code = Some(&basis.fingerprint) == self.task_state.fingerprint();
        let (changed, mut reason) = self.difference(check, Some(&basis.fingerprint), same_code);
        if !basis.wordings.contains_key(&result.check) {
            "the check is not in that commit".clone_into(&mut reason);
        }
        let reason = format!("{} is for {}; {reason}", result.source, basis.commit.short());
        Standing(CheckStatus::Stale, Some(reason), Some(cite(result, changed)))
    }

    /// What differs between the code at `then` and now: the paths, and a phrase.
    fn difference(
        &self,
        check: &Check,
        then: Option<&Fingerprint>,
        reworded: bool,
    ) -> (Option<Arc<[String]>>, String) {
        if then == self.task_state.fingerprint() {
            return (Some(Arc::default()), "the check's wording changed".into());
        }
        let changed = then.and_then(|then| self.changed_inputs(check, then));
        if reworded && changed.as_ref().is_some_and(|paths| paths.is_empty()) {
            return (changed, "the check's wording changed".into());
        }
        let paths = name(changed.as_deref().unwrap_or_default());
        let wording = if reworded { ", and so did the check's wording" } else { "" };
        (changed, format!("{paths} changed{wording}"))
    }

    /// The paths that differ from `then`, of those that `check` depends on.
    fn changed_inputs(&self, check: &Check, then: &Fingerprint) -> Option<Arc<[String]>> {
        let task_state = self.task_state;
        let inputs = task_state.inputs_of(check);
        if inputs.is_empty() {
            return self.changed.get(then).cloned();
        }
        let globs = Globs::parse(&inputs, task_state.proof_folder()).ok()?;
        let paths = task_state.context.observed.changed.get(then)?.iter();
        Some(
            paths
                .filter(|path| globs.cover(path.as_str()))
                .map(|it| task_state.shown(it))
                .collect(),
        )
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
    let (note, counts) = (evidence.observed.clone(), evidence.counts());
    let (kind, basis) = match (&note, counts) {
        (Some(_), _) => (EvidenceKind::Manual, EvidenceBasis::Manual),
        (None, Some(_)) => (EvidenceKind::Run, EvidenceBasis::Tests),
        (None, None) => (EvidenceKind::Run, EvidenceBasis::ExitCode),
    };
    report::Evidence { kind, basis, counts, at: Some(evidence.at), changed, note, source: None }
}

fn cite(result: &ReportedResult, changed: Option<Arc<[String]>>) -> report::Evidence {
    let (kind, basis) = (EvidenceKind::Report, EvidenceBasis::Report);
    let source = Some(result.source.to_string());
    report::Evidence { kind, basis, counts: None, at: None, changed, note: None, source }
}

#[cfg(test)]
mod tests;
