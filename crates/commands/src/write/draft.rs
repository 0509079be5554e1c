//! The next revision of a record, as text that is ready to be written.

use std::collections::BTreeMap;

use similar::TextDiff;
use wtk_model::limits::FILE_BYTES;
use wtk_model::report::Recovery;
use wtk_model::{Digest, ErrorCode, Facts, Record, Route, Task};
use wtk_reconcile::{Block, BlockState, terms};
use wtk_render::block::{self, Found, Stamp};
use wtk_store::Entry;

use crate::dossier::Dossier;
use crate::stored::Stored;
use crate::survey::Survey;
use crate::{Error, Result};

/// One revision, and the whole text of the file that is to hold it.
pub(super) struct Page {
    pub(super) entry: Entry,
    pub(super) text: String,
}

pub(super) struct Draft {
    pub(super) page: Page,
    /// What is left in the state file when the record moves out of it.
    pub(super) pointer: Option<Page>,
    /// The wording of the terms that the record's baseline names.
    pub(super) terms: BTreeMap<Digest, String>,
}

impl Draft {
    /// Puts `record` in the dossier as if it had been written, and gives the recovery from that.
    pub(super) fn new(
        survey: &Survey<'_>,
        dossier: &mut Dossier,
        record: Record,
        command: &str,
        mut changes: Vec<String>,
    ) -> Result<(Self, Recovery)> {
        if dossier.has_lost_its_file() && record.facts.done.is_none() {
            let path = &dossier.task.handoff;
            let help =
                format!("`wtk-handoff recover {}` says how to get it back", dossier.argument);
            return Err(Error::new(ErrorCode::ContractMissing, format!("{path} is gone"), help));
        }
        let stored = &mut dossier.stored;
        let path = dossier.task.handoff.clone();
        let present = Block { state: BlockState::Present, path, ..Block::default() };
        let old = std::mem::replace(&mut stored.block, present);
        stored.record = record;
        changes.extend(stored.former.iter().map(|_| format!("Moved from {}", old.path)));
        changes.extend(old.edits.touched.then(|| "Took over a hand edit".into()));
        dossier.forget_accepted_losses();

        let mut terms = std::mem::take(&mut dossier.observed.old_terms);
        let case = dossier.examine(survey)?;
        let mut after = case.recovery();
        terms.extend(self::terms(case.contract()).iter().map(|term| (term.digest, term.text())));
        let (task, stored) = (&dossier.task, &dossier.stored);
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
            Entry {
                id: revision.id,
                parent: revision.parent,
                revision: revision.number,
                at: stamp.at,
                branch: survey.branch.clone(),
                by: survey.project.caller.name.clone(),
                command: command.to_owned(),
                changes,
                block,
                replaced: None,
            }
        };
        let page = Page::new(task, stored, entry(&stored.record, &after.checks, changes), &old)?;
        let pointer = stored.former.as_deref().map(|(former, was)| {
            let facts = Facts { moved_to: Some(task.handoff.clone()), ..Facts::default() };
            let moved = vec![format!("Moved to {}", task.handoff)];
            Page::new(former, was, entry(&Record { facts, ..Record::default() }, &[], moved), &old)
        });
        Ok((Self { page, pointer: pointer.transpose()?, terms }, after))
    }

    pub(super) fn changes(&self) -> &[String] {
        &self.page.entry.changes
    }

    /// The difference that writing would make to each file.
    pub(super) fn diff(&self, dossier: &Dossier) -> String {
        let own =
            (!dossier.has_lost_its_file()).then_some((&dossier.task, &dossier.stored, &self.page));
        let former = dossier.stored.former.as_deref().zip(self.pointer.as_ref());
        let former = former.map(|((task, stored), page)| (task, stored, page));
        let of_file = |(task, stored, page): (&Task, &Stored, &Page)| {
            format!("--- a/{0}\n+++ b/{0}\n{1}", task.handoff, diff(stored.text(), &page.text))
        };
        own.into_iter().chain(former).map(of_file).collect()
    }
}

impl Page {
    fn new(task: &Task, stored: &Stored, mut entry: Entry, old: &Block) -> Result<Self> {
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
                let title = if task.id.route == Route::Private { &task.id.name } else { "State" };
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
pub(crate) fn diff(old: &str, new: &str) -> String {
    let hunks = TextDiff::from_lines(old, new).unified_diff().to_string();
    wtk_secrets::mask(&hunks).into_owned()
}
