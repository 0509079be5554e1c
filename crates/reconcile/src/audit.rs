//! What keeps a task from passing an audit.

use wtk_model::report::{self, Recovery};
use wtk_model::{
    CheckId, CheckStatus, Effect, Finding, FindingCode, GitCommand, Repair, Statement, TaskCommand,
    words,
};

use crate::{BlockState, Origin, TaskState};

impl TaskState<'_> {
    /// The faults of the block itself: damage, hand edits that try to loosen it, and the loss of
    /// something that a commit had.
    pub fn block_faults(&self, recovery: &Recovery) -> Vec<Finding> {
        let found = self.block_state().into_iter().chain(self.hand_edits(&recovery.checks));
        let mut faults: Vec<Finding> = found
            .filter(|it| matches!(it.code, FindingCode::BlockDamaged | FindingCode::BindingEdited))
            .collect();

        let block = self.context.block;
        // Tidying away the block of a finished task loses nothing.
        let is_tidied = recovery.finished.is_some() && block.state == BlockState::Gone;
        if !is_tidied && !matches!(block.state, BlockState::Damaged(_)) {
            let lost = block.lacks.iter().filter(|lack| matches!(lack.origin, Origin::Commit(_)));
            faults.extend(self.block_incomplete(&lost.collect::<Vec<_>>()));
        }
        self.presented(faults)
    }

    /// Why the `wanted` checks, and the build if it `needs_build`, are not all passed; and whether
    /// some check could not be read.
    pub fn proof_faults(
        &self,
        recovery: &Recovery,
        wanted: &[&CheckId],
        needs_build: bool,
    ) -> Vec<Finding> {
        let mut findings = self.check_findings(&recovery.checks, wanted);
        findings.retain(|finding| finding.effect > Effect::Info);
        if needs_build {
            findings.extend(self.build_findings(Effect::Stale));
        }
        findings.extend(self.check_weakened());
        findings.extend(self.tests_shrunk(&recovery.checks));
        findings.extend(self.verification_failed());
        findings.extend(self.contract_unread());
        self.presented(findings)
    }

    /// A finding for the checks that are passed here, and not on the `staged` content.
    pub fn staged_fault(&self, staged: &TaskState<'_>) -> Option<Finding> {
        let is_passed = |check: &report::Check| check.status == CheckStatus::Passed;
        let both = self.gate().into_iter().zip(staged.gate());
        let unproven = both.filter(|(here, staged)| is_passed(here) && !is_passed(staged));
        let ids: Vec<CheckId> = unproven.map(|(check, _)| check.id).collect();
        let message = format!(
            "What is staged differs from the content that {} passed on, so this commit is not \
             proven. Stage the rest, or set it aside and prove again.",
            words::some_of(&ids, 12),
        );
        let finding =
            Finding::new(FindingCode::CheckStale, Effect::Stale, message, GitCommand::Status);
        self.presented(Vec::from_iter((!ids.is_empty()).then_some(finding))).pop()
    }

    /// All that is unproven, open, live or owed. A finished task gets no pass for being finished.
    pub fn release_faults(&self, recovery: &Recovery) -> Vec<Finding> {
        let every_check: Vec<_> = recovery.checks.iter().map(|check| &check.id).collect();
        let mut findings = self.proof_faults(recovery, &every_check, true);
        findings.extend(self.contract.release_questions.iter().map(
            |Statement { text, source }| {
                let message = format!("A question blocks go-live until it is settled at {source}.");
                let repair = Repair::Edit(source.path.clone());
                Finding::new(FindingCode::BlockerOpen, Effect::Blocked, message, repair)
                    .asking(words::clip(text, 300))
            },
        ));
        if !self.context.observed.missing.is_empty() && recovery.finished.is_none() {
            findings.extend(self.contract_missing());
        }
        findings.extend(self.open_findings(recovery, |_, _| true));
        findings.extend(self.ownership_conflict());
        for mut finding in self.ownership_findings() {
            if finding.code == FindingCode::TransferOpen {
                // The token is for a successor who has recovered, and not for a log of CI.
                if finding.question.is_none() {
                    finding.set_repair(self.repair(TaskCommand::Recover));
                }
                findings.push(finding);
            }
        }
        findings.extend(recovery.dispatches.iter().map(|dispatch| {
            let repair = self.repair(TaskCommand::EndDispatch(dispatch.id.clone(), self.taker()));
            Finding::new(FindingCode::DispatchLive, Effect::Blocked, format!("{dispatch}."), repair)
                .about(&dispatch.id)
        }));
        findings.extend(recovery.cleanup.iter().map(|owed| {
            let message = format!("The MCP server {} was turned on and is not off.", owed.name);
            let repair = self.repair(TaskCommand::CleanUp(owed.id.clone()));
            Finding::new(FindingCode::CleanupOwed, Effect::Stale, message, repair).about(&owed.id)
        }));
        for finding in &mut findings {
            finding.effect = finding.effect.max(Effect::Stale);
        }
        self.presented(findings)
    }
}
