//! What a recovery says about ownership.

use wtk_model::report::{OwnershipReport, OwnershipState, Recovery};
use wtk_model::{Caller, Effect, Finding, FindingCode, Offer, Repair, Taker, TaskCommand, words};

use super::machine::{is_fenced, token};
use crate::TaskState;

/// Gives `recover` wherever the token would show: a successor who has it must have recovered.
pub fn withhold_token(recovery: &mut Recovery, recover: Repair) {
    let Some(ownership) = &mut recovery.ownership else { return };
    for finding in &mut recovery.findings {
        if matches!(finding.repair.task_command(), Some(TaskCommand::Accept(..))) {
            finding.set_repair(recover.clone());
        }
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
        let accept =
            |token| self.repair(TaskCommand::Accept(token, Taker { name, ..self.taker() }));
        Some(OwnershipReport {
            owner: ownership.owner.clone()?,
            state: if token.is_some() { OwnershipState::Offered } else { OwnershipState::Held },
            epoch: ownership.epoch,
            resume: token.clone().map(accept),
            token,
        })
    }

    /// The caller, as the one to take a step of ownership.
    pub(crate) fn taker(&self) -> Taker {
        let remote = self.record.books.ownership.remote.clone();
        Taker { name: self.context.caller.name.clone(), remote }
    }

    /// A finding that ends when the user gives the task to the caller.
    fn for_the_taking(&self, code: FindingCode, situation: &str, question: String) -> Finding {
        let message = format!("{situation} Only the user's word allows `transfer take`.");
        let take = self.repair(TaskCommand::Take(self.taker()));
        Finding::new(code, Effect::Blocked, message, take).asking(question)
    }

    pub(crate) fn ownership_conflict(&self) -> Option<Finding> {
        let ownership = &self.record.books.ownership;
        if ownership.rivals.is_empty() {
            return None;
        }
        let owners = || ownership.owner.iter().chain(&ownership.rivals);
        let situation = format!(
            "{} each became the owner without seeing the other.",
            words::joined(owners(), " and ")
        );
        let question =
            format!("Who is to go on with the task: {}?", words::joined(owners(), " or "));
        Some(self.for_the_taking(FindingCode::OwnershipConflict, &situation, question))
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
        let not_owner = |situation: String| {
            let question = format!("Is {owner} gone, and am I to take the task over?");
            self.for_the_taking(FindingCode::NotOwner, &situation, question)
        };
        if is_fenced(ownership, self.context.caller) {
            findings
                .push(not_owner(format!("You handed this task over, and {owner} owns it. Stop.")));
        } else if self.has_lost_the_offer() {
            findings.push(not_owner(format!(
                "{owner} accepted the offer first, and owns the task. Stop."
            )));
        }
        if let (Some(offer), Some(accept)) = (&ownership.offer, resume) {
            findings.push(self.transfer_open(&owner, offer, accept));
        }
        findings
    }

    fn transfer_open(&self, owner: &str, offer: &Offer, accept: Repair) -> Finding {
        let Caller { name, session, .. } = self.context.caller;
        let reason = words::quoted(&words::clip(&offer.reason, 300));
        let offered = format!("{owner} offers the task to {}: {reason}.", offer.to);
        let open = |then: &str, repair| {
            let message = format!("{offered} {then}");
            Finding::new(FindingCode::TransferOpen, Effect::Blocked, message, repair)
        };

        if offer.content == self.on_offer() {
            // After a compaction it may not remember, and the repair reads as its own to run.
            let is_own_session = name.is_none() && session.is_some() && *session == offer.session;
            let own = if is_own_session {
                " If the offer is yours, wait or run `transfer abort`."
            } else {
                ""
            };
            return open(&format!("Nobody works on it until a successor accepts.{own}"), accept);
        }
        let differs = "The code or the contract here is not what was offered";
        if name.as_deref() == Some(owner) {
            let abort = self.repair(TaskCommand::Abort(self.taker()));
            return open(
                &format!("{differs}, so nobody can accept. Abort, and offer again."),
                abort,
            );
        }
        let situation = format!(
            "{offered} {differs}: get that first, or have the owner abort and offer again."
        );
        let question = format!("Am I to take the task from {owner} with what is here now?");
        self.for_the_taking(FindingCode::TransferOpen, &situation, question)
    }
}
