//! Findings about checks and the build.

use std::collections::HashSet;

use wtk_model::{
    Check, CheckId, CheckStatus, Effect, Finding, FindingCode, Outcome, Repair, TaskCommand,
    report, words,
};

use crate::TaskState;
use crate::proving::has_command;

impl TaskState<'_> {
    /// A finding for each check that is not passed; for an open one, only if it is `needed`.
    pub(crate) fn check_findings(
        &self,
        checks: &[report::Check],
        needed: &[&CheckId],
    ) -> Vec<Finding> {
        let mut unseen: HashSet<&CheckId> = needed.iter().copied().collect();
        let mut findings = Vec::new();
        for (standing, check) in checks.iter().zip(&self.contract.checks) {
            let effect = if unseen.remove(&check.id) { Effect::Stale } else { Effect::Info };
            if let Some(mut finding) = self.not_passed(&check.id.0, check, standing, effect) {
                finding.subject = Some(check.id.0.clone());
                findings.push(finding);
            }
        }
        for id in needed.iter().filter(|id| unseen.remove(**id)) {
            let message = format!("The next action waits for {id}, which is no longer a check.");
            let repair = self.repair(TaskCommand::SetNext);
            findings.push(
                Finding::new(FindingCode::CheckOpen, Effect::Stale, message, repair).about(id),
            );
        }
        findings
    }

    /// A finding for each command of the build that is not passed; for one that has not run, only
    /// with an `effect`.
    pub(crate) fn build_findings(&self, effect: Effect) -> Vec<Finding> {
        let finding = |(check, standing): (&Check, report::Check)| {
            let name = format!("The build's `{}`", words::clip(&check.claim.text, 120));
            let mut finding = self.not_passed(&name, check, &standing, effect)?;
            if finding.repair.proven_checks().is_some() {
                finding.set_repair(self.repair(TaskCommand::ProveAll));
            }
            Some(Finding { code: FindingCode::BuildNotPassed, ..finding })
        };
        self.contract.build.iter().zip(self.build()).filter_map(finding).collect()
    }

    pub(crate) fn check_weakened(&self) -> Option<Finding> {
        let weakened = self.weakened();
        if weakened.is_empty() {
            return None;
        }
        let ids = words::some_of(&weakened, 12);
        let message = format!(
            "{ids} failed, and was then reworded, given another proof or removed. Put it back as it \
             was; or, once the user has agreed, record why with --accept check-weakened."
        );
        let repair = self.repair(TaskCommand::GoOnDespite(FindingCode::CheckWeakened));
        let finding = Finding::new(FindingCode::CheckWeakened, Effect::Stale, message, repair);
        let finding = finding.with_detail(weakened.iter().map(ToString::to_string).collect());
        Some(finding.asking(format!("Do you agree to the change of {ids}, which was failing?")))
    }

    /// A finding for each of the `checks` that passes with fewer tests than it failed with.
    pub(crate) fn tests_shrunk(&self, checks: &[report::Check]) -> Vec<Finding> {
        let finding = |(check, before): (&report::Check, u64)| {
            let (id, before) =
                (&check.id, words::count(usize::try_from(before).unwrap_or(usize::MAX), "test"));
            let counts = check.evidence.as_ref().and_then(|evidence| evidence.counts);
            let now = counts.map_or_else(|| "none was counted".into(), |it| it.to_string());
            let message = format!(
                "{id} failed with {before} run, and now passes with fewer: {now}. Bring them back; or, \
                 once the user has agreed, record why with --accept tests-shrunk."
            );
            let repair = self.repair(TaskCommand::GoOnDespite(FindingCode::TestsShrunk));
            Finding::new(FindingCode::TestsShrunk, Effect::Info, message, repair)
                .asking(format!("Do you agree that {id} runs fewer tests than when it failed?"))
        };
        self.shrunk(checks).map(finding).collect()
    }

    fn not_passed(
        &self,
        name: &str,
        check: &Check,
        standing: &report::Check,
        effect: Effect,
    ) -> Option<Finding> {
        let (code, verb) = match standing.status {
            CheckStatus::Passed => return None,
            CheckStatus::Open if effect == Effect::Info => return None,
            CheckStatus::Open if !has_command(check) => (
                FindingCode::CheckOpen,
                "has not been observed. A proof is run only if it is all code spans",
            ),
            CheckStatus::Open => (FindingCode::CheckOpen, "has not been proven"),
            CheckStatus::Stale => (FindingCode::CheckStale, "is stale"),
            CheckStatus::Failed => (FindingCode::CheckFailed, "failed"),
            CheckStatus::Unsupported => (FindingCode::CheckUnsupported, "is unsupported"),
        };
        let mut message = words::sentence(&match &standing.reason {
            Some(reason) => format!("{name} {verb}: {reason}"),
            None => format!("{name} {verb}"),
        });
        let mut repair = self.way_to_prove(check);
        if code == FindingCode::CheckFailed {
            message += " Read why, and mend the code.";
            repair = self.way_to_the_cause(standing).unwrap_or(repair);
        } else if code == FindingCode::CheckUnsupported && self.context.checkout.is_none() {
            // Outside Git another run cannot make a pass count.
            repair = if self.context.is_in_jj_workspace {
                Repair::ListJjWorkspaces
            } else {
                Repair::AfterInit(repair.into())
            };
        } else if let Some(glob) =
            self.declared_inputs(check).first().filter(|_| self.unmatched_glob(check).is_some())
        {
            repair = Repair::Edit(glob.source.path.clone());
        } else if self.context.observed.elsewhere.contains_key(&check.id) {
            repair = Repair::Edit(check.claim.source.path.clone());
        }
        Some(Finding::new(code, effect, message, repair))
    }

    /// The command that shows why a check failed, where this checkout has its report or its log.
    fn way_to_the_cause(&self, standing: &report::Check) -> Option<Repair> {
        let evidence = standing.evidence.as_ref()?;
        if let Some((report, _)) = evidence.source.as_ref().and_then(|it| it.rsplit_once(':')) {
            return Some(Repair::Read(report.to_owned()));
        }
        let logs =
            self.context.observed.logs.get(&standing.id).filter(|_| evidence.note.is_none())?;
        Some(Repair::ReadLogs(logs.clone()))
    }

    /// The command that can make `check` pass.
    fn way_to_prove(&self, check: &Check) -> Repair {
        if has_command(check) && !self.awaits_observation(check) {
            self.repair(TaskCommand::Prove(vec![check.id.clone()]))
        } else {
            self.repair(TaskCommand::Observe(check.id.clone()))
        }
    }

    /// Whether `check` has a proof in prose, and commands that have passed on this very content.
    pub(crate) fn awaits_observation(&self, check: &Check) -> bool {
        let here = self.result_on(check, self.code_for(check)).filter(|_| check.has_prose());
        here.is_some_and(|evidence| {
            let commands_passed =
                evidence.outcome == Outcome::Unobserved || evidence.observed.is_some();
            commands_passed && !self.is_in_doubt(check, evidence)
        })
    }
}
