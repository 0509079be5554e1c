//! One owner at a time: who may write, and the steps by which a task or its work changes hands.

mod machine;
mod request;
mod shared;
mod work;

use wtk_model::report::{Ownership, OwnershipState, Recovery, TaskRef};
use wtk_model::{
    Caller, CheckStatus, Code, Custody, Detail, Digest, Effect, Finding, Record, Timestamp,
    Verdict, words,
};

use self::machine::{Moment, advance, is_fenced, token};
pub use self::request::Step;
use self::shared::remote_flag;
pub use self::shared::{take_local_step, take_shared_step};
use crate::Objection::{Blocked, Conflict, Invalid};
use crate::checkpoint::put;
use crate::terms::{digests, terms};
use crate::{Amended, Case, Refusal};

/// The caller's name, without which no step is taken.
pub fn require_name(caller: &Caller) -> Result<&str, Refusal> {
    caller.name.as_deref().ok_or_else(|| {
        let help = "add --as NAME, or set WTK_HANDOFF_AGENT";
        Invalid.because("missing-name", "transfers and dispatches need the agent's name", help)
    })
}

/// Refuses a caller who has handed the task over.
pub fn require_unfenced(custody: &Custody, caller: &Caller) -> Result<(), Refusal> {
    if !is_fenced(custody, caller) {
        return Ok(());
    }
    let owner = custody.owner.as_deref().unwrap_or("another agent");
    Err(Conflict.because(
        "not-owner",
        format!("you handed this task over, and {owner} owns it now"),
        "stop working on it",
    ))
}

/// Refuses a checkpoint, proof or dispatch by a former owner, or by anyone while an offer is out.
pub fn require_open(custody: &Custody, caller: &Caller) -> Result<(), Refusal> {
    require_unfenced(custody, caller)?;
    custody.offer.as_ref().map_or(Ok(()), |offer| {
        Err(Conflict.because(
            "frozen",
            format!("the task is frozen: it is on offer to {}", offer.to),
            "the successor runs `recover` and `transfer accept`, or the owner runs `transfer abort`",
        ))
    })
}

/// Takes `step` from `custody`, which is the record's own or the newer one that a remote has.
fn take_step(
    case: &Case<'_>,
    custody: &Custody,
    step: &Step,
    at: Timestamp,
) -> Result<Custody, Refusal> {
    let caller = case.situation.caller;
    let name = require_name(caller)?;
    if let Step::Offer { slices, .. } = step {
        slices.iter().try_for_each(|slice| case.slice(slice).map(drop))?;
    }
    let (content, slices) = (case.on_offer(), &case.contract.slices[..]);
    let next = advance(custody, step, &Moment { caller, name, at, content, slices })?;
    case.allows(step)?;
    Ok(next)
}

/// The record once `step` has led to `custody`.
pub fn record_step(case: &Case<'_>, step: &Step, custody: Custody) -> Result<Amended, Refusal> {
    let mut record: Record = case.record.clone();
    let mut changes = vec![step.describe(&custody)];
    record.facts.custody = custody;
    if let Step::Offer { slices, incomplete: true, reason, .. } = step {
        let batch = if slices.is_empty() { "The work".into() } else { words::list(slices) };
        let unproven = case.unproven(slices)?;
        let why = if unproven.is_empty() { words::clip(reason, 200) } else { unproven };
        let until = "the successor has taken stock of what is unfinished".into();
        let text = format!("{batch} was offered unfinished: {why}");
        let (id, _) = put(&mut record, text.clone(), Detail::Blocker { until })?;
        changes.push(format!("Added {id}: {text}"));
    }
    Ok(Amended { record, changes })
}

/// Points to `recover` wherever the token would show: a successor who has it must have recovered.
pub fn withhold_token(recovery: &mut Recovery, task: &TaskRef) {
    let Some(ownership) = &mut recovery.ownership else { return };
    let recover = format!("wtk-handoff recover {} --as NEW-NAME", task.argument);
    for finding in recovery.findings.iter_mut().filter(|it| it.code == Code::TransferOpen) {
        finding.repair.clone_from(&recover);
    }
    ownership.resume = ownership.token.take().map(|_| recover);
}

