//! Findings about what can hold the next action: approvals, blockers and checks.

use std::collections::HashSet;

use wtk_model::report::{self, ApprovalStatus, Recovery};
use wtk_model::{
    Check, CheckId, CheckStatus, Effect, Finding, FindingCode, Repair, TaskCommand, words,
};

use crate::TaskState;
use crate::proving::has_command;

/// The most ids that a repair names.
const NAMED: usize = 30;

impl TaskState<'_> {
    pub(super) fn hold_findings(&self, described: &Recovery) -> Vec<Finding> {
        let conditions = &self.record.books.conditions;
        let awaited = conditions.after.iter().filter(|id| !conditions.met.contains(*id));
        let needed: Vec<&CheckId> = conditions.needs.iter().chain(awaited).collect();
        let mut findings =
            self.open_findings(described, |id, text| !self.is_independent_of(id, text));
        findings.extend(self.check_findings(&described.checks, &needed));
        findings
    }

    /// A finding for each open approval and blocker. Those that `holds` picks are blocking.
    pub(crate) fn open_findings(
        &self,
        described: &Recovery,
        holds: impl Fn(&str, &str) -> bool,
    ) -> Vec<Finding> {
        let effect = |id, text| if holds(id, text) { Effect::Blocked } else { Effect::Info };
        let approvals = described.approvals.iter().filter(|approval| approval.status.is_open());
        // A new `--next` forgets the last one's independence, so this names all that is open.
        let open = approvals.clone().map(|it| &it.id);
        let open = open.chain(described.blockers.iter().map(|it| &it.id)).take(NAMED);
        let open: Vec<String> = open.cloned().collect();
        let approvals = approvals.map(|it| self.approval_open(it, effect(&it.id, &it.scope)));
        let blockers = described.blockers.iter().map(|report::Blocker { id, text, until }| {
            let message =
                format!("{id} is open until {}", words::sentence(&words::clip(until, 200)));
            let repair = if id.starts_with('Q') {
                self.repair(TaskCommand::DoOtherWork(open.clone()))
            } else {
                self.repair(TaskCommand::Release(id.clone()))
            };
            Finding::new(FindingCode::BlockerOpen, effect(id, text), message, repair).about(id)
        });
        approvals.chain(blockers).collect()
    }

    fn approval_open(&self, approval: &report::Approval, effect: Effect) -> Finding {
        let id = &approval.id;
        let answer = |covers| self.repair(TaskCommand::Approve { id: id.clone(), covers });
        let (message, repair) = match approval.status {
            ApprovalStatus::Denied => (
                "was denied. Do not do it; choose another action".to_owned(),
                self.repair(TaskCommand::HeedDenial(id.clone())),
            ),
            ApprovalStatus::Outdated => {
                let reason = approval.reason.as_deref().unwrap_or_default();
                let covers =
                    if id == report::RECEIPT { Vec::new() } else { approval.covers.clone() };
                (format!("is outdated: {reason}. Ask the user again"), answer(covers))
            }
            ApprovalStatus::Unsupported => (
                "was typed as granted, with no answer on record. Ask the user".to_owned(),
                answer(Vec::new()),
            ),
            _ => (
                "is pending. Ask the user, and record only the answer they give".to_owned(),
                answer(Vec::new()),
            ),
        };
        Finding::new(FindingCode::ApprovalOpen, effect, format!("Approval {id} {message}."), repair)
            .about(id)
    }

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
            let (code, verb) = match standing.status {
                CheckStatus::Passed => continue,
                CheckStatus::Open if effect == Effect::Info => continue,
                CheckStatus::Open if !has_command(check) => (
                    FindingCode::CheckOpen,
                    "has not been observed. Only a proof that is one whole code span is run",
                ),
                CheckStatus::Open => (FindingCode::CheckOpen, "has not been proven"),
                CheckStatus::Stale => (FindingCode::CheckStale, "is stale"),
                CheckStatus::Failed => (FindingCode::CheckFailed, "failed"),
                CheckStatus::Unsupported => (FindingCode::CheckUnsupported, "is unsupported"),
            };
            let message = words::sentence(&match &standing.reason {
                Some(reason) => format!("{} {verb}: {reason}", check.id),
                None => format!("{} {verb}", check.id),
            });
            let mut repair = self.way_to_prove(check);
            // Outside Git another run cannot make a pass count.
            if code == FindingCode::CheckUnsupported && self.context.checkout.is_none() {
                repair = Repair::AfterInit(repair.into());
            }
            findings.push(Finding::new(code, effect, message, repair).about(&check.id));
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

    /// The command that can make `check` pass.
    pub(crate) fn way_to_prove(&self, check: &Check) -> Repair {
        if has_command(check) && !self.awaits_observation(check) {
            self.repair(TaskCommand::Prove(vec![check.id.clone()]))
        } else {
            self.repair(TaskCommand::Observe(check.id.clone()))
        }
    }

    /// Whether `check` has a proof in prose, and commands that have passed on this very content.
    pub(crate) fn awaits_observation(&self, check: &Check) -> bool {
        let runs = self.record.books.runs.iter();
        let mut here = runs.filter(|run| run.fingerprint() == self.fingerprint());
        here.find_map(|run| run.results.get(&check.id)).is_some_and(|evidence| {
            let commands_passed =
                evidence.outcome == wtk_model::Outcome::Unobserved || evidence.observed.is_some();
            commands_passed && evidence.disturbed.is_none() && evidence.wording == check.wording()
        })
    }
}

#[cfg(test)]
mod tests;
