//! What a checkpoint keeps of the checkout: how it is now, and what must not be forgotten of before.

use wtk_model::{FindingCode, GitBaseline, HeadMove};

use super::Checkpointing;
use crate::GoneWork;

impl Checkpointing<'_> {
    /// Gives the checkout for the new baseline, and notes what is still to be compared beside it.
    pub(super) fn renew_checkout(&mut self) -> Option<GitBaseline> {
        let (books, observed) = (&self.before.record.books, self.context.observed);
        let old = books.baseline.as_ref().and_then(|baseline| baseline.git.as_ref());
        let mut new = self.git_baseline();
        let accepts_loss = self.accepted.contains(&FindingCode::WorkElsewhere);
        let takes_stock = self.request.takes_stock() || accepts_loss;

        let is_missed = |gone: &&GoneWork| {
            if self.is_elsewhere(gone) { !accepts_loss } else { !self.request.takes_stock() }
        };
        let mut watched: Vec<GitBaseline> =
            observed.gone.iter().filter(is_missed).map(|gone| gone.seen.clone()).collect();
        let mut stock_taken_on = None;
        if !takes_stock {
            stock_taken_on = books.stock_taken_on.as_ref().or(old).cloned();
            let head = observed.movement.as_ref().map(|movement| &movement.head);
            if matches!(head, Some(HeadMove::Diverged | HeadMove::Unknown))
                || observed.landing.is_some()
            {
                // Only the old baseline tells of that. What is uncommitted now is watched beside it.
                let now = std::mem::replace(&mut new, old.cloned());
                watched.extend(now.filter(|now| !now.content.changes.is_empty()));
            }
        }

        let differs = |seen: &GitBaseline| {
            new.as_ref()
                .is_none_or(|new| (&new.branch, &new.content) != (&seen.branch, &seen.content))
        };
        watched.retain(differs);
        watched.dedup();
        self.record.books.watched = watched;
        self.record.books.stock_taken_on = stock_taken_on.filter(differs);
        new
    }

    /// Whether another checkout recorded that work, and it has not landed here by another way.
    pub(super) fn is_elsewhere(&self, gone: &GoneWork) -> bool {
        let is_other = self.context.checkout.is_some_and(|now| now.place.id != gone.seen.place.id);
        is_other && !self.context.observed.has_landed_here()
    }

    fn git_baseline(&self) -> Option<GitBaseline> {
        let mut seen = GitBaseline { fork: self.setting.fork.clone(), ..self.before.git_now()? };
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
