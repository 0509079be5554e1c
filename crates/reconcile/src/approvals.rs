//! Where approvals and blockers stand. Git proves code state, never approval.

use std::collections::BTreeSet;

use wtk_model::report::{Approval, ApprovalStatus, Blocker, RECEIPT};
use wtk_model::{Answer, Cover, Detail, Digest, Grant, Item, ReceiptCover, Says, words};

use crate::TaskState;
use crate::terms::{digests, terms};

/// The scope of a receipt that states none.
const WHOLE_CONTRACT: &str = "The contract as written";
const NO_WITNESS: &str = "its grant has no witness, and the project's settings ask for one";

impl TaskState<'_> {
    /// The contract's receipt and the record's approvals.
    pub(crate) fn approvals(&self) -> Vec<Approval> {
        let asked = self.record.items.iter().filter_map(|item| match &item.detail {
            Detail::Approval(answer) => Some(self.approval(item, self.best_grant(item, answer))),
            _ => None,
        });
        self.receipt().into_iter().chain(asked).collect()
    }

    /// Of two grants that did not see each other, one that still holds is enough.
    fn best_grant<'a>(&'a self, item: &Item, shown: &'a Answer) -> &'a Answer {
        let holds = |answer: &&Answer| matches!(answer, Answer::Granted(grant) if self.standing_of(grant).0 == ApprovalStatus::Granted);
        if !matches!(shown, Answer::Granted(_)) || holds(&shown) {
            return shown;
        }
        let mut others =
            self.record.facts_behind(&item.id().to_string()).skip(1).filter_map(|fact| match &fact
                .says
            {
                Says::Item(Item { detail: Detail::Approval(answer), .. }) => Some(answer),
                _ => None,
            });
        others.find(holds).unwrap_or(shown)
    }

    fn approval(&self, item: &Item, answer: &Answer) -> Approval {
        let typed = self.context.block.edits.grants.contains(&item.id());
        let (status, reason) = match answer {
            Answer::Granted(grant) => self.standing_of(grant),
            _ if typed => (ApprovalStatus::Unsupported, None),
            Answer::Pending => (ApprovalStatus::Pending, None),
            Answer::Spent(_) => (ApprovalStatus::Spent, None),
            Answer::Denied(_) => (ApprovalStatus::Denied, None),
            Answer::Withdrawn { because } => (ApprovalStatus::Withdrawn, Some(because.clone())),
        };
        let grant = if let Answer::Granted(grant) = answer { Some(grant) } else { None };
        let said = answer.said().filter(|_| grant.is_some() || !typed);
        Approval {
            id: item.id().to_string(),
            scope: item.text.clone(),
            status,
            source: said.map(|said| said.source.clone()),
            covers: grant.iter().flat_map(|it| &it.covers).map(|it| it.path.clone()).collect(),
            reason,
            once: status == ApprovalStatus::Spent || grant.is_some_and(|grant| grant.is_once),
            witness: said.and_then(|said| said.witness.clone()),
            quote: None,
            guards: item.guards.clone(),
        }
    }

    /// Whether `grant` counts, and if not, why.
    fn standing_of(&self, grant: &Grant) -> (ApprovalStatus, Option<String>) {
        if self.context.needs_witness && grant.said.witness.is_none() {
            return (ApprovalStatus::Unsupported, Some(NO_WITNESS.into()));
        }
        let changed = grant.covers.iter().filter(|cover| !self.still_holds(cover));
        match words::some_of(changed.map(|cover| &cover.path), 3) {
            none if none.is_empty() => (ApprovalStatus::Granted, None),
            paths => (ApprovalStatus::Outdated, Some(format!("{paths} changed"))),
        }
    }

    fn still_holds(&self, cover: &Cover) -> bool {
        let now = self.context.observed.covers.get(&cover.path);
        now.is_some_and(|now| cover.holds.is_subset(now))
    }

    fn receipt(&self) -> Option<Approval> {
        let Some(receipt) = &self.contract.receipt else { return self.removed_receipt() };
        let cover = self.record.books.receipt.as_ref().filter(|it| it.wording == receipt.wording);
        let mut approval = self.standing_of_receipt(receipt.granted, cover);
        approval.source.get_or_insert_with(|| receipt.decision.source.to_string());
        Some(Approval { scope: receipt.scope.clone().unwrap_or(approval.scope), ..approval })
    }

    /// Taking the `Approval` section out of a contract answers nothing.
    fn removed_receipt(&self) -> Option<Approval> {
        // A file that is gone has its own finding.
        let is_whole = self.context.observed.missing.is_empty();
        let cover = self.record.books.receipt.as_ref().filter(|_| is_whole)?;
        let mut approval = self.standing_of_receipt(!cover.terms.is_empty(), Some(cover));
        if approval.status == ApprovalStatus::Pending {
            approval.reason = Some("the contract's Approval section was removed unanswered".into());
        }
        (approval.status.is_open() || cover.renewed.is_some()).then_some(approval)
    }

    fn standing_of_receipt(&self, says_yes: bool, cover: Option<&ReceiptCover>) -> Approval {
        let renewed = cover.and_then(|cover| cover.renewed.clone());
        let witness = cover.and_then(|cover| cover.witness.clone());
        let (status, reason) = if !says_yes && renewed.is_none() {
            (ApprovalStatus::Pending, None)
        } else if self.context.needs_witness && witness.is_none() {
            (ApprovalStatus::Unsupported, Some(NO_WITNESS.into()))
        } else if cover.is_none_or(|it| it.terms.is_subset(&digests(&terms(&self.contract)))) {
            (ApprovalStatus::Granted, None)
        } else {
            let reason = "a term of the contract was removed or reworded";
            (ApprovalStatus::Outdated, Some(reason.into()))
        };
        Approval {
            id: RECEIPT.into(),
            scope: WHOLE_CONTRACT.into(),
            status,
            source: renewed,
            covers: self.contract.files.clone(),
            reason,
            once: false,
            witness,
            quote: None,
            guards: Vec::new(),
        }
    }

    /// The record's blockers and the contract's blocking questions.
    pub(crate) fn blockers(&self) -> Vec<Blocker> {
        let recorded = self.record.items.iter().filter_map(|item| match &item.detail {
            Detail::Blocker { until } => Some(Blocker {
                id: item.id().to_string(),
                text: item.text.clone(),
                until: until.clone(),
                guards: item.guards.clone(),
            }),
            _ => None,
        });
        let questions = (1..).zip(&self.contract.questions).map(|(number, question)| Blocker {
            id: format!("Q{number}"),
            text: question.text.clone(),
            until: format!("it is settled at {}", question.source),
            guards: Vec::new(),
        });
        recorded.chain(questions).collect()
    }

    /// Whether the approval or blocker `id` holds the next action, given all the `approvals`.
    pub(crate) fn holds_next(&self, approvals: &[Approval], id: &str, text: &str) -> bool {
        let is_independent = self.record.books.conditions.independent_of.get(id)
            == Some(&self.independence_of(text));
        !is_independent || self.is_asked_for(approvals, id)
    }

    /// Whether the next action begins with the scope of the approval `id`, which is not granted.
    ///
    /// A withdrawn request gives way to one that is not, and that says as much of the action.
    pub(crate) fn is_asked_for(&self, approvals: &[Approval], id: &str) -> bool {
        let shared = |approval: &Approval| {
            let in_step = || words_of_scope_in(&self.next_step()?.action, &approval.scope);
            words_of_scope_in(&self.next_action()?, &approval.scope).or_else(in_step)
        };
        let Some(approval) = approvals.iter().find(|approval| approval.id == id) else {
            return false;
        };
        let Some(length) = shared(approval) else { return false };
        match approval.status {
            ApprovalStatus::Granted | ApprovalStatus::Spent => false,
            ApprovalStatus::Withdrawn => approvals
                .iter()
                .all(|it| it.status == ApprovalStatus::Withdrawn || shared(it) < Some(length)),
            _ => true,
        }
    }

    /// Tells the moment of one answer from another: the code, what the contract asks, and `next`.
    pub(crate) fn occasion(&self, next: Option<&str>) -> Digest {
        let code = Digest::of(self.fingerprint().map(|fingerprint| fingerprint.0.as_str()));
        let asked = terms(&self.contract).into_iter().filter(|term| !term.is_check());
        let asked: BTreeSet<Digest> = asked.map(|term| term.digest).collect();
        Digest::combine([code, Digest::of_words(next.unwrap_or_default())].into_iter().chain(asked))
    }
}

/// How many words `scope` has, if `action` begins with them in any letter case.
fn words_of_scope_in(action: &str, scope: &str) -> Option<usize> {
    let words = |text: &str| -> Vec<String> {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.map(str::to_lowercase).collect()
    };
    let scope = words(scope);
    if scope.is_empty() || !words(action).starts_with(&scope) {
        return None;
    }
    Some(scope.len())
}
