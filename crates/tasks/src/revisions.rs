//! Every revision of a record that this repository knows.

use std::collections::{HashMap, HashSet};

use wtk_model::{Answer, Detail, ItemId, Revision, Says, Timestamp};
use wtk_render::block;
use wtk_store::{JournalEntry, Store};

use crate::{LoadedTask, ProjectView, Result};

impl LoadedTask {
    /// The task's revisions, newest first: those of every worktree, and of its earlier names.
    pub fn revisions(&self, view: &ProjectView<'_>) -> Result<Vec<JournalEntry>> {
        let project = view.project;
        let intact =
            self.stored.holder().intact().and_then(|it| Some((it, block::revision_of(it).ok()?)));
        let ids = &self.stored.record.ledger.ids;
        let is_ours = |entry: &JournalEntry| {
            entry.kept.as_ref().is_none_or(|it| !it.ledger.ids.is_disjoint(ids))
        };

        let mut entries = Vec::new();
        for task in &self.stored.aliases {
            let read = |store: &Store| -> Result<Vec<JournalEntry>> {
                let journal = store.journal(&project.prefix, task)?;
                Ok(journal.revisions(intact.map(|(_, it)| it.id)).collect::<Result<_, _>>()?)
            };
            let mut own = read(&project.store)?;
            if *task != self.task.id {
                own.retain(|entry| !is_pointer(entry));
            }
            let mut mirrored = project.mirror.iter().flat_map(read).flatten().collect::<Vec<_>>();
            // Only its facts tell whose a private revision is.
            mirrored.retain(|entry| entry.kept.is_some() || !task.is_private());

            // What is not mirrored yet is newer than the mirror, and format 1 is older.
            let in_mirror: HashSet<_> = mirrored.iter().map(|entry| entry.id).collect();
            let newer =
                own.iter().take_while(|it| !it.is_format_1 && !in_mirror.contains(&it.id)).count();
            let older = own.split_off(newer);
            entries.extend(own.into_iter().chain(mirrored).chain(older).filter(is_ours));
        }
        // A worktree that only found a revision knows less of it than the one that wrote it.
        let written: HashSet<_> =
            entries.iter().filter(|it| it.command != JournalEntry::FOUND).map(|it| it.id).collect();
        let mut seen = HashSet::new();
        entries.retain(|it| {
            (it.command != JournalEntry::FOUND || !written.contains(&it.id)) && seen.insert(it.id)
        });

        if let Some((block, on_disk)) = intact.filter(|(_, on_disk)| !seen.contains(&on_disk.id)) {
            entries.insert(0, unjournalled(block, on_disk, Timestamp::now()));
        }
        Ok(entries)
    }

    /// When the item `id` began to wait for a person: when it was first written, or else last spent or denied.
    /// Nothing if no revision here tells.
    pub fn waiting_since(&self, view: &ProjectView<'_>, id: ItemId) -> Result<Option<Timestamp>> {
        let record = &self.stored.record;
        let subjects: HashSet<_> =
            record.facts_behind(&id.to_string()).map(|it| it.subject).collect();
        // A fact counts from the first revision that has it.
        let mut first_seen = HashMap::new();
        for entry in self.revisions(view)? {
            let Ok(reading) = block::decode(&entry.block, Vec::new) else { continue };
            for fact in reading.ledger.facts().filter(|fact| subjects.contains(&fact.subject)) {
                let Says::Item(item) = &fact.says else { continue };
                let waits_anew =
                    matches!(item.detail, Detail::Approval(Answer::Spent(_) | Answer::Denied(_)));
                // A request that is asked again keeps its subject, and gets a new number.
                let at = first_seen
                    .entry((item.number, waits_anew.then_some(fact.id)))
                    .or_insert(entry.at);
                *at = entry.at.min(*at);
            }
        }
        Ok(first_seen.into_values().max())
    }
}

fn is_pointer(entry: &JournalEntry) -> bool {
    entry.is_format_1
        && block::decode(&entry.block, Vec::new).is_ok_and(|it| it.record.books.moved_to.is_some())
}

/// The entry for a block that came through Git. Its time is that of its checkpoint, if it has one.
pub(crate) fn unjournalled(block: &str, revision: Revision, seen: Timestamp) -> JournalEntry {
    let baseline = block::decode(block, Vec::new).ok().and_then(|it| it.record.books.baseline);
    JournalEntry {
        id: revision.id,
        parent: revision.parent,
        revision: revision.number,
        at: baseline.as_ref().map_or(seen, |baseline| baseline.at),
        branch: baseline.and_then(|baseline| baseline.git?.branch),
        command: JournalEntry::FOUND.into(),
        changes: vec!["Written where this checkout's journal did not see it".into()],
        block: masked(&block.replace("\r\n", "\n")),
        ..JournalEntry::default()
    }
}

/// `block` without the credentials that somebody typed into it. Our comments hold only digests.
fn masked(block: &str) -> String {
    let line = |line| match line {
        ours if str::starts_with(ours, "<!-- wtk-handoff:") => ours.into(),
        visible => wtk_secrets::mask(visible),
    };
    block.split_inclusive('\n').map(line).collect()
}
