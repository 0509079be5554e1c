//! One owner at a time: who may write, and the steps by which a task or its work changes hands.

mod machine;
mod report;
mod request;
mod shared;
mod work;

use wtk_model::{
    Caller, CheckStatus, Detail, Digest, ErrorCode, Ownership, Record, TaskCommand, Timestamp,
    Verdict, words,
};

use self::machine::{Moment, advance, is_fenced};
pub use self::report::withhold_token;
pub use self::request::Step;
pub use self::shared::{take_local_step, take_shared_step};
use crate::checkpoint::put;
use crate::terms::{digests, terms};
use crate::{Amended, Refusal, TaskState};

/// The caller's name, without which no step is taken.
pub fn require_name(caller: &Caller) -> Result<&str, Refusal> {
    caller.name.as_deref().ok_or_else(|| {
        let help = "add --as NAME, or set WTK_HANDOFF_AGENT";
        Refusal::new(ErrorCode::MissingName, "transfers and dispatches need the agent's name", help)
    })
}

/// Refuses a caller who has handed the task over.
pub fn require_unfenced(ownership: &Ownership, caller: &Caller) -> Result<(), Refusal> {
    if !is_fenced(ownership, caller) {
        return Ok(());
    }
    let owner = ownership.owner.as_deref().unwrap_or("another agent");
    Err(Refusal::new(
        ErrorCode::NotOwner,
        format!("you handed this task over, and {owner} owns it now"),
        "stop working on it",
    ))
}

/// Refuses a checkpoint, proof or dispatch by a former owner, or by anyone while an offer is out.
pub fn require_open(ownership: &Ownership, caller: &Caller) -> Result<(), Refusal> {
    require_unfenced(ownership, caller)?;
    let Some(offer) = &ownership.offer else { return Ok(()) };
    Err(Refusal::new(
        ErrorCode::Frozen,
        format!("the task is frozen: it is on offer to {}", offer.to),
        "the successor runs `recover` and `transfer accept`, or the owner runs `transfer abort`",
    ))
}

/// The ownership that `step` leads to.
fn take_step(task_state: &TaskState<'_>, step: &Step, at: Timestamp) -> Result<Ownership, Refusal> {
    let ownership = &task_state.record.books.ownership;
    let caller = task_state.context.caller;
    let name = require_name(caller)?;
    if let Step::Offer { slices, .. } = step {
        slices.iter().try_for_each(|slice| task_state.slice(slice).map(drop))?;
    }
    if let Step::Update { id, .. } = step
        && let Some(refusal) = task_state.renumbered(id)
    {
        return Err(refusal);
    }
    let (content, slices) = (task_state.on_offer(), &task_state.contract.slices[..]);
    let next = advance(ownership, step, &Moment { caller, name, at, content, slices })?;
    task_state.allows(step)?;
    Ok(next)
}

/// The record once `step` has led to `ownership`.
pub fn record_step(
    task_state: &TaskState<'_>,
    step: &Step,
    ownership: Ownership,
) -> Result<Amended, Refusal> {
    let mut record: Record = task_state.record.clone();
    let mut changes = vec![step.describe(&ownership)];
    record.books.ownership = ownership;
    // The work that is sent may be newer than the last checkpoint, and must be missed all the same.
    if let (Step::Offer { with_work: true, .. }, Some(now)) = (step, task_state.git_now()) {
        let recorded = record.books.baseline.as_ref().and_then(|it| it.git.as_ref());
        let is_seen =
            recorded.into_iter().chain(&record.books.watched).any(|it| it.content == now.content);
        if !is_seen && !now.content.changes.is_empty() {
            record.books.watched.push(now);
        }
    }
    if let Step::Offer { slices, incomplete: true, reason, .. } = step {
        let batch = if slices.is_empty() { "The work".into() } else { words::list(slices) };
        let unproven = task_state.unproven(slices)?;
        let why = if unproven.is_empty() { words::clip(reason, 200) } else { unproven };
        let until = "the successor has taken stock of what is unfinished".into();
        let text = format!("{batch} was offered unfinished: {why}");
        let (id, _) = put(&mut record, text.clone(), Detail::Blocker { until })?;
        changes.push(format!("Added {id}: {text}"));
    }
    Ok(Amended { record, changes })
}

impl TaskState<'_> {
    /// The conditions that a step has beyond ownership.
    fn allows(&self, step: &Step) -> Result<(), Refusal> {
        let finished = self.finished().is_some();
        match step {
            Step::Offer { .. } | Step::Dispatch { .. } if finished => Err(Refusal::new(
                ErrorCode::Finished,
                "the task is finished",
                format!("reopen it with `{}`", self.repair(TaskCommand::SetNext)),
            )),
            Step::Offer { .. } if self.record.books.baseline.is_none() => Err(Refusal::new(
                ErrorCode::NoCheckpoint,
                "there is no checkpoint for a successor to recover",
                format!("run `{}`", self.repair(TaskCommand::SetNext)),
            )),
            Step::Offer { slices, incomplete: false, .. } => match self.unproven(slices)? {
                none if none.is_empty() => Ok(()),
                unproven => Err(Refusal::new(
                    ErrorCode::UnprovenSlice,
                    format!("only finished slices can be offered: {unproven}"),
                    format!(
                        "run `{}`, or offer them as unfinished with --incomplete",
                        self.repair(TaskCommand::ProveSlices(slices.clone()))
                    ),
                )),
            },
            Step::Dispatch { .. } => {
                let recovery = self.recovery();
                let Some(cause) = recovery.findings.first() else { return Ok(()) };
                if recovery.verdict != Verdict::Blocked {
                    return Ok(());
                }
                let message =
                    format!("nothing is dispatched while the task is blocked. {}", cause.message);
                let help = match &cause.question {
                    Some(question) => format!("ask the user: {question}"),
                    None => format!("then run `{}`", cause.repair),
                };
                Err(Refusal::new(ErrorCode::Blocked, message, help))
            }
            _ => Ok(()),
        }
    }

    /// What keeps `slices` from being finished, as a phrase; empty if nothing does.
    fn unproven(&self, slices: &[String]) -> Result<String, Refusal> {
        let checks = self.checks();
        let mut unproven = Vec::new();
        for slice in slices {
            let ids = self.slice(slice)?;
            if ids.is_empty() {
                unproven.push(format!("{slice} has no check"));
            }
            let own =
                checks.iter().filter(|it| it.status != CheckStatus::Passed && ids.contains(&it.id));
            unproven.extend(own.map(|check| format!("{} is {}", check.id, check.status)));
        }
        Ok(words::some_of(unproven, 20))
    }

    /// A digest of what an offer hands over: the code and the contract.
    fn on_offer(&self) -> Digest {
        let code = Digest::of(self.fingerprint().map(|fingerprint| fingerprint.0.as_str()));
        Digest::combine([code].into_iter().chain(digests(&terms(&self.contract))))
    }
}
