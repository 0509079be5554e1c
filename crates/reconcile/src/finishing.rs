//! When work is over: it was ended, its own files close it, or it has landed on the default branch.

use wtk_model::report::Landed;
use wtk_model::{CheckStatus, Effect, Finding, FindingCode, ItemKind, TaskCommand};

use crate::{BlockState, TaskContext, TaskState, has_only_rules};

impl TaskState<'_> {
    /// Why the task counts as finished, if it does.
    pub fn finished(&self) -> Option<String> {
        let books = &self.record.books;
        // A merge may bring in a request or a blocker that `--done` never saw, and removing or
        // closing a task's files settles none.
        if matches!(self.context.block.state, BlockState::Damaged(_))
            || self.record.outline().is_waiting
        {
            return None;
        }
        if let Some(done) = &books.done {
            return match &done.because {
                Some(because) => Some(format!("It was marked done: {because}")),
                None if self.weakened().is_empty() => Some("It was marked done".into()),
                None => None,
            };
        }
        if let Some(commit) = &self.context.observed.closed_out {
            return Some(format!(
                "Commit {} removed its files after they were proven",
                commit.id.short()
            ));
        }
        // Another workflow knows nothing of what we have proven.
        let has_failure = self.contract.plan.is_some()
            && self.record.ledger.marks.values().any(|it| it.failed.is_some());
        if let Some(closed) =
            self.contract.closed.as_ref().filter(|_| !books.is_reopened && !has_failure)
        {
            return Some(format!("{} ({})", closed.text, closed.source));
        }
        if books.baseline.is_none() && self.is_verified() {
            return Some("Its verification report passes".into());
        }
        None
    }

    /// Whether a verifier has passed the task, or else every check is passed with no word against it.
    pub fn is_proven(&self) -> bool {
        let checks = self.checks();
        let all_passed =
            !checks.is_empty() && checks.iter().all(|it| it.status == CheckStatus::Passed);
        self.is_verified()
            || (all_passed && self.rejection().is_none() && self.weakened().is_empty())
    }

    /// Whether this is the project's own handoff, and has at most rules: its record says nothing of
    /// any work, and its notes do not either.
    pub(crate) fn is_no_work(&self) -> bool {
        let TaskContext { task, notes, block, .. } = self.context;
        let has_notes = !notes.text.is_empty() || notes.sibling.is_some();
        let has_rules =
            (block.revision.is_some() || block.state == BlockState::Present) && !has_notes;
        task.id.is_project() && has_only_rules(self.record, block) && (notes.is_idle || has_rules)
    }

    /// Set once the default branch has the work of the recorded one.
    pub fn landed(&self) -> Option<Landed> {
        let landing = self.context.observed.landing.as_ref()?;
        let mut checks = self.contract.checks.iter().zip(self.checks());
        let is_settled = checks.all(|(check, standing)| self.last_passed(check, standing.status))
            && self.approvals().iter().all(|approval| !approval.status.is_open())
            && self.blockers().is_empty()
            && self.weakened().is_empty()
            && self.rejection().is_none();
        Some(Landed { on: landing.on.clone(), is_settled })
    }

    pub(crate) fn work_landed(&self, Landed { on, is_settled }: &Landed) -> Finding {
        let recorded = self.record.books.baseline.as_ref().and_then(|it| it.git.as_ref());
        let branch = recorded.and_then(|git| git.branch.as_deref()).unwrap_or_default();
        let books = &self.record.books;
        let owes_nothing = books.ownership.dispatches.is_empty()
            && self.record.items_of(ItemKind::Cleanup).next().is_none();
        let command =
            if *is_settled && owes_nothing { TaskCommand::Finish } else { TaskCommand::SetNext };
        let message = format!(
            "The work of branch {branch} has landed on {on}. End the task with --done, or give it a new --next."
        );
        Finding::new(FindingCode::WorkLanded, Effect::Info, message, self.repair(command))
    }
}
