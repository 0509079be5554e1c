//! Findings about the block and the notes around it.

#[cfg(test)]
mod tests;

use wtk_model::{
    CheckStatus, Digest, Effect, Finding, FindingCode, Repair, TaskCommand, report, words,
};

use crate::{BlockState, Damage, Lack, TaskState};

/// How many things a message names. The finding's detail has them all.
const NAMED: usize = 6;

impl TaskState<'_> {
    pub(super) fn block_findings(&self, checks: &[report::Check]) -> Vec<Finding> {
        let block = self.context.block;
        let lacks: Vec<&Lack> = block.lacks.iter().collect();
        // In any other state the block has a finding of its own, with the same repair.
        let incomplete =
            self.block_incomplete(&lacks).filter(|_| block.state == BlockState::Present);
        let findings = [
            self.block_state(),
            self.no_checkpoint(),
            self.hand_edits(checks),
            incomplete,
            self.copy_unreadable(),
            self.notes_changed(),
        ];
        findings.into_iter().flatten().collect()
    }

    pub(crate) fn block_incomplete(&self, lacks: &[&Lack]) -> Option<Finding> {
        if lacks.is_empty() {
            return None;
        }
        let seen = |lack: &&Lack| format!("{} (seen in {})", lack.what, lack.origin);
        let message = format!(
            "The block in {} lacks {}. That counts all the same, and any write mends the block.",
            self.context.block.path,
            words::some_of(lacks.iter().map(seen), NAMED)
        );
        let repair = self.repair(TaskCommand::Restore(None));
        let finding = Finding::new(FindingCode::BlockIncomplete, Effect::Info, message, repair);
        Some(finding.with_detail(lacks.iter().map(seen).collect()))
    }

    fn copy_unreadable(&self) -> Option<Finding> {
        let unreadable = &self.context.block.unreadable;
        if unreadable.is_empty() {
            return None;
        }
        let message =
            format!("What is damaged was passed over in {}.", words::some_of(unreadable, NAMED));
        let repair = self.repair(TaskCommand::Recover);
        let finding = Finding::new(FindingCode::CopyUnreadable, Effect::Info, message, repair);
        Some(finding.with_detail(unreadable.clone()))
    }

    pub(crate) fn block_state(&self) -> Option<Finding> {
        let block = self.context.block;
        let file = &block.path;
        let shown = block.revision.map_or(0, |revision| revision.number);
        let restore = self.repair(TaskCommand::Restore(None));
        let missing = |what: String| {
            let message = format!("{what}. Shown here is revision {shown}.");
            Finding::new(FindingCode::BlockMissing, Effect::Stale, message, restore.clone())
        };
        match &block.state {
            BlockState::Absent | BlockState::Present => None,
            BlockState::Gone if self.file_is_gone() => None,
            BlockState::Gone => Some(missing(format!("The block is gone from {file}"))),
            BlockState::Behind(number) => {
                Some(missing(format!("The block in {file} is back at revision {number}")))
            }
            BlockState::Damaged(Damage { reason, line, mendable }) => {
                let (advice, repair) = if *mendable {
                    ("", restore)
                } else {
                    (" Edit the file to resolve it.", Repair::Edit(file.clone()))
                };
                let message = format!("{file}:{line} has {reason}.{advice}");
                Some(Finding::new(FindingCode::BlockDamaged, Effect::Blocked, message, repair))
            }
        }
    }

    /// Whether the block's file is gone, which `contract-missing` reports.
    fn file_is_gone(&self) -> bool {
        self.context.observed.missing.iter().any(|it| it.path == self.context.block.path)
    }

    fn no_checkpoint(&self) -> Option<Finding> {
        let damaged = matches!(self.context.block.state, BlockState::Damaged(_));
        if self.record.books.baseline.is_some() || damaged || self.file_is_gone() {
            return None;
        }
        let message = if self.context.notes.text.is_empty() {
            "No checkpoint has been made."
        } else {
            "No checkpoint has been made, so the hand-written notes cannot be checked."
        };
        let repair = match self.contract.objective {
            Some(_) => self.repair(TaskCommand::SetNext),
            None => self.repair(TaskCommand::Start),
        };
        Some(Finding::new(FindingCode::NoCheckpoint, Effect::Stale, message, repair))
    }

    pub(crate) fn hand_edits(&self, checks: &[report::Check]) -> Option<Finding> {
        let edits = &self.context.block.edits;
        let false_passes = checks.iter().filter(|check| {
            edits.passes.contains(&check.id)
                && !matches!(check.status, CheckStatus::Passed | CheckStatus::Stale)
        });
        let loosened: Vec<String> = (edits.loosened.iter())
            .map(|name| format!("{name} was deleted or reworded, and still stands"))
            .chain(edits.grants.iter().map(|id| format!("{id} was typed as granted, and is not")))
            .chain(
                edits
                    .endings
                    .iter()
                    .map(|id| format!("the ending of {id} was typed, and does not count")),
            )
            .chain(false_passes.map(|it| format!("{} was typed as passed, and is not", it.id)))
            .collect();
        if !edits.touched && loosened.is_empty() {
            return None;
        }
        if loosened.is_empty() {
            let message = "The block was edited by hand; the edit is shown here.";
            return Some(Finding::new(
                FindingCode::EditedByHand,
                Effect::Info,
                message,
                self.renew(),
            ));
        }
        let message = format!("A hand edit cannot loosen the block: {}.", loosened.join("; "));
        Some(Finding::new(
            FindingCode::BindingEdited,
            Effect::Stale,
            message,
            self.repair(TaskCommand::Restore(None)),
        ))
    }

    fn notes_changed(&self) -> Option<Finding> {
        let baseline = self.record.books.baseline.as_ref()?;
        // What is left of a damaged block would pass for notes.
        let is_damaged = matches!(self.context.block.state, BlockState::Damaged(_));
        if baseline.notes == self.notes_digest() || self.file_is_gone() || is_damaged {
            return None;
        }
        let message = "The hand-written notes changed since the checkpoint.";
        Some(Finding::new(FindingCode::NotesChanged, Effect::Info, message, self.renew()))
    }

    pub(crate) fn notes_digest(&self) -> Digest {
        Digest::of_words(&self.context.notes.words)
    }
}
