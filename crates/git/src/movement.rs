//! Compares the code at a recorded moment with the code now.

use std::collections::HashSet;

use wtk_model::{Checkout, Content, HeadMove, Movement, ObjectId, RepoPath, Reverted};

use crate::error::if_present;
use crate::fingerprint::is_path;
use crate::history::ids;
use crate::id::{Id, TreeEntry, head};
use crate::rewrite::Work;
use crate::{Planning, Repository, Result};

impl Repository {
    /// What happened between `recorded` and `now`. It reads nothing if nothing did.
    ///
    /// The record may come from another clone, name a commit that is absent here, or list only
    /// some of its changes.
    pub fn movement(
        &self,
        recorded: &Content,
        now: &Checkout,
        planning: &Planning,
    ) -> Result<Movement> {
        let now = &now.content;
        let head = self.head_move(recorded, now, planning)?;
        if recorded.fingerprint == now.fingerprint {
            return Ok(Movement { head, changed: Some(Vec::new()), reverted: Vec::new() });
        }
        let since = self.work_since(recorded, now, planning)?;
        let reverted = self.reverted(recorded, now, since.as_deref().unwrap_or_default())?;
        Ok(Movement { head, changed: since.map(paths), reverted })
    }

    /// The paths of code that differ from `recorded`, in order; none when that cannot be known.
    pub fn changed_since(
        &self,
        recorded: &Content,
        now: &Checkout,
        planning: &Planning,
    ) -> Result<Option<Vec<RepoPath>>> {
        if recorded.fingerprint == now.content.fingerprint {
            return Ok(Some(Vec::new()));
        }
        Ok(self.work_since(recorded, &now.content, planning)?.map(paths))
    }

    /// Whether `commit` has changed each of the `paths` that were uncommitted in `recorded`.
    pub fn has_changed(
        &self,
        commit: &ObjectId,
        recorded: &Content,
        paths: &[Reverted],
    ) -> Result<bool> {
        let paths: HashSet<&RepoPath> = paths.iter().map(|reverted| &reverted.path).collect();
        let changes = recorded.changes.iter().filter(|change| paths.contains(&change.path));
        let work: Vec<Work> = changes.map(Work::from).collect();
        let touches_all = || self.touches_all(self.objects().commit(commit.into())?.tree, &work);
        Ok(if_present(touches_all())? == Some(true))
    }

    fn head_move(&self, recorded: &Content, now: &Content, plans: &Planning) -> Result<HeadMove> {
        let (old, new) = (head(recorded), head(now));
        if old == new {
            return Ok(HeadMove::Same);
        }
        let is_known = old.is_none() || self.known_head(recorded)?.is_some();
        if let Some(new) = new
            && is_known
            && let Some(advanced) = self.advance(old, new)?
        {
            return Ok(advanced);
        }
        if recorded.fingerprint == now.fingerprint {
            return Ok(HeadMove::Rewritten);
        }
        let Some(old) = old.filter(|_| is_known) else { return Ok(HeadMove::Unknown) };
        Ok(match if_present(self.is_rewritten(old, recorded, now, plans))? {
            Some(true) => HeadMove::Rewritten,
            Some(false) => HeadMove::Diverged,
            None => HeadMove::Unknown,
        })
    }

    /// The recorded commit, if this clone has it.
    pub(crate) fn known_head(&self, recorded: &Content) -> Result<Option<Id>> {
        let Some(id) = head(recorded) else { return Ok(None) };
        Ok(self.objects().read("commit", id)?.map(|_| id))
    }

    fn reverted(&self, recorded: &Content, now: &Content, since: &[Work]) -> Result<Vec<Reverted>> {
        let objects = self.objects();
        let tree = self.tree_with_changes(now)?;
        let arrivals = since.iter().filter(|work| work.old.is_none());
        let arrivals: HashSet<TreeEntry> = arrivals.filter_map(|work| work.new).collect();
        let mut gone = Vec::new();
        for work in recorded.changes.iter().map(Work::from).filter(|work| is_path(&work.path)) {
            let was_renamed = work.new.is_some_and(|new| arrivals.contains(&new));
            if objects.lookup(tree, &work.path)? == work.old && !was_renamed {
                gone.push(work);
            }
        }
        if head(recorded) != head(now) {
            gone = self.never_committed(gone, self.known_head(recorded)?, head(now))?;
        }
        // A file that Git has since been told to ignore is no code any more, and so no loss.
        let ignored = self.ignored(gone.iter().map(|work| work.path.as_slice()))?;
        gone.retain(|work| !ignored.contains(&work.path));
        if gone.is_empty() {
            return Ok(Vec::new());
        }

        let stashes = self.stashes()?;
        let named = gone.iter().map(|work| {
            let holds = |stash: &Id| self.is_stashed(work, *stash).unwrap_or(false);
            let stash = stashes.iter().position(holds).map(|number| format!("stash@{{{number}}}"));
            Reverted { path: RepoPath::new(&work.path), stash }
        });
        Ok(named.collect())
    }

    fn stashes(&self) -> Result<Vec<Id>> {
        ids(self.git("rev-list").args(["--walk-reflogs", "--ignore-missing", "refs/stash", "--"]))
    }

    /// A stash's parents are the commit that it was made on, the index, and the untracked files.
    fn is_stashed(&self, work: &Work, stash: Id) -> Result<bool> {
        let objects = self.objects();
        let entry = |commit| objects.lookup(objects.tree_of(commit)?, &work.path);
        let parents = objects.commit(stash)?.parents;
        if entry(parents.first().copied())? == work.new {
            return Ok(false);
        }
        let holders = [Some(stash), parents.get(1).copied(), work.new.and(parents.get(2).copied())];
        for holder in holders.into_iter().flatten() {
            if self.has_work(work, entry(Some(holder))?)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn paths(work: Vec<Work>) -> Vec<RepoPath> {
    let mut paths: Vec<_> = work.into_iter().map(|work| RepoPath::new(work.path)).collect();
    paths.sort();
    paths
}
