//! The other copies of a block: in the journal, and in Git's history.

use std::iter::successors;

use wtk_artifacts::Files as _;
use wtk_artifacts::agentit::STATE_FILE;
use wtk_model::{Layout, ObjectId, Reading, Record, Revision, Task};
use wtk_reconcile::{BlockState, keep_displaced, keep_later_facts};
use wtk_render::block::{self, Found};
use wtk_store::{Journal, JournalEntry};

use crate::{ProjectView, Result};

/// How far back to look for the wording of a line that was deleted by hand.
const EARLIER_REVISIONS: usize = 50;
const EARLIER_COMMITS: usize = 10;

pub(super) struct Copies<'a> {
    view: &'a ProjectView<'a>,
    task: &'a Task,
    journal: Journal,
}

impl<'a> Copies<'a> {
    /// Call this before reading the task's file; see [`Journal`].
    pub(super) fn open(view: &'a ProjectView<'a>, task: &'a Task) -> Result<Self> {
        let journal = view.project.store.journal(&view.project.prefix, &task.id)?;
        Ok(Self { view, task, journal })
    }

    /// Reads one copy of the block.
    pub(super) fn decode(&self, block: &str) -> Option<Reading> {
        block::decode(block, || self.earlier(block)).ok()
    }

    /// The record that stands when the file has `intact`. A block that the journal has never seen
    /// wins; one that this branch has already left behind does not.
    pub(super) fn with_intact(&self, intact: &str) -> Result<(BlockState, Option<Reading>)> {
        let Some(mut reading) = self.decode(intact) else { return Ok((BlockState::Absent, None)) };
        let on_disk = reading.revision;
        let last = self.journal.revisions(Some(on_disk.id)).next().transpose()?;
        let Some(last) = last.filter(|last| last.id != on_disk.id || !self.is_here(last)) else {
            return Ok((BlockState::Present, Some(reading)));
        };
        let mut state = BlockState::Present;
        if let Some(ahead) = self.descendant(on_disk)?.and_then(|it| self.decode(&it.block)) {
            (state, reading) = (BlockState::Behind(on_disk.number), ahead);
        } else if let Some((displaced, history)) = self.displaced_by(on_disk) {
            let kept = keep_displaced(&mut reading.record, &displaced, &history);
            reading.edits.touched |= !kept.is_empty();
            reading.edits.loosened.extend(kept.iter().map(ToString::to_string));
        }
        self.keep_later_facts(&mut reading, &last);
        Ok((state, Some(reading)))
    }

    /// The last record that is known of a block that is gone or damaged.
    pub(super) fn last_known(&self, file_exists: bool) -> Result<Option<Reading>> {
        let mut revisions = self.journal.revisions(None).peekable();
        let Some(Ok(last)) = revisions.peek() else {
            revisions.next().transpose()?;
            return self.last_committed(file_exists);
        };
        let last = last.clone();
        let here = revisions.flatten().find(|entry| self.is_here(entry));
        let mut reading = self.decode(&here.as_ref().unwrap_or(&last).block);
        if let Some(reading) = &mut reading {
            self.keep_later_facts(reading, &last);
        }
        Ok(reading)
    }

    fn keep_later_facts(&self, reading: &mut Reading, last: &JournalEntry) {
        if last.id != reading.revision.id
            && let Some(last) = self.decode(&last.block)
        {
            keep_later_facts(&mut reading.record, &last.record);
        }
    }

    /// Whether `entry` was written on this branch. A private file is the same on all of them.
    fn is_here(&self, entry: &JournalEntry) -> bool {
        let is_private = self.task.id.is_private() || self.task.handoff == STATE_FILE;
        is_private || entry.branch == self.view.git.branch
    }

    /// This branch's last revision, if it descends from `on_disk`.
    fn descendant(&self, on_disk: Revision) -> Result<Option<JournalEntry>> {
        let (mut last, mut sought) = (None::<JournalEntry>, None);
        for entry in self.journal.revisions(Some(on_disk.id)) {
            let entry = entry?;
            // Every descendant was journalled after its ancestor.
            if entry.id == on_disk.id {
                break;
            }
            let on_the_line =
                if last.is_none() { self.is_here(&entry) } else { Some(entry.id) == sought };
            if !on_the_line {
                continue;
            }
            if entry.revision <= on_disk.number {
                break;
            }
            sought = entry.parent;
            last = last.or(Some(entry));
            if sought == Some(on_disk.id) {
                return Ok(last);
            }
        }
        Ok(None)
    }

    /// This branch's last record, if `on_disk` forked from its line and took its place, as when a
    /// merge takes the other side. With it, the records that led to `on_disk`.
    fn displaced_by(&self, on_disk: Revision) -> Option<(Record, Vec<Record>)> {
        self.view.git.branch.as_ref()?;
        let entries = self.journal.revisions(Some(on_disk.id)).flatten().take(EARLIER_REVISIONS);
        let entries: Vec<JournalEntry> = entries.collect();
        let find = |id| entries.iter().find(|entry| entry.id == id);
        let line = |id| successors(find(id), |entry| find(entry.parent?)).take(entries.len());

        let ours = entries.iter().find(|entry| self.is_here(entry))?;
        let theirs: Vec<&JournalEntry> = line(on_disk.id).collect();
        let is_theirs = |own: &JournalEntry| theirs.iter().any(|entry| entry.id == own.id);
        // Revisions that the journal never saw may have descended from ours.
        let is_whole = theirs.last()?.parent.is_none() || line(ours.id).any(is_theirs);
        let record = |entry: &JournalEntry| Some(self.decode(&entry.block)?.record);
        if !is_whole || is_theirs(ours) {
            return None;
        }
        Some((record(ours)?, theirs.iter().filter_map(|entry| record(entry)).collect()))
    }

    /// The block that uncommitted work overwrote, or that went with its file.
    fn last_committed(&self, file_exists: bool) -> Result<Option<Reading>> {
        let path = &self.task.handoff;
        let commit = match (self.task.id.layout, file_exists) {
            (Layout::Private, _) => None,
            (Layout::Lean | Layout::Modular, false) => self.view.git.last_with(path)?,
            _ => self.view.git.head_if_edited(path)?.cloned(),
        };
        Ok(commit.and_then(|commit| self.decode(&self.block_at(&commit)?)))
    }

    fn block_at(&self, commit: &ObjectId) -> Option<String> {
        let text = self.view.git.files_at(commit).text(&self.task.handoff).ok()??;
        match block::locate(text.as_str(), &self.task.id.name) {
            Found::Block { range, .. } => Some(text.as_str()[range].to_owned()),
            Found::Nothing | Found::Damaged { .. } => None,
        }
    }

    fn earlier(&self, block: &str) -> Vec<String> {
        let id = block::revision_of(block).ok().map(|revision| revision.id);
        let mut journalled = self.journal.revisions(id).flatten();
        let mut copies: Vec<JournalEntry> = journalled.by_ref().take(EARLIER_REVISIONS).collect();
        if !copies.iter().any(|entry| Some(entry.id) == id) {
            copies.extend(journalled.find(|entry| Some(entry.id) == id));
        }
        let path = self.view.project.in_repo(&self.task.handoff);
        let repo = self.view.git.repo.as_ref().filter(|_| !self.task.id.is_private());
        let commits = repo.and_then(|repo| repo.commits_touching(&path, EARLIER_COMMITS).ok());
        let committed = commits.iter().flatten().filter_map(|commit| self.block_at(commit));
        copies.into_iter().map(|entry| entry.block).chain(committed).collect()
    }
}
