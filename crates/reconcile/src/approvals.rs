//! Where approvals and blockers stand. Git proves code state, never approval.

use wtk_model::report::{Approval, ApprovalStatus, Blocker};
use wtk_model::{Answer, Cover, Detail, Digest, Item, words};

use crate::Case;
use crate::terms::{digests, terms};

/// The id of the contract's own approval receipt.
pub(crate) const RECEIPT: &str = "receipt";

impl Case<'_> {
    /// The contract's receipt and the record's approvals.
    pub(crate) fn approvals(&self) -> Vec<Approval> {
        let asked = self.record.items.iter().filter_map(|item| match &item.detail {
            Detail::Approval(answer) => Some(self.approval(item, answer)),
            _ => None,
        });
        self.receipt().into_iter().chain(asked).collect()
    }

    fn approval(&self, item: &Item, answer: &Answer) -> Approval {
        let typed = self.situation.block.edits.grants.contains(&item.id());
        let mut paths = Vec::new();
        let (status, source, reason) = match answer {
            Answer::Granted { source, covers } => {
                paths.extend(covers.iter().map(|cover| cover.path.clone()));
                let changed = covers.iter().filter(|cover| !self.still_holds(cover));
                match words::some_of(changed.map(|cover| &cover.path), 3) {
                    none if none.is_empty() => (ApprovalStatus::Granted, Some(source), None),
                    paths => {
                        (ApprovalStatus::Outdated, Some(source), Some(format!("{paths} changed")))
                    }
                }
            }
            _ if typed => (ApprovalStatus::Unsupported, None, None),
            Answer::Pending => (ApprovalStatus::Pending, None, None),
            Answer::Denied { source } => (ApprovalStatus::Denied, Some(source), None),
            Answer::Withdrawn { because } => {
                (ApprovalStatus::Withdrawn, None, Some(because.clone()))
            }
        };
        let (id, scope) = (item.id().to_string(), item.text.clone());
        Approval { id, scope, status, source: source.cloned(), covers: paths, reason }
    }

    fn still_holds(&self, cover: &Cover) -> bool {
        let now = self.situation.observed.covers.get(&cover.path);
        now.is_some_and(|now| cover.holds.is_subset(now))
    }

    fn receipt(&self) -> Option<Approval> {
        let receipt = self.contract.receipt.as_ref()?;
        let cover = self.record.facts.receipt.as_ref().filter(|it| it.wording == receipt.wording);
        let renewed = cover.and_then(|cover| cover.renewed.clone());
        let (status, reason) = if !receipt.granted && renewed.is_none() {
            (ApprovalStatus::Pending, None)
        } else if cover.is_none_or(|it| it.terms.is_subset(&digests(&terms(&self.contract)))) {
            (ApprovalStatus::Granted, None)
        } else {
            (
                ApprovalStatus::Outdated,
                Some("a term of the contract was removed or reworded".into()),
            )
        };
        Some(Approval {
            id: RECEIPT.into(),
            scope: receipt.scope.clone().unwrap_or_else(|| "The contract as written".into()),
            status,
            source: renewed.or_else(|| Some(receipt.decision.source.to_string())),
            covers: self.contract.files.clone(),
            reason,
        })
    }

    /// The record's blockers and the contract's blocking questions.
    pub(crate) fn blockers(&self) -> Vec<Blocker> {
        let recorded = self.record.items.iter().filter_map(|item| match &item.detail {
            Detail::Blocker { until } => Some(Blocker {
                id: item.id().to_string(),
                text: item.text.clone(),
                until: until.clone(),
            }),
            _ => None,
        });
        let questions = (1..).zip(&self.contract.questions).map(|(number, question)| Blocker {
            id: format!("Q{number}"),
            text: question.text.clone(),
            until: format!("it is settled at {}", question.source),
        });
        recorded.chain(questions).collect()
    }

    /// Whether the next action was named independent of the approval or blocker `id`.
    pub(crate) fn is_independent_of(&self, id: &str, text: &str) -> bool {
        self.record.facts.conditions.independent_of.get(id) == Some(&Digest::of_words(text))
    }
}
