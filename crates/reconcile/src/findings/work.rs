//! Findings about uncommitted work that a checkpoint saw, and that is not here.

use std::collections::HashSet;

use wtk_model::{
    Branch, Checkout, Effect, Finding, FindingCode, GitCommand, Offer, Repair, TaskCommand, words,
};

use super::git::NAMED;
use crate::{GoneWork, TaskState};

impl TaskState<'_> {
    /// A finding for each checkpoint whose work is gone, unless another has named all of it.
    pub(super) fn work_gone(&self, now: &Checkout) -> Vec<Finding> {
        let mut named = HashSet::new();
        let mut findings = Vec::new();
        for gone in &self.context.observed.gone {
            let paths =
                self.paths(gone.paths.iter().map(|it| &it.path).filter(|it| named.insert(*it)));
            if paths.is_empty() {
                continue;
            }
            let finding = if gone.seen.place.id == now.place.id {
                self.work_lost(gone, &paths)
            } else {
                self.work_elsewhere(gone, &paths)
            };
            findings.push(finding.with_detail(paths));
        }
        findings
    }

    fn work_elsewhere(&self, gone: &GoneWork, paths: &[String]) -> Finding {
        let (named, checkout) = (words::some_of(paths, NAMED), &gone.seen.place.name);
        let finding = |advice: &str, repair: Repair| {
            let message = format!(
                "The work on {named} was left uncommitted in checkout {checkout}. {advice}"
            );
            Finding::new(FindingCode::WorkElsewhere, Effect::Blocked, message, repair)
        };
        if let Some(Branch { name, tip, .. }) = &gone.committed_on {
            let advice = format!("It has since been committed on {name}; do not write it again.");
            return finding(&advice, GitCommand::Merge(tip.clone()).into());
        }
        let ownership = &self.record.books.ownership;
        let has_sent = |offer: &Offer| {
            offer.has_work && gone.paths.iter().any(|it| !offer.unsent.contains(&it.path))
        };
        if let (Some(remote), true) =
            (&ownership.remote, ownership.offer.as_ref().is_some_and(has_sent))
        {
            let advice = format!("The offer sent it to `{remote}`; do not write it again.");
            return finding(&advice, self.repair(TaskCommand::RestoreWork(Some(remote.clone()))));
        }
        if !gone.saved.is_empty() {
            let advice = format!("That checkout is gone, and {}", self.what_is_saved(gone));
            return finding(&advice, self.repair(TaskCommand::RestoreWork(None)));
        }
        let without = "Only if the user gives it up, go on with --accept work-elsewhere.";
        if self.context.observed.has_upstream {
            let advice =
                format!("Have it committed and pushed there; do not write it again. {without}");
            return finding(&advice, GitCommand::Pull.into());
        }
        let advice = format!("Have it committed there; do not write it again. {without}");
        let question =
            format!("Can you commit {named} in checkout {checkout}, or is that work given up?");
        finding(&advice, self.repair(TaskCommand::GoOnDespite(FindingCode::WorkElsewhere)))
            .asking(question)
    }

    fn what_is_saved(&self, gone: &GoneWork) -> String {
        let unsaved =
            gone.paths.iter().map(|it| &it.path).filter(|path| !gone.saved.contains(*path));
        match words::some_of(self.paths(unsaved), NAMED) {
            none if none.is_empty() => "a copy of it is saved.".to_owned(),
            unsaved => format!("a copy is saved of all but {unsaved}."),
        }
    }

    fn work_lost(&self, gone: &GoneWork, paths: &[String]) -> Finding {
        let named = words::some_of(paths, NAMED);
        let lost = |fate: String, repair: Repair| {
            let message = format!("The uncommitted work on {named} {fate}");
            Finding::new(FindingCode::WorkLost, Effect::Stale, message, repair)
        };
        if let Some(stash) = gone.paths.iter().find_map(|reverted| reverted.stash.as_ref()) {
            let stashed = gone.paths.iter().filter(|it| it.stash.as_ref() == Some(stash));
            let part = match self.paths(stashed.map(|reverted| &reverted.path)) {
                stashed if stashed.len() == gone.paths.len() => "it".to_owned(),
                stashed => format!("only that on {}", words::some_of(stashed, NAMED)),
            };
            return lost(
                format!("is gone; {stash} has {part}."),
                GitCommand::ApplyStash(stash.clone()).into(),
            );
        }
        let Some(Branch { name, tip, is_in_use }) = gone.committed_on.clone() else {
            if !gone.saved.is_empty() {
                let fate = format!(
                    "is gone, and {} If it was undone on purpose, run `{}` instead of the repair.",
                    self.what_is_saved(gone),
                    self.renew()
                );
                return lost(fate, self.repair(TaskCommand::RestoreWork(None)));
            }
            let fate = "is gone, and no later commit, stash or save has it. Write it again, or accept the loss.";
            return lost(fate.into(), self.renew());
        };
        let fate = format!(
            "is not on this branch. It was committed on {name}. To go on without it, run `{}` instead of the repair.",
            self.renew()
        );
        lost(fate, if is_in_use { GitCommand::Merge(tip) } else { GitCommand::Switch(name) }.into())
    }
}
