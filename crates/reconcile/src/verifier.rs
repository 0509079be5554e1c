//! What a verifier's report means for the whole task.

use std::collections::HashMap;

use wtk_model::{
    Check, CheckId, Digest, Effect, Finding, FindingCode, Outcome, Repair, Report, Ruling, Source,
};

use crate::{ReportBasis, TaskState};

impl TaskState<'_> {
    /// The commit that the contract's report at `index` was made at.
    pub(crate) fn basis_of(&self, index: usize) -> Option<&ReportBasis> {
        self.context.observed.reports.get(index)?.as_ref()
    }

    /// Whether a report says PASS, and covers every check that the checklist has now.
    pub(crate) fn is_verified(&self) -> bool {
        let then = &self.context.observed.verified_wordings;
        let is_pass = |report: &Report| {
            report.verdict == Some(Ruling::Pass)
                && self.contract.checks.iter().all(|check| covers(report, then, check))
        };
        let has_failed = |report: &Report| matches!(report.verdict, Some(Ruling::Fail(_)));
        self.contract.reports.iter().any(is_pass) && !self.contract.reports.iter().any(has_failed)
    }

    /// The report that says FAIL for this content, and where. One that was made at no known commit
    /// is not known to be about any other content.
    pub(crate) fn rejection(&self) -> Option<(&Report, &Source)> {
        self.contract.reports.iter().enumerate().find_map(|(index, report)| {
            let Some(Ruling::Fail(source)) = &report.verdict else { return None };
            let is_current = self.basis_of(index).is_none_or(|it| {
                it.is_under_the_same_work || Some(&it.fingerprint) == self.fingerprint()
            });
            is_current.then_some((report, source))
        })
    }

    pub(crate) fn verification_failed(&self) -> Option<Finding> {
        let (report, source) = self.rejection()?;
        let message = format!(
            "The verifier says FAIL for this content ({source}), and `prove` does not outweigh that. \
             Read the report, mend what it found, and have the work verified again."
        );
        let repair = Repair::Read(report.path.clone());
        Some(Finding::new(FindingCode::VerificationFailed, Effect::Stale, message, repair))
    }
}

/// Whether `report` speaks for `check` as it is worded now. Its rows say which checks it saw; with no
/// row for any, the checklist as it was `then` does.
fn covers(report: &Report, then: &HashMap<CheckId, Digest>, check: &Check) -> bool {
    match then.get(&check.id) {
        Some(wording) if *wording != check.wording() => false,
        wording if report.results.is_empty() => wording.is_some() || then.is_empty(),
        _ => report.results.iter().any(|it| it.check == check.id && it.outcome == Outcome::Pass),
    }
}
