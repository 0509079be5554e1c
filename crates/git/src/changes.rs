//! The paths at which two states of the code differ.
//!
//! Comparing two distant commits is slow, and its answer is true for ever. So that is kept, and the
//! uncommitted work of both states is laid over it.

use std::collections::BTreeMap;

use wtk_model::{Content, ObjectId};

use crate::error::if_present;
use crate::fingerprint::is_path;
use crate::id::{Id, TreeEntry, head};
use crate::process::records;
use crate::rewrite::Work;
use crate::{Planning, Repository, Result};

/// With fewer differences than this, comparing again is as fast as reading them.
const WORTH_KEEPING: usize = 200;

impl Repository {
    /// How two contents differ whose fingerprints do; none if that cannot be known.
    pub(crate) fn work_since(
        &self,
        recorded: &Content,
        now: &Content,
        planning: &Planning,
    ) -> Result<Option<Vec<Work>>> {
        let mut work = None;
        if recorded.unlisted == 0 {
            work = if_present(self.work_by_commits(recorded, now, planning))?;
        }
        if work.is_none() {
            // A fingerprint is a tree's id, and Git has that tree if just this code was ever committed.
            let (old, new) = ((&recorded.fingerprint.0).into(), self.tree_with_changes(now)?);
            work = if_present(self.work_between(old, new, planning))?;
        }
        // With no path to show for it, the record is wrong or left out other files than we do.
        Ok(work.filter(|work| !work.is_empty()))
    }

    fn work_by_commits(
        &self,
        recorded: &Content,
        now: &Content,
        planning: &Planning,
    ) -> Result<Vec<Work>> {
        let objects = self.objects();
        let (old, new) = (objects.tree_of(head(recorded))?, objects.tree_of(head(now))?);
        let committed = self.committed_work(old, new)?.into_iter();
        let mut paths: BTreeMap<Vec<u8>, _> =
            committed.map(|it| (it.path, (it.old, it.new))).collect();
        for change in now.changes.iter().map(Work::from) {
            paths.entry(change.path).or_insert((change.old, None)).1 = change.new;
        }
        for change in recorded.changes.iter().map(Work::from).filter(|it| is_path(&it.path)) {
            let unchanged = objects.lookup(new, &change.path)?;
            paths.entry(change.path).or_insert((None, unchanged)).0 = change.new;
        }
        let work = paths.into_iter().map(|(path, (old, new))| Work { path, old, new });
        let is_code =
            |it: &Work| !planning.covers(&it.path, it.new.or(it.old).map(|entry| entry.mode));
        Ok(work.filter(|it| it.old != it.new && is_code(it)).collect())
    }

    fn committed_work(&self, old: Id, new: Id) -> Result<Vec<Work>> {
        if old == new {
            return Ok(Vec::new());
        }
        // One answer for each old tree, so that a new commit replaces the last one's.
        let question = [b"the differences from ", old.as_bytes()].concat();
        let kept =
            self.cache.as_ref().and_then(|cache| cache.recall(&question)).unwrap_or_default();
        if let Some(work) =
            kept.strip_prefix(new.as_bytes()).and_then(|kept| records(kept, 0).map(parse).collect())
        {
            return Ok(work);
        }
        let work = self.work_between(old, new, &Planning::default())?;
        if let Some(cache) = self.cache.as_ref().filter(|_| work.len() >= WORTH_KEEPING) {
            let answer = new.as_bytes().iter().copied().chain(work.iter().flat_map(spell));
            cache.keep(&question, &answer.collect::<Vec<_>>());
        }
        Ok(work)
    }
}

fn spell(work: &Work) -> Vec<u8> {
    let side = |entry: Option<TreeEntry>| match entry {
        Some(TreeEntry { mode, id }) => format!("{:o} {} ", mode.0, ObjectId::from(id)),
        None => "- - ".to_owned(),
    };
    [side(work.old).as_bytes(), side(work.new).as_bytes(), &work.path, b"\0"].concat()
}

fn parse(record: &[u8]) -> Option<Work> {
    let mut fields = record.splitn(5, |&byte| byte == b' ');
    let old = TreeEntry::parse(fields.next()?, fields.next()?);
    let new = TreeEntry::parse(fields.next()?, fields.next()?);
    Some(Work { path: fields.next()?.to_vec(), old, new })
}
