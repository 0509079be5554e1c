//! The copies of a record in HEAD's history, and in that of a merge under way.

use std::sync::Arc;

use wtk_artifacts::{Home, has_checklist, home, is_planned};
use wtk_model::{Layout, ObjectId, Reading, TaskId};
use wtk_reconcile::{InFile, Lineage, Link, Origin, RevisionCopy};

use super::{Gatherer, ids_under};
use crate::Result;
use crate::stored::Sources;
use crate::stored::history::{FileHistory, readings_in};

/// The text of each block that history has of `task` under any of its `names`.
pub(super) fn blocks(sources: Sources<'_>, task: &TaskId, names: &[String]) -> Vec<String> {
    let ids = names.iter().flat_map(|name| ids_under(task, name));
    let histories = ids.flat_map(|id| sources.histories(&id, names, true).unwrap_or_default());
    let texts = |(history, _): (Arc<FileHistory>, bool)| -> Vec<String> {
        history.blocks.iter().map(|(past, _)| past.text.clone()).collect()
    };
    histories.flat_map(texts).collect()
}

impl Sources<'_> {
    /// The histories of the file that holds the block of `task`, and whether each is of a merge.
    fn histories(
        &self,
        task: &TaskId,
        names: &[String],
        has_file: bool,
    ) -> Result<Vec<(Arc<FileHistory>, bool)>> {
        let git = self.git;
        let (Some(repo), false) = (&git.repo, task.is_private()) else { return Ok(Vec::new()) };
        let Some(head) = git.head()? else { return Ok(Vec::new()) };
        // The state file outlives every feature, and all of them share its one history.
        let tracked = match home(task.layout) {
            Home::StateFile => self.tracked(&TaskId::project(), &[TaskId::project().name]),
            Home::Checklist | Home::OwnFile => self.tracked(task, names),
        };
        let history = |tip: &ObjectId, is_merging: bool| {
            Ok((self.histories.of((git.project, repo), &tracked, tip, !is_merging)?, is_merging))
        };

        let mut tip = Some(head.clone());
        if !has_file && has_checklist(task) && repo.has_extent(head, &tracked)? != Some(true) {
            tip = git.removal(&self.catalog.locate(task).handoff)?.map(|removal| removal.last_in);
        }
        let own = tip.iter().map(|tip| history(tip, false));
        own.chain(git.merge_heads.iter().map(|tip| history(tip, true))).collect()
    }
}

impl Gatherer<'_> {
    /// Adds what history has under `name`. Without `has_file`, it goes on from the file's removal.
    pub(super) fn read_history(&mut self, name: &str, has_file: bool) -> Result<()> {
        for id in ids_under(&self.task.id, name) {
            let has_file = has_file || id != self.task.id;
            for (history, is_merging) in self.sources.histories(&id, &self.names, has_file)? {
                self.read_blocks(&id, &history, is_merging)?;
                if has_checklist(&id) {
                    self.follow_renames(id.layout, &history)?;
                }
            }
        }
        Ok(())
    }

    /// Learns the names that no block tells of, from the features that gave way to this one.
    fn follow_renames(&mut self, layout: Layout, history: &FileHistory) -> Result<()> {
        let Sources { git, catalog, .. } = self.sources;
        let Some(repo) = &git.repo else { return Ok(()) };
        for (commit, entry) in &history.displaced {
            let name = entry.strip_suffix('/').or(entry.strip_suffix(".md")).unwrap_or(entry);
            if self.names.iter().any(|it| it == name) || self.sources.has_feature(name) {
                continue;
            }
            let file = git.project.in_repo(catalog.locate(&TaskId::new(layout, name)).handoff);
            let readings = readings_in(&repo.read_at(commit, &file)?.unwrap_or_default());
            if readings.iter().any(|it| self.identity.continues(&it.ledger, &it.record.outline())) {
                self.add_names([name.to_owned()]);
            }
        }
        Ok(())
    }

    fn read_blocks(&mut self, id: &TaskId, history: &FileHistory, is_merging: bool) -> Result<()> {
        let is_shared = home(id.layout) == Home::StateFile;
        let is_meant = |name: &str| !is_shared || name == id.name;
        let blocks = || history.blocks.iter().filter(|(_, reading)| is_meant(&reading.task));
        // In format 1 a pointer says that the record went on, whole, in a checklist.
        let has_moved = blocks().any(|(_, reading)| reading.record.books.moved_to.is_some());

        for (past, reading) in blocks().filter(|(_, it)| !(has_moved && it.is_format_1())) {
            let outline = reading.record.outline();
            let link = if is_shared
                || (reading.task != id.name && self.sources.has_feature(&reading.task))
            {
                self.link(&reading.task, &reading.ledger, &outline)?
            } else {
                Link::SameFile
            };
            let origin =
                if is_merging { Origin::Merging } else { Origin::Commit(past.commit.clone()) };
            if self.offer(origin, (&reading.task, outline, reading.ledger.clone()), link)
                && !is_merging
            {
                self.offer_position(id, reading, link);
            }
        }

        let file = self.sources.catalog.locate(id).handoff;
        for (commit, _) in
            history.unreadable.iter().filter(|(_, name)| name.as_deref().is_none_or(is_meant))
        {
            let copy = format!("the block in {file} at commit {}", commit.short());
            if !self.copies.unreadable.contains(&copy) {
                self.copies.unreadable.push(copy);
            }
        }
        Ok(())
    }

    fn offer_position(&mut self, id: &TaskId, reading: &Reading, link: Link) {
        if is_planned(&self.task.id) && has_checklist(id) {
            self.lost_checklist.get_or_insert_with(|| TaskId::new(id.layout, &self.task.id.name));
        } else if !matches!(self.copies.file, InFile::Intact(_)) {
            let reading = reading.clone();
            self.copies.revisions.push(RevisionCopy {
                reading,
                lineage: Lineage::ThisBranch,
                link,
            });
        }
    }
}
