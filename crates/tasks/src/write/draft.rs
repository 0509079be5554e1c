//! The next revision of a record, as text that is ready to be written.

use std::collections::BTreeMap;

use similar::TextDiff;
use wtk_model::limits::FILE_BYTES;
use wtk_model::report::Recovery;
use wtk_model::{
    Answer, Detail, Digest, ErrorCode, Fact, Item, KeptLedger, Ledger, Record, Run, Says, Timestamp,
};
use wtk_reconcile::{Amended, Block, BlockState, record_changes, terms};
use wtk_render::block::{self, Found, Stamp};
use wtk_store::JournalEntry;

use crate::stored::StoredRecord;
use crate::{Error, LoadedTask, ProjectView, Result};

pub(super) struct Draft {
    pub(super) entry: JournalEntry,
    /// The whole text of the task's file.
    pub(super) text: String,
    /// The whole text of the state file, when the record moves out of it.
    pub(super) state_text: Option<String>,
    /// The wording of the terms that the record's baseline names.
    pub(super) terms: BTreeMap<Digest, String>,
}

impl Draft {
    /// Puts the record in the loaded task as if it had been written, and gives the recovery from that.
    pub(super) fn new(
        view: &ProjectView<'_>,
        loaded: &mut LoadedTask,
        Amended { mut record, mut changes }: Amended,
        command: &str,
    ) -> Result<(Self, Recovery)> {
        let present = Block {
            state: BlockState::Present,
            path: loaded.task.handoff.clone(),
            ..Block::default()
        };
        let old = std::mem::replace(&mut loaded.stored.block, present);
        let number = old.revision.map_or(1, |last| last.number.saturating_add(1));
        let made =
            record_changes(&mut record, Digest::of([fastrand::u128(..).to_le_bytes()]), number);
        let needs_file = !loaded.task.id.is_project() || record.books.baseline.is_some();
        if loaded.has_lost_its_file() && needs_file && !ends_something(&record, &made) {
            let path = &loaded.task.handoff;
            let help = format!("`wtk-handoff recover {}` says how to get it back", loaded.argument);
            return Err(Error::new(ErrorCode::ContractMissing, format!("{path} is gone"), help));
        }
        let kept = KeptLedger {
            task: loaded.task.id.clone(),
            outline: record.outline(),
            ledger: kept_ledger(&loaded.stored.kept, &record.ledger, &made),
            is_whole: true,
        };
        let state_text = loaded.stored.state_file_without_block();
        changes.extend(mended(&loaded.stored, &old, state_text.is_some()));
        loaded.stored.record = record;
        loaded.forget_accepted_losses();

        let mut terms = std::mem::take(&mut loaded.observed.old_terms);
        let task_state = loaded.examine(view)?;
        let after = Recovery { revision: Some(number), ..task_state.recovery() };
        terms.extend(
            self::terms(task_state.contract()).iter().map(|term| (term.digest, term.text())),
        );
        let record = &loaded.stored.record;
        let named = record.books.baseline.iter().flat_map(|it| it.terms.values());
        let terms = named.filter_map(|digest| terms.remove_entry(digest)).collect();

        let stamp = Stamp {
            task: &loaded.task.id.name,
            number,
            parent: old.revision.map(|last| last.id),
            at: Timestamp::now(),
        };
        let (block, revision) = if view.git.has_status {
            block::encode(record, &after.checks, stamp)
        } else {
            let untouched = loaded.stored.holder().intact().filter(|_| !old.edits.touched);
            block::encode_unchecked(record, untouched.unwrap_or_default(), stamp)
        };
        let (text, replaced) = with_block(loaded, &block, &old)?;
        let capped = |run: &Run| Run {
            content: run.content.as_ref().map(block::capped),
            results: run.results.clone(),
        };
        let entry = JournalEntry {
            id: revision.id,
            parent: revision.parent,
            revision: revision.number,
            at: stamp.at,
            branch: view.git.branch.clone(),
            checkout: view.project.checkout_id,
            by: view.project.caller.name.clone(),
            command: command.to_owned(),
            changes,
            file: Some(loaded.task.handoff.clone()),
            block,
            replaced,
            runs: record.books.runs.iter().map(capped).collect(),
            kept: Some(kept),
            is_format_1: false,
        };
        Ok((Self { entry, text, state_text, terms }, after))
    }

