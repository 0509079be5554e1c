//! Findings about what can hold the next action: approvals, blockers and checks.

use wtk_model::report::{self, ApprovalStatus, Recovery};
use wtk_model::{CheckId, CheckStatus, Effect, Finding, FindingCode, TaskCommand, words};

use crate::TaskState;

/// The most ids that a repair names.
const NAMED: usize = 30;

impl TaskState<'_> {
    pub(super) fn hold_findings(&self, described: &Recovery) -> Vec<Finding> {
        let conditions = &self.record.books.conditions;
        let awaited = conditions.after.iter().filter(|id| !conditions.met.contains(*id));
        let needed: Vec<&CheckId> = conditions.needs.iter().chain(awaited).collect();
        let mut findings = self
            .open_findings(described, |id, text| self.holds_next(&described.approvals, id, text));
        findings.extend(self.check_weakened());

        let mut unproven = self.check_findings(&described.checks, &needed);
        unproven.extend(self.build_findings(Effect::Info));
        if described.landed.is_some() {
            unproven.retain(|finding| !self.was_proven(finding, described));
        }
        findings.extend(unproven);
        findings
    }

    /// Whether `finding` only asks to prove again what had passed. Work that has landed is past that.
    fn was_proven(&self, finding: &Finding, described: &Recovery) -> bool {
        if finding.code == FindingCode::BuildNotPassed {
            return described.build.iter().all(|it| it.status != CheckStatus::Failed);
        }
        let mut checks = self.contract.checks.iter().zip(&described.checks);
        checks.any(|(check, standing)| {
            finding.subject.as_ref() == Some(&check.id.0)
                && self.last_passed(check, standing.status)
        })
    }

    /// A finding for each open approval and blocker. Those that `holds` picks are blocking.
    pub(crate) fn open_findings(
        &self,
        described: &Recovery,
        holds: impl Fn(&str, &str) -> bool,
    ) -> Vec<Finding> {
        let effect = |id, text| if holds(id, text) { Effect::Blocked } else { Effect::Info };
        let is_asked_for =
            |approval: &report::Approval| self.is_asked_for(&described.approvals, &approval.id);
        let approvals =
            described.approvals.iter().filter(|it| it.status.is_open() || is_asked_for(it));
        // A new `--next` forgets the last one's independence, so this names all that is open.
        let open = approvals.clone().filter(|it| !is_asked_for(it)).map(|it| &it.id);
        let open = open.chain(described.blockers.iter().map(|it| &it.id)).take(NAMED);
        let open: Vec<String> = open.cloned().collect();
        let approvals = approvals.map(|it| self.approval_open(it, effect(&it.id, &it.scope)));
        let blockers =
            described.blockers.iter().map(|report::Blocker { id, text, until, .. }| {
                let until = words::sentence(&words::clip(until, 200));
                let message = format!("{id} is open until {until} Nothing else ends it.");
                let finding = |command| {
                    Finding::new(
                        FindingCode::BlockerOpen,
                        effect(id, text),
                        message,
                        self.repair(command),
                    )
                };
                if id.starts_with('Q') {
                    finding(TaskCommand::DoOtherWork(open.clone()))
                        .about(id)
                        .asking(words::clip(text, 300))
                } else {
                    finding(TaskCommand::Release(id.clone())).about(id)
                }
            });
        approvals.chain(blockers).collect()
    }

    fn approval_open(&self, approval: &report::Approval, effect: Effect) -> Finding {
        let report::Approval { id, scope, status, reason, .. } = approval;
        let finding = |state: &str, command| {
            let message = format!("Approval {id} {state}.");
            Finding::new(FindingCode::ApprovalOpen, effect, message, self.repair(command)).about(id)
        };
        let state = match status {
            ApprovalStatus::Denied => {
                let state = "was denied. Do not do it; choose another action";
                return finding(state, TaskCommand::HeedDenial(id.clone()));
            }
            ApprovalStatus::Outdated => {
                format!("is outdated: {}", reason.as_deref().unwrap_or_default())
            }
            ApprovalStatus::Unsupported => match reason {
                Some(reason) => format!(
                    "does not count: {reason}. Give `--witness latest` right after the user's yes"
                ),
                None => "was typed as granted, with no answer on record".into(),
            },
            ApprovalStatus::Withdrawn => {
                "was withdrawn, and the next action is what it asked for".into()
            }
            ApprovalStatus::Pending | ApprovalStatus::Granted | ApprovalStatus::Spent => {
                "is pending".into()
            }
        };
        // A path that is gone can be approved no more, and the receipt covers its files by itself.
        let is_there = |path: &&String| {
            self.context.observed.covers.get(*path).is_some_and(|it| !it.is_empty())
        };
        let covers = approval.covers.iter().filter(|_| id != report::RECEIPT).filter(is_there);
        let command = TaskCommand::Approve { id: id.clone(), covers: covers.cloned().collect() };
        let state = format!(
            "{state}. Once the user has answered, and only then, record that with `approve`"
        );
        let scope = words::clip(scope.trim_end_matches(['.', '?']), 300);
        finding(&state, command).asking(format!("Do you approve this ({id}): {scope}?"))
    }
}

#[cfg(test)]
mod tests;
