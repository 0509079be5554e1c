//! The record that a checkpoint leaves. Whatever the request omits carries forward.

mod baseline;
mod items;
mod next;
mod request;

use wtk_model::{CheckStatus, Completion, ErrorCode, ItemId, Record, TaskId, Timestamp, words};

pub(crate) use self::items::put;
pub use self::request::{CheckpointRequest, Complexity};
use crate::results::note_met;
use crate::text::clean_optional;
use crate::{Amended, Refusal, TaskContext, TaskState};

/// What a checkpoint would do.
#[derive(Clone, Debug)]
pub struct CheckpointOutcome {
    /// The new record.
    pub amended: Amended,
    /// The items that are new.
    pub added: Vec<ItemId>,
    /// What the caller should know about how the request was taken.
    pub notices: Vec<String>,
}

/// A checkpoint in the making.
struct Checkpointing<'a> {
    context: TaskContext<'a>,
    request: &'a CheckpointRequest,
    now: Timestamp,
    record: Record,
    changes: Vec<String>,
    added: Vec<ItemId>,
    notices: Vec<String>,
}

/// Applies `request` and renews the baseline. `active` is the task that its `active` names.
pub fn checkpoint(
    task_state: &TaskState<'_>,
    request: &CheckpointRequest,
    active: Option<TaskId>,
    now: Timestamp,
) -> Result<CheckpointOutcome, Refusal> {
    let mut checkpointing = Checkpointing {
        context: task_state.context,
        request,
        now,
        record: task_state.record.clone(),
        changes: Vec::new(),
        added: Vec::new(),
        notices: Vec::new(),
    };
    checkpointing.drop_items()?;
    checkpointing.add_items()?;
    checkpointing.state_approach()?;
    checkpointing.point_to(active)?;
    checkpointing.set_next()?;
    let checks = checkpointing.state().checks();
    note_met(&mut checkpointing.record, &checks);
    checkpointing.finish()?;
    checkpointing.point_out_holds();
    checkpointing.renew_baseline();

    let Checkpointing { mut record, mut changes, added, notices, .. } = checkpointing;
    if is_only_later(task_state.record, &mut record) {
        record.clone_from(task_state.record);
    } else if changes.is_empty() {
        changes.push("Renewed the baseline".into());
    }
    Ok(CheckpointOutcome { amended: Amended { record, changes }, added, notices })
}

/// Whether `new` differs from `old` in nothing but the time of its checkpoint.
fn is_only_later(old: &Record, new: &mut Record) -> bool {
    let (Some(then), Some(baseline)) = (&old.books.baseline, &mut new.books.baseline) else {
        return false;
    };
    let now = std::mem::replace(&mut baseline.at, then.at);
    let same = old == new;
    if let Some(baseline) = &mut new.books.baseline {
        baseline.at = now;
    }
    same
}

impl Checkpointing<'_> {
    fn state(&self) -> TaskState<'_> {
        self.context.with(&self.record)
    }

    /// Sets one of the record's single texts, if the request gives it, and says whether it changed.
    fn set(
        &mut self,
        label: &str,
        text: Option<&str>,
        field: impl FnOnce(&mut Record) -> &mut Option<String>,
    ) -> Result<bool, Refusal> {
        let text = clean_optional(&format!("--{}", label.to_lowercase()), text)?;
        let field = field(&mut self.record);
        let Some(text) = text.filter(|text| Some(text) != field.as_ref()) else { return Ok(false) };
        self.changes.push(format!("{label}: {}", words::clip(&text, 200)));
        *field = Some(text);
        Ok(true)
    }

    fn state_approach(&mut self) -> Result<(), Refusal> {
        let request = self.request;
        let stated = self.set("Objective", request.objective.as_deref(), |it| &mut it.objective)?;
        if let (true, Some(own)) = (stated, &self.context.contract.objective) {
            self.notices.push(format!("The objective at {} stands above --objective.", own.source));
        }
        let complexity = request.complexity.map(<&str>::from);
        self.set("Complexity", complexity, |it| &mut it.approach.complexity)?;
        self.set("Risk", request.risk.as_deref(), |it| &mut it.approach.risk)?;
        self.set("Topology", request.topology.as_deref(), |it| &mut it.approach.topology)?;
        self.set("Review", request.review.as_deref(), |it| &mut it.approach.review)?;
        if request.review.is_some() {
            self.record.books.reviewed = Some(self.state().under_review());
        }
        Ok(())
    }

    fn point_to(&mut self, active: Option<TaskId>) -> Result<(), Refusal> {
        let Some(active) = active else { return Ok(()) };
        if !self.context.task.id.is_project() || active.is_project() {
            return Err(Refusal::new(
                ErrorCode::Usage,
                "--active points from the project's own handoff to a feature",
                "run `wtk-handoff checkpoint project --active FEATURE`",
            ));
        }
        if self.record.books.active.as_ref() != Some(&active) {
            self.changes.push(format!("Active: {}", active.name));
        }
        self.record.books.active = Some(active);
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Refusal> {
        let because = clean_optional("--because", self.request.because.as_deref())?;
        if !self.request.done {
            if because.is_some() && self.request.drop.ids().next().is_none() {
                let help = "it gives the reason for --drop or --done";
                return Err(Refusal::new(ErrorCode::Usage, "--because stands alone", help));
            }
            return Ok(());
        }
        if self.record.books.done.is_some() {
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
        // A reason that came with --drop, and that nothing else calls for, is that of the drop.
        let is_of_the_drop = owed.is_empty() && self.request.drop.ids().next().is_some();
        let because = if is_of_the_drop { None } else { because };
        self.notices.extend(owed.iter().map(|owed| format!("Finished although {owed}.")));
        self.changes.push(match &because {
            Some(why) => format!("Done: {why}"),
            None => "Done".into(),
        });
        self.record.books.done = Some(Completion { because });
        self.record.next = None;
        self.record.books.conditions = wtk_model::Conditions::default();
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
        let unproven =
            task_state.checks().into_iter().filter(|it| it.status != CheckStatus::Passed);
        let cleanup = self.record.items_of(wtk_model::ItemKind::Cleanup);
        let live = self.record.books.ownership.dispatches.iter();
        let unreadable = task_state.contract.unreadable.iter().map(|place| &place.path);
        let missing = self.context.observed.missing.iter().map(|missing| &missing.path);
        let owed = [
            (
                "checks are not passed",
                words::some_of(unproven.map(|it| format!("{} {}", it.id, it.status)), 20),
            ),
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
