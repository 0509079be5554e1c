//! The next revision of a record, as text that is ready to be written.

use std::collections::BTreeMap;

use similar::TextDiff;
use wtk_model::limits::FILE_BYTES;
use wtk_model::report::Recovery;
use wtk_model::{Digest, ErrorCode, Facts, Record, Task};
use wtk_reconcile::{Block, BlockState, terms};
use wtk_render::block::{self, Found, Stamp};
use wtk_store::JournalEntry;

use crate::stored::StoredRecord;
use crate::{Error, LoadedTask, ProjectView, Result};

/// One revision, and the whole text of the file that is to hold it.
pub(super) struct NewFile {
    pub(super) entry: JournalEntry,
    pub(super) text: String,
}

pub(super) struct Draft {
    pub(super) file_change: NewFile,
    /// What is left in the state file when the record moves out of it.
    pub(super) pointer: Option<NewFile>,
    /// The wording of the terms that the record's baseline names.
    pub(super) terms: BTreeMap<Digest, String>,
}

impl Draft {
    /// Puts `record` in the loaded task as if it had been written, and gives the recovery from that.
    pub(super) fn new(
        view: &ProjectView<'_>,
        loaded: &mut LoadedTask,
        record: Record,
        command: &str,
        mut changes: Vec<String>,
    ) -> Result<(Self, Recovery)> {
        if loaded.has_lost_its_file() && record.facts.done.is_none() {
            let path = &loaded.task.handoff;
            let help = format!("`wtk-handoff recover {}` says how to get it back", loaded.argument);
            return Err(Error::new(ErrorCode::ContractMissing, format!("{path} is gone"), help));
        }
        let stored = &mut loaded.stored;
        let path = loaded.task.handoff.clone();
        let present = Block { state: BlockState::Present, path, ..Block::default() };
        let old = std::mem::replace(&mut stored.block, present);
        stored.record = record;
        changes.extend(stored.former.iter().map(|_| format!("Moved from {}", old.path)));
        changes.extend(old.edits.touched.then(|| "Took over a hand edit".into()));
        loaded.forget_accepted_losses();

        let mut terms = std::mem::take(&mut loaded.observed.old_terms);
        let task_state = loaded.examine(view)?;
        let mut after = task_state.recovery();
        terms.extend(
            self::terms(task_state.contract()).iter().map(|term| (term.digest, term.text())),
        );
        let (task, stored) = (&loaded.task, &loaded.stored);
        let named = stored.record.facts.baseline.iter().flat_map(|it| it.terms.values());
        let terms = named.filter_map(|digest| terms.remove_entry(digest)).collect();

        let stamp = Stamp {
            task: &task.id.name,
            number: old.revision.map_or(1, |last| last.number.saturating_add(1)),
            parent: old.revision.map(|last| last.id),
            at: super::now(),
        };
        after.revision = Some(stamp.number);
        let entry = |record: &Record, checks, changes| {
            let (block, revision) = block::encode(record, checks, stamp);
            JournalEntry {
                id: revision.id,
                parent: revision.parent,
                revision: revision.number,
                at: stamp.at,
                branch: view.git.branch.clone(),
                by: view.project.caller.name.clone(),
                command: command.to_owned(),
                changes,
                block,
                replaced: None,
            }
        };
        let file_change =
            NewFile::new(task, stored, entry(&stored.record, &after.checks, changes), &old)?;
        let pointer = stored.former.as_deref().map(|(former, was)| {
            let facts = Facts { moved_to: Some(task.handoff.clone()), ..Facts::default() };
            let moved = vec![format!("Moved to {}", task.handoff)];
            NewFile::new(
                former,
                was,
                entry(&Record { facts, ..Record::default() }, &[], moved),
                &old,
            )
        });
        Ok((Self { file_change, pointer: pointer.transpose()?, terms }, after))
    }

    pub(super) fn changes(&self) -> &[String] {
        &self.file_change.entry.changes
    }

    /// The difference that writing would make to each file.
    pub(super) fn diff(&self, loaded: &LoadedTask) -> String {
        let own = (!loaded.has_lost_its_file()).then_some((
            &loaded.task,
            &loaded.stored,
            &self.file_change,
        ));
        let former = loaded.stored.former.as_deref().zip(self.pointer.as_ref());
        let former = former.map(|((task, stored), file_change)| (task, stored, file_change));
        let of_file = |(task, stored, file_change): (&Task, &StoredRecord, &NewFile)| {
            format!(
                "--- a/{0}\n+++ b/{0}\n{1}",
                task.handoff,
                diff(stored.text(), &file_change.text)
            )
        };
        own.into_iter().chain(former).map(of_file).collect()
    }
}

impl NewFile {
    fn new(
        task: &Task,
        stored: &StoredRecord,
        mut entry: JournalEntry,
        old: &Block,
    ) -> Result<Self> {
        let (text, block) = (stored.text(), &entry.block);
        let (new, overwritten) = match &stored.found {
            Found::Block { range, .. } => {
                let is_journalled = old.state == BlockState::Present && !old.edits.touched;
                let overwritten = (!is_journalled).then(|| text[range.clone()].to_owned());
                (wtk_markdown::replace_block(text, range.clone(), block), overwritten)
            }
            Found::Damaged { remains: Some(remains), .. } => {
                (remains.replace(text, block), Some(remains.text(text)))
            }
            _ if stored.file.is_some() => (wtk_artifacts::place_block(text, block), None),
            _ => {
                let title = if task.id.is_private() { &task.id.name } else { "State" };
                (wtk_artifacts::place_block(&format!("# {title}\n"), block), None)
            }
        };
        if new.len() as u64 > FILE_BYTES {
            return Err(wtk_store::Error::TooLarge(task.handoff.clone().into()).into());
        }
        entry.replaced = overwritten.map(|text| wtk_secrets::mask(&text).into_owned());
        Ok(Self { entry, text: new })
    }
}

/// The hunks of a unified diff, with credentials masked.
pub fn diff(old: &str, new: &str) -> String {
    let hunks = TextDiff::from_lines(old, new).unified_diff().to_string();
    wtk_secrets::mask(&hunks).into_owned()
}
