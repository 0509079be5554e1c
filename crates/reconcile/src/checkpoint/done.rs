//! The end of a task, and what stands in its way.

use wtk_model::{CheckStatus, Completion, Conditions, ErrorCode, ItemKind, words};

use super::Checkpointing;
use crate::Refusal;
use crate::terms::{digests, terms};
use crate::text::clean_optional;

impl Checkpointing<'_> {
    pub(super) fn finish(&mut self) -> Result<(), Refusal> {
        let because = clean_optional("--because", self.request.because.as_deref())?;
        let has_other_use =
            self.request.drop.ids().chain(self.request.accept.ids()).next().is_some();
        if !self.request.done {
            if because.is_some() && !has_other_use {
                let help = "it gives the reason for --drop, --accept or --done";
                return Err(Refusal::new(ErrorCode::Usage, "--because stands alone", help));
            }
            return Ok(());
        }
        if self.record.books.done.is_some() && self.state().weakened().is_empty() {
            return Ok(());
        }
        let owed = self.owed_at_the_end()?;
        if let (None, false) = (&because, owed.is_empty()) {
            return Err(Refusal::new(
                ErrorCode::Unfinished,
                format!("the task is not finished: {}", owed.join("; ")),
                "settle that, or end the task all the same with --done --because \"WHY\"",
            ));
        }
        // A reason that came with --drop or --accept, and that nothing else calls for, is theirs.
        let because = if owed.is_empty() && has_other_use { None } else { because };
        self.notices.extend(owed.iter().map(|owed| format!("Finished although {owed}.")));
        if self.state().build().iter().any(|it| it.status != CheckStatus::Passed) {
            self.notices.push("The build has not passed, so `audit --release` will fail.".into());
        }
        self.changes.push(match &because {
            Some(why) => format!("Done: {why}"),
            None => "Done".into(),
        });
        self.record.books.done = Some(Completion { because });
        self.record.next = None;
        self.record.books.answered.clear();
        self.record.books.conditions = Conditions::default();
        Ok(())
    }

    /// What a reason can excuse at the end of a task. An open approval or blocker is refused.
    fn owed_at_the_end(&self) -> Result<Vec<String>, Refusal> {
        let task_state = self.state();
        let approvals =
            task_state.approvals().into_iter().filter(|approval| approval.status.is_open());
        let approvals = approvals.map(|it| format!("{} ({})", it.id, it.status));
        let open = approvals.chain(task_state.blockers().into_iter().map(|it| it.id));
        let open = words::some_of(open, 20);
        if !open.is_empty() {
            return Err(Refusal::new(
                ErrorCode::StillOpen,
                format!("the task cannot be done while these are open: {open}"),
                "record the user's yes with `approve`, or end what no longer applies with --drop ID \
                 --because \"WHY\"",
            ));
        }
        // What had passed when the work landed is not asked for again.
        let has_landed = self.context.observed.landing.is_some();
        let unproven =
            task_state.contract.checks.iter().zip(task_state.checks()).filter(|(check, it)| {
                it.status != CheckStatus::Passed
                    && !(has_landed && task_state.last_passed(check, it.status))
            });
        let unproven = unproven.map(|(_, standing)| standing);
        let cleanup = self.record.items_of(ItemKind::Cleanup);
        let live = self.record.books.ownership.dispatches.iter();
        let unreadable = task_state.contract.unreadable.iter().map(|place| &place.path);
        let observed = self.context.observed;
        let missing = observed.missing.iter().filter(|_| observed.closed_out.is_none());
        let missing = missing.map(|missing| &missing.path);
        let steps = task_state.contract.plan.iter().flat_map(wtk_model::Plan::open_steps);
        // A workflow that has closed its plan has had its say on the steps that it left open.
        let steps = steps.filter(|_| task_state.contract.closed.is_none());
        let present = digests(&terms(&task_state.contract));
        let recorded = self.record.books.baseline.iter().flat_map(|baseline| &baseline.terms);
        let changed = recorded
            .filter(|(_, it)| !present.contains(it))
            .filter_map(|(name, _)| name.strip_prefix("step "));
        let changed =
            changed.filter(|_| observed.missing.is_empty() && observed.plan_fault.is_none());
        let owed = [
            ("open steps were removed or reworded", words::some_of(changed, 20)),
            ("steps of the plan are open", words::some_of(steps.map(|step| &step.id), 20)),
            (
                "the plan cannot be read",
                words::list(observed.plan_fault.iter().map(|it| &it.source.path)),
            ),
            (
                "checks are not passed",
                words::some_of(unproven.map(|it| format!("{} {}", it.id, it.status)), 20),
            ),
            ("the verifier says FAIL", words::list(task_state.rejection().map(|(_, at)| at))),
            ("no check can be read", words::list(unreadable)),
            ("the contract is gone", words::list(missing)),
            (
                "MCP servers are still on",
                words::list(cleanup.map(|it| format!("{} {}", it.id(), it.text))),
            ),
            ("dispatches are live", words::list(live.map(|dispatch| &dispatch.id))),
        ];
        let owed = owed.into_iter().filter(|(_, which)| !which.is_empty());
        Ok(owed.map(|(what, which)| format!("{what} ({which})")).collect())
    }
}