    /// The difference that writing would make to each file.
    pub(super) fn diff(&self, loaded: &LoadedTask) -> String {
        if loaded.has_lost_its_file() {
            return String::new();
        }
        let former = loaded.stored.former.as_ref().zip(self.state_text.as_ref());
        let files = [(&loaded.stored.file, &self.text)].into_iter().chain(former);
        let diffs = files.map(|(file, new)| {
            format!("--- a/{0}\n+++ b/{0}\n{1}", file.path, diff(file.text(), new))
        });
        diffs.collect::<Vec<_>>().concat()
    }
}

/// Whether the task is done, or an item was dropped or answered. The journal alone can hold that.
fn ends_something(record: &Record, made: &Ledger) -> bool {
    let settles = |fact: &Fact| match &fact.says {
        Says::Item(Item { detail: Detail::Approval(answer), .. }) => *answer != Answer::Pending,
        says => matches!(says, Says::Ending(_)),
    };
    record.books.done.is_some() || made.facts().any(settles)
}

/// What counts on every branch once `ledger` is written: what did before, all in it that binds, and
/// the facts that this write has `made`. What loosens, and was only read, is left to Git.
fn kept_ledger(before: &Ledger, ledger: &Ledger, made: &Ledger) -> Ledger {
    if !before.ids.is_disjoint(&ledger.namesakes) {
        // The record was started afresh, from what it was meant to inherit.
        return ledger.clone();
    }
    let mut kept = ledger.without_loosening();
    kept.join(before);
    kept.join(made);
    kept.ids.clone_from(&ledger.ids);
    // Another branch has other checks.
    kept.marks.clear();
    kept.compacted()
}

/// What a write puts right by the way, a sentence each.
fn mended(stored: &StoredRecord, old: &Block, leaves_state_file: bool) -> Vec<String> {
    let mut changes = old.sides.clone();
    if let (Some(former), true) = (&stored.former, leaves_state_file) {
        changes.push(format!("Moved from {}", former.path));
    }
    if old.is_renamed {
        changes.push(format!("Renamed from {}", stored.holder().task.name));
    }
    if old.edits.touched {
        changes.push("Took over a hand edit".into());
    }
    if old.state == BlockState::Present && !old.lacks.is_empty() {
        let lacks = wtk_model::words::some_of(old.lacks.iter().map(|lack| &lack.what), 12);
        changes.push(format!("Took in {lacks}"));
    }
    changes
}

impl StoredRecord {
    /// The state file without this task's block, if it has one that we may take out.
    pub(super) fn state_file_without_block(&self) -> Option<String> {
        let former = self.former.as_ref()?;
        match &former.found {
            Found::Block { range, .. } => {
                Some(wtk_markdown::remove_block(former.text(), range.clone()))
            }
            Found::Damaged { remains: Some(remains), .. } => Some(remains.remove(former.text())),
            Found::Damaged { remains: None, .. } | Found::Nothing => None,
        }
    }
}

/// The task's file with `block` in it, and the text that this overwrites if no journal has that.
fn with_block(loaded: &LoadedTask, block: &str, old: &Block) -> Result<(String, Option<String>)> {
    let (task, file) = (&loaded.task, &loaded.stored.file);
    let text = file.text();
    let (new, overwritten) = match &file.found {
        Found::Block { range, .. } => {
            let is_journalled = old.state == BlockState::Present && !old.edits.touched;
            let overwritten =
                if is_journalled { None } else { Some(text[range.clone()].to_owned()) };
            (wtk_markdown::replace_block(text, range.clone(), block), overwritten)
        }
        Found::Damaged { remains: Some(remains), .. } => {
            (remains.replace(text, block), Some(remains.text(text)))
        }
        _ if file.content.is_some() => (wtk_artifacts::place_block(text, block), None),
        _ => {
            let title = if task.id.is_private() { &task.id.name } else { "State" };
            (wtk_artifacts::place_block(&format!("# {title}\n"), block), None)
        }
    };
    if new.len() as u64 > FILE_BYTES {
        return Err(wtk_store::Error::TooLarge(task.handoff.clone().into()).into());
    }
    Ok((new, overwritten.map(|text| wtk_secrets::mask(&text).into_owned())))
}

/// The hunks of a unified diff, with credentials masked.
pub fn diff(old: &str, new: &str) -> String {
    let hunks = TextDiff::from_lines(old, new).unified_diff().to_string();
    wtk_secrets::mask(&hunks).into_owned()
}
