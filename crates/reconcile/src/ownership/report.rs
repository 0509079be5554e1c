//! What a recovery says about ownership.

use wtk_model::report::{OwnershipReport, OwnershipState, Recovery, TaskRef};
use wtk_model::{Caller, Effect, Finding, FindingCode, Repair, TaskCommand, words};

use super::machine::{is_fenced, token};
use crate::TaskState;

/// Points to `recover` wherever the token would show: a successor who has it must have recovered.
pub fn withhold_token(recovery: &mut Recovery, task: &TaskRef) {
    let Some(ownership) = &mut recovery.ownership else { return };
    let recover = Repair::on_task(&task.argument, TaskCommand::RecoverAsSuccessor);
    for finding in recovery.findings.iter_mut().filter(|it| it.code == FindingCode::TransferOpen) {
        finding.repair.clone_from(&recover);
    }
    ownership.resume = ownership.token.take().map(|_| recover);
}

impl TaskState<'_> {
    pub(crate) fn ownership(&self) -> Option<OwnershipReport> {
        let ownership = &self.record.books.ownership;
        let token = token(ownership);
        let caller = self.context.caller;
        let may_accept = caller.name != ownership.owner && !is_fenced(ownership, caller);
        let name = caller.name.clone().filter(|_| may_accept);
        let remote = ownership.remote.clone();
        let accept = |token| self.repair(TaskCommand::Accept { token, remote, name });
        Some(OwnershipReport {
            owner: ownership.owner.clone()?,
            state: if token.is_some() { OwnershipState::Offered } else { OwnershipState::Held },
            epoch: ownership.epoch,
            resume: token.clone().map(accept),
            token,
        })
    }

    pub(crate) fn ownership_conflict(&self) -> Option<Finding> {
        let ownership = &self.record.books.ownership;
        if ownership.rivals.is_empty() {
            return None;
        }
        let message = format!(
            "{} each became the owner without seeing the other. Ask the user who is to go on.",
            words::joined(ownership.owner.iter().chain(&ownership.rivals), " and ")
        );
        let take = self.repair(TaskCommand::Take { remote: ownership.remote.clone() });
        Some(Finding::new(FindingCode::OwnershipConflict, Effect::Blocked, message, take))
    }

    /// Whether the remote has said that another accepted the offer: to this agent, or in a checkout
    /// where all else still shows the offer.
    fn has_lost_the_offer(&self) -> bool {
        let (own, now) = (&self.context.block.own_ownership, &self.record.books.ownership);
        let name = &self.context.caller.name;
        let lost_at = name.as_ref().and_then(|name| self.record.ledger.too_late.get(name));
        let is_too_late = lost_at == Some(&now.epoch) && now.offer.is_none();
        *name != now.owner && (is_too_late || (own.offer.is_some() && own.owner != now.owner))
    }

    pub(crate) fn ownership_findings(&self) -> Vec<Finding> {
        let ownership = &self.record.books.ownership;
        let Some(OwnershipReport { owner, resume, .. }) = self.ownership() else {
            return Vec::new();
        };
        let mut findings = Vec::from_iter(self.ownership_conflict());
        let take = self.repair(TaskCommand::Take { remote: ownership.remote.clone() });
        if is_fenced(ownership, self.context.caller) {
            let message = format!(
                "You handed this task over, and {owner} owns it. Stop, unless the user says that \
                 {owner} is gone."
            );
            findings.push(Finding::new(FindingCode::NotOwner, Effect::Blocked, message, take));
        } else if self.has_lost_the_offer() {
            let message = format!(
                "{owner} accepted the offer first, and owns the task. Stop, unless the user says \
                 that {owner} is gone."
            );
            findings.push(Finding::new(FindingCode::NotOwner, Effect::Blocked, message, take));
        }
        if let (Some(offer), Some(accept)) = (&ownership.offer, resume) {
            let Caller { name, session } = self.context.caller;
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
            findings.push(Finding::new(
                FindingCode::TransferOpen,
                Effect::Blocked,
                message,
                accept,
            ));
        }
        findings
    }
}
