//! The marks of failed checks, by which a check that was changed to get past its failure is known.

use wtk_model::report::{self, EvidenceKind};
use wtk_model::{CheckId, CheckStatus, Counts, Evidence, Outcome, Record};

use crate::TaskState;

/// What a stored reason says when the shell could not start the proof. Format 1 kept no more.
const DID_NOT_START: [&str; 3] = ["program not found", "exit code 126", "no `Run "];

impl TaskState<'_> {
    /// The checks that failed, and that the contract no longer has in that wording under any id.
    pub(crate) fn weakened(&self) -> Vec<&CheckId> {
        // A file that is gone has a finding of its own.
        if !self.context.observed.missing.is_empty() {
            return Vec::new();
        }
        let failed = self.record.ledger.marks.iter().filter_map(|(id, it)| Some((id, it.failed?)));
        let is_gone = |(id, wording): &(&CheckId, _)| {
            self.contract.gate().all(|check| check.wording_as(id) != *wording)
        };
        failed.filter(is_gone).map(|(id, _)| id).collect()
    }

    /// Those of `checks` that pass with fewer tests than they failed with, each with that number.
    pub(crate) fn shrunk<'c>(
        &'c self,
        checks: &'c [report::Check],
    ) -> impl Iterator<Item = (&'c report::Check, u64)> {
        checks.iter().filter(|check| check.status == CheckStatus::Passed).filter_map(|check| {
            // While the failure stands, the check was changed, and that is the graver finding.
            let mark = self.record.ledger.marks.get(&check.id).filter(|it| it.failed.is_none())?;
            let ran = check.evidence.as_ref().filter(|it| it.kind != EvidenceKind::Report)?.counts;
            (ran.map_or(0, Counts::ran) < mark.tests).then_some((check, mark.tests))
        })
    }
}

/// Notes what a new result of `check` means for its mark. Another wording ends no failure.
pub(crate) fn note_result(record: &mut Record, check: &CheckId, evidence: &Evidence) {
    let has_passed = evidence.outcome >= Outcome::Unobserved && evidence.disturbed.is_none();
    let ran = evidence.counts().map_or(0, Counts::ran);
    record.ledger.mark(check, |mark| {
        let is_in_its_wording = mark.failed.is_none_or(|wording| wording == evidence.wording);
        if is_in_its_wording && is_real_failure(evidence) {
            (mark.failed, mark.tests) = (Some(evidence.wording), mark.tests.max(ran));
        } else if is_in_its_wording && has_passed {
            mark.failed = None;
            mark.tests = if ran < mark.tests { mark.tests } else { 0 };
        }
    });
}

/// Ends the failure of `check` in a wording that it has no more. One in its present wording stands.
pub(crate) fn accept_change(record: &mut Record, check: &CheckId) {
    let failed = record.ledger.marks.get(check).and_then(|mark| mark.failed);
    let last = record.books.runs.iter().find_map(|run| run.results.get(check));
    let failure = last.filter(|it| is_real_failure(it) && Some(it.wording) != failed);
    let tests = failure.and_then(Evidence::counts).map_or(0, Counts::ran);
    let failed = failure.map(|evidence| evidence.wording);
    record.ledger.mark(check, |mark| (mark.failed, mark.tests) = (failed, tests));
}

/// Marks the failures of a record of format 1, which had no marks.
pub(crate) fn mark_last_failures(record: &mut Record) {
    let mut last = std::collections::BTreeMap::new();
    for (check, evidence) in record.books.runs.iter().flat_map(|run| &run.results) {
        last.entry(check).or_insert(evidence);
    }
    for (check, evidence) in last {
        if is_real_failure(evidence) && !record.ledger.marks.contains_key(check) {
            record.ledger.mark(check, |mark| mark.failed = Some(evidence.wording));
        }
    }
}

/// A proof that could not start has said nothing of the code, and mending it weakens nothing.
fn is_real_failure(evidence: &Evidence) -> bool {
    let reason = evidence.reason.as_deref().unwrap_or_default();
    evidence.outcome == Outcome::Fail && !DID_NOT_START.iter().any(|it| reason.contains(it))
}

#[cfg(test)]
mod tests {
    use wtk_model::Proof;

    use super::*;
    use crate::fixture::{Fixture, check, check_id};

    /// Takes steps such as `fail swap`, and says whether C1 is then weakened.
    fn is_weakened_after(steps: &str) -> bool {
        let mut it = Fixture::new();
        for step in steps.split(' ') {
            match step {
                "swap" => it.contract.checks[0].proofs = vec![Proof::Command("true".into())],
                "reword" => it.reword_check(),
                "renumber" => it.contract.checks[0].id = check_id("C2"),
                "remove" => it.contract.checks.clear(),
                "add" => it.contract.checks.push(check("C2")),
                "undo" => it.contract.checks = vec![check("C1")],
                "accept" => accept_change(&mut it.record, &check_id("C1")),
                result => {
                    let outcome = match result {
                        "pass" => Outcome::Pass,
                        "no-test" => Outcome::NoTest,
                        _ => Outcome::Fail,
                    };
                    let evidence =
                        it.prove(outcome).record.books.runs[0].results.values_mut().next().unwrap();
                    evidence.reason = (result == "not-found").then(|| "program not found".into());
                    let evidence = evidence.clone();
                    note_result(&mut it.record, &check_id("C1"), &evidence);
                }
            }
        }
        !it.state().weakened().is_empty()
    }

    #[test]
    fn only_a_change_to_a_failing_check_weakens_it() {
        for steps in [
            "fail swap",
            "fail reword",
            "fail remove",
            "fail swap pass",
            "fail swap fail",
            "fail no-test swap",
            "fail reword fail accept swap",
        ] {
            assert!(is_weakened_after(steps), "{steps}");
        }
        for steps in [
            "fail",
            "fail add",
            "fail renumber",
            "swap",
            "pass swap",
            "fail pass swap",
            "not-found swap",
            "fail swap undo",
            "fail swap accept",
            "fail swap pass accept reword",
        ] {
            assert!(!is_weakened_after(steps), "{steps}");
        }
    }
}
