//! The record that a checkpoint leaves. Whatever the request omits carries forward.

mod accept;
mod baseline;
mod checkout;
mod done;
mod guards;
mod items;
mod next;
mod request;

use wtk_model::{
    ErrorCode, FindingCode, Following, Fork, ItemId, Record, TaskId, Timestamp, Witness, words,
};

pub(crate) use self::items::put;
pub use self::request::{CheckpointRequest, Complexity};
use crate::results::note_met;
use crate::text::{clean, clean_optional};
use crate::{Amended, Refusal, TaskContext, TaskState};

/// What a checkpoint would do.
#[derive(Clone, Debug)]
pub struct CheckpointOutcome {
    /// The new record.
    pub amended: Amended,
    /// The items that are new.
    pub added: Vec<ItemId>,
    /// Those of the changes that only repeat a text of the request.
    pub echoes: Vec<String>,
    /// What the caller should know about how the request was taken.
    pub notices: Vec<String>,
}

/// What a checkpoint needs to know beyond its task.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    /// The task that the request's `active` names.
    pub active: Option<TaskId>,
    /// The plan that the request's `plan` names.
    pub following: Option<Following>,
    /// Where this branch left the default one.
    pub fork: Option<Fork>,
    /// The time.
    pub now: Timestamp,
    /// What shows that the user asked for the drops.
    pub witness: Option<Witness>,
}

/// A checkpoint in the making.
struct Checkpointing<'a> {
    /// The task before it.
    before: &'a TaskState<'a>,
    context: TaskContext<'a>,
    request: &'a CheckpointRequest,
    setting: &'a Setting,
    record: Record,
    /// The findings that the request accepts.
    accepted: Vec<FindingCode>,
    changes: Vec<String>,
    echoes: Vec<String>,
    added: Vec<ItemId>,
    notices: Vec<String>,
}

/// Applies `request`, and renews as much of the baseline as it speaks for.
pub fn checkpoint(
    task_state: &TaskState<'_>,
    request: &CheckpointRequest,
    setting: &Setting,
) -> Result<CheckpointOutcome, Refusal> {
    let mut checkpointing = Checkpointing {
        before: task_state,
        context: task_state.context,
        request,
        setting,
        record: task_state.record.clone(),
        accepted: Vec::new(),
        changes: Vec::new(),
        echoes: Vec::new(),
        added: Vec::new(),
        notices: Vec::new(),
    };
    checkpointing.drop_items()?;
    checkpointing.add_items()?;
    checkpointing.add_guards()?;
    if checkpointing.is_about_rules() {
        checkpointing.keep_only_rules()?;
    } else {
        checkpointing.state_position()?;
    }

    let Checkpointing { mut record, mut changes, echoes, added, notices, .. } = checkpointing;
    if is_only_later(task_state.record, &mut record) {
        record.clone_from(task_state.record);
    } else if changes.is_empty() {
        changes.push("Renewed the baseline".into());
    }
    Ok(CheckpointOutcome { amended: Amended { record, changes }, added, echoes, notices })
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

    fn state_position(&mut self) -> Result<(), Refusal> {
        self.accept()?;
        self.follow()?;
        self.state_approach()?;
        self.point_to()?;
        self.set_next()?;
        let checks = self.state().checks();
        note_met(&mut self.record, &checks);
        self.finish()?;
        self.point_out_holds();
        self.renew_baseline();
        Ok(())
    }

    /// Whether the request gives the project rules, where it has no work of its own in hand.
    fn is_about_rules(&self) -> bool {
        let books = &self.record.books;
        let has_no_file =
            self.context.observed.missing.iter().any(|it| it.path == self.context.task.handoff);
        let is_over = (books.done.is_some() || has_no_file) && self.request.drop.0.is_empty();
        self.context.task.id.is_project()
            && self.request.has_only_rules()
            && (books.baseline.is_none() || is_over)
    }

    fn keep_only_rules(&mut self) -> Result<(), Refusal> {
        self.finish()?;
        let Record { next, books, .. } = &mut self.record;
        (*next, books.baseline, books.active, books.done) = (None, None, None, None);
        Ok(())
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
        let change = format!("{label}: {}", words::clip(&text, 200));
        self.echoes.push(change.clone());
        self.changes.push(change);
        *field = Some(text);
        Ok(true)
    }

    fn state_approach(&mut self) -> Result<(), Refusal> {
        let request = self.request;
        let stated = self.set("Objective", request.objective.as_deref(), |it| &mut it.objective)?;
        let contract = self.context.contract;
        if let (true, Some(own), None) = (stated, &contract.objective, &contract.plan) {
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

    /// The context has the contract of the new plan already.
    fn follow(&mut self) -> Result<(), Refusal> {
        let Some(following) = self.setting.following.clone() else { return Ok(()) };
        let task = &self.context.task.id;
        if !task.is_private() {
            let message =
                format!("--plan is for private tasks, and {} is a {} task", task.name, task.layout);
            return Err(Refusal::new(
                ErrorCode::Usage,
                message,
                "give the task that follows the plan a name of its own",
            ));
        }
        let path = clean("--plan", &following.plan.path)?;
        let old = self.record.books.following.replace(following).map(|it| it.plan.path);
        if old.as_ref() != Some(&path) {
            self.changes.push(format!("Follows {path}"));
            // The objective that was stated for another plan is not this one's.
            self.record.objective.take_if(|_| old.is_some());
        }
        Ok(())
    }

    fn point_to(&mut self) -> Result<(), Refusal> {
        let Some(active) = self.setting.active.clone() else { return Ok(()) };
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
}
