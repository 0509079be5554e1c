//! What a checkpoint sees, for later recoveries to compare with. It is observed, never typed.

use std::collections::BTreeSet;

use wtk_model::{Baseline, CheckId, ReceiptCover, cited_decisions, words};

use super::Checkpointing;
use crate::recovery::in_force;
use crate::terms::{digests, terms};

impl Checkpointing<'_> {
    pub(super) fn renew_baseline(&mut self) {
        let git = self.renew_checkout();
        let task_state = self.state();
        let terms = terms(&task_state.contract);
        let texts = terms.iter().map(|term| &term.statement.text);
        let cited = texts.chain(task_state.citing_items().map(|item| &item.text));
        let cited = cited.flat_map(|text| cited_decisions(text));
        let mut baseline = Baseline {
            at: self.setting.now,
            git,
            files: task_state.contract.files.clone(),
            terms: terms
                .iter()
                .filter(|term| !term.is_behind)
                .map(|term| (term.name.clone(), term.digest))
                .collect(),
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
            witness: None,
        });

        self.keep_lost_contract(&mut baseline);
        match &self.before.record.books.baseline {
            Some(old) if !self.request.takes_stock() => self.keep_differences(old, &mut baseline),
            _ => self.note_changed_terms(&baseline),
        }
        let books = &mut self.record.books;
        if let (Some(following), Some(plan), true) =
            (&mut books.following, &self.context.contract.plan, self.request.takes_stock())
        {
            following.ticked = plan.ticked_steps().map(|step| step.digest).collect();
        }
        books.baseline = Some(baseline);
        books.receipt = cover.or(books.receipt.take());
    }

    /// Puts back in `new` all that differed from `old` before this request, so that its findings stay.
    fn keep_differences(&self, old: &Baseline, new: &mut Baseline) {
        let terms = terms(&self.before.contract);
        let present = digests(&terms);
        let accepted =
            self.before.weakened().into_iter().filter(|id| !self.state().weakened().contains(id));
        let accepted: Vec<String> = accepted.map(CheckId::term_name).collect();
        let differing =
            old.terms.iter().filter(|(name, it)| !present.contains(it) && !accepted.contains(name));
        new.terms.extend(differing.map(|(name, digest)| (name.clone(), *digest)));

        let cited = terms.iter().flat_map(|term| cited_decisions(&term.statement.text));
        new.decisions.extend(cited.filter(|id| old.decisions.contains(*id)).map(Into::into));
        let lost = self.context.observed.missing.iter().map(|missing| &missing.path);
        let lost: Vec<_> =
            lost.filter(|it| old.files.contains(it) && !new.files.contains(it)).collect();
        new.files.extend(lost.into_iter().cloned());
        (new.notes, new.route) = (old.notes, old.route.or(new.route));
    }

    /// Leaves a trace in the log of the changes to the contract that `new` accepts.
    fn note_changed_terms(&mut self, new: &Baseline) {
        let is_kept =
            self.before.record.books.baseline.as_ref().is_some_and(|old| old.terms == new.terms);
        if let Some(finding) = self.before.contract_changed().filter(|_| !is_kept) {
            self.changes
                .push(wtk_secrets::mask(finding.message.trim_end_matches('.')).into_owned());
        }
    }

    /// A routine checkpoint must not make a lost contract go away. Restating the objective does, and
    /// so does a file whose terms have all moved to another.
    fn keep_lost_contract(&mut self, new: &mut Baseline) {
        let lost = &self.context.observed.missing;
        let Some(old) = &self.record.books.baseline else { return };
        let kept: BTreeSet<_> = new.terms.values().collect();
        if self.context.observed.plan_fault.is_some() {
            (new.files, new.terms) = (old.files.clone(), old.terms.clone());
            return;
        }
        if lost.is_empty()
            || self.request.objective.is_some()
            || self.request.plan.is_some()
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
}