impl Case<'_> {
    /// The conditions that a step has beyond ownership.
    fn allows(&self, step: &Step) -> Result<(), Refusal> {
        let finished = self.finished().is_some();
        match step {
            Step::Offer { .. } | Step::Dispatch { .. } if finished => Err(Blocked.because(
                "finished",
                "the task is finished",
                format!(
                    "reopen it with `{}`",
                    self.command("checkpoint", "--next \"NEXT ACTION\"")
                ),
            )),
            Step::Offer { .. } if self.record.facts.baseline.is_none() => Err(Blocked.because(
                "no-checkpoint",
                "there is no checkpoint for a successor to recover",
                format!("run `{}`", self.command("checkpoint", "--next \"NEXT ACTION\"")),
            )),
            Step::Offer { slices, incomplete: false, .. } => match self.unproven(slices)? {
                none if none.is_empty() => Ok(()),
                unproven => Err(Blocked.because(
                    "unproven-slice",
                    format!("only finished slices can be offered: {unproven}"),
                    format!(
                        "run `{}`, or offer them as unfinished with --incomplete",
                        self.command("prove", format!("--slice {}", slices.join(",")))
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
                Err(Blocked.because("blocked", message, format!("then run `{}`", cause.repair)))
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

    pub(crate) fn ownership(&self) -> Option<Ownership> {
        let custody = &self.record.facts.custody;
        let token = token(custody);
        let remote = remote_flag(custody);
        let caller = self.situation.caller;
        let may_accept = caller.name != custody.owner && !is_fenced(custody, caller);
        let name = caller.name.as_deref().filter(|_| may_accept);
        let name = words::shell_word(name.unwrap_or("YOUR-NAME"));
        let accept =
            |token| self.command("transfer accept", format!("--token {token}{remote} --as {name}"));
        Some(Ownership {
            owner: custody.owner.clone()?,
            state: if token.is_some() { OwnershipState::Offered } else { OwnershipState::Held },
            epoch: custody.epoch,
            resume: token.as_ref().map(accept),
            token,
        })
    }

    pub(crate) fn custody_findings(&self) -> Vec<Finding> {
        let custody = &self.record.facts.custody;
        let Some(Ownership { owner, resume, .. }) = self.ownership() else { return Vec::new() };
        let mut findings = Vec::new();
        if is_fenced(custody, self.situation.caller) {
            let message = format!(
                "You handed this task over, and {owner} owns it. Stop, unless the user says that \
                 {owner} is gone."
            );
            let remote = remote_flag(custody);
            let flags = format!("--source \"WHERE THE USER SAID SO\"{remote} --as YOUR-NAME");
            let take = self.command("transfer take", flags);
            findings.push(Finding::new(Code::NotOwner, Effect::Blocked, message, take));
        }
        if let (Some(offer), Some(accept)) = (&custody.offer, resume) {
            let Caller { name, session } = self.situation.caller;
            let is_own_session = session.is_some() && *session == offer.session;
            let then = if offer.content != self.on_offer() {
                "The code or the contract here is not what was offered: get that first, or have \
                 the owner abort and offer again."
            } else if name.is_none() && is_own_session {
                // After a compaction it may not remember, and the repair reads as its own to run.
                "Nobody works on it until a successor accepts. If the offer is yours, wait or run \
                 `transfer abort`."
            } else {
                "Nobody works on it until a successor accepts."
            };
            let reason = words::sentence(&words::clip(&offer.reason, 300));
            let message = format!("{owner} offers the task to {}: {reason} {then}", offer.to);
            findings.push(Finding::new(Code::TransferOpen, Effect::Blocked, message, accept));
        }
        findings
    }
}
