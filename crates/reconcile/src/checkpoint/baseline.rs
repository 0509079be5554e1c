//! What a checkpoint sees, for later recoveries to compare with. It is observed, never typed.

use std::collections::BTreeSet;

use wtk_model::{Baseline, GitBaseline, HeadMove, ReceiptCover, cited_decisions, words};

use super::Checkpointing;
use crate::recovery::in_force;
use crate::terms::{digests, terms};

impl Checkpointing<'_> {
    pub(super) fn renew_baseline(&mut self) {
        let task_state = self.state();
        let terms = terms(&task_state.contract);
        let texts = terms.iter().map(|term| &term.statement.text);
        let cited = texts.chain(task_state.citing_items().map(|item| &item.text));
        let cited = cited.flat_map(|text| cited_decisions(text));
        let mut baseline = Baseline {
            at: self.now,
            git: self.git_baseline(),
            files: task_state.contract.files.clone(),
            terms: terms.iter().map(|term| (term.name.clone(), term.digest)).collect(),
            decisions: cited
                .filter(|id| task_state.decision(id).is_some_and(in_force))
                .map(Into::into)
                .collect(),
            notes: task_state.notes_digest(),
            route: self.context.route.map(|route| route.digest),
        };

        // A receipt is bound once. Binding it again here would let a checkpoint approve a change.
        let bound = self.record.books.receipt.as_ref().map(|cover| cover.wording);
        let new = task_state.contract.receipt.as_ref().filter(|it| Some(it.wording) != bound);
        let cover = new.map(|it| ReceiptCover {
            wording: it.wording,
            terms: if it.granted { digests(&terms) } else { BTreeSet::new() },
            renewed: None,
        });

        self.keep_lost_contract(&mut baseline);
        let books = &mut self.record.books;
        books.baseline = Some(baseline);
        books.receipt = cover.or(books.receipt.take());
    }

    /// A routine checkpoint must not make a lost contract go away. Restating the objective does, and
    /// so does a file whose terms have all moved to another.
    fn keep_lost_contract(&mut self, new: &mut Baseline) {
        let lost = &self.context.observed.missing;
        let Some(old) = &self.record.books.baseline else { return };
        let kept: BTreeSet<_> = new.terms.values().collect();
        if lost.is_empty()
            || self.request.objective.is_some()
            || old.terms.values().all(|term| kept.contains(term))
        {
            return;
        }
        new.files.clone_from(&old.files);
        new.terms.clone_from(&old.terms);
        if !self.request.done {
            self.notices.push(format!(
                "The task still waits for {}. If the user has given that up, restate --objective.",
                words::list(lost.iter().map(|missing| &missing.path))
            ));
        }
    }

    fn git_baseline(&self) -> Option<GitBaseline> {
        let now = self.context.checkout?;
        let mut seen = GitBaseline {
            place: now.place.clone(),
            branch: now.branch.clone(),
            content: now.content.clone(),
        };
        // Committing a block moves HEAD and nothing else. That alone must not call for a new block,
        // which would then need committing in its turn.
        let unmoved =
            self.context.observed.movement.as_ref().is_some_and(|it| it.head == HeadMove::Same);
        let then = self.record.books.baseline.as_ref().and_then(|baseline| baseline.git.as_ref());
        if let Some(then) = then.filter(|then| {
            unmoved
                && self.changes.is_empty()
                && then.content.fingerprint == seen.content.fingerprint
        }) {
            seen.content = then.content.clone();
        }
        Some(seen)
    }
}
