//! Tells whether the default branch has the work of another, merged or squashed.
//!
//! It goes by content, since a squash keeps no commit. A wrong yes would silence unfinished work, so
//! where the evidence is thin the answer is no.

use std::fs;

use wtk_model::{Checkout, Fork, GitBaseline, Landing, ObjectId, RepoPath};

use crate::error::if_present;
use crate::id::{Id, head};
use crate::rewrite::Work;
use crate::{Planning, Repository, Result};

/// How many paths a [`Fork`] names.
const SAMPLE: usize = 3;

/// How far back the default branch's own line is followed.
const MAIN_LINE: usize = 1_000;

/// Whether the work that one checkpoint saw has arrived in one commit of the default branch.
struct Inquiry<'a> {
    repo: &'a Repository,
    planning: &'a Planning,
    then: &'a GitBaseline,
    /// The commit of the default branch.
    tip: Id,
    /// Whether that commit has the block of this very checkpoint.
    has_block: &'a dyn Fn(&ObjectId) -> bool,
}

/// The recorded branch as it is now, with what is uncommitted if it is checked out.
#[derive(Clone, Copy)]
struct Latest {
    head: Id,
    tree: Id,
}

impl Repository {
    /// Where the branch of `now` left the default one; none on that one itself.
    pub fn fork(&self, now: &Checkout, planning: &Planning) -> Result<Option<Fork>> {
        let (Some(branch), Some(head)) = (&now.branch, head(&now.content)) else { return Ok(None) };
        let default = self.default_branch()?.filter(|default| default.name != *branch);
        // What a new branch has taken over from another is not its own.
        let has_own_work = !now.content.changes.is_empty() || !self.is_just_branched_off(branch);
        let mut forks = Vec::new();
        for tip in default.into_iter().flat_map(|default| default.tips) {
            let Some(base) = self.merge_base(head, tip)? else { continue };
            let own = || {
                let here = self.tree_with_changes(&now.content)?;
                self.lacking(self.work_since_commit(base, here, planning)?, base, tip)
            };
            forks.extend(if_present(own())?.map(|own| (base, own)));
        }
        Ok(forks.into_iter().min_by_key(|(_, own)| own.len()).map(|(base, own)| Fork {
            commit: base.into(),
            paths: own
                .iter()
                .take(SAMPLE)
                .filter(|_| has_own_work)
                .map(|work| RepoPath::new(&work.path))
                .collect(),
        }))
    }

    /// Whether all the work of the branch of `then` has landed, and it had some.
    ///
    /// `has_block` says whether a commit has the block that `then` was recorded in.
    pub fn landing(
        &self,
        then: &GitBaseline,
        now: &Checkout,
        planning: &Planning,
        has_block: &dyn Fn(&ObjectId) -> bool,
    ) -> Result<Option<Landing>> {
        let Some(branch) = &then.branch else { return Ok(None) };
        let default = self.default_branch()?.filter(|default| default.name != *branch);
        let Some(default) = default else { return Ok(None) };
        for &tip in &default.tips {
            let inquiry = Inquiry { repo: self, planning, then, tip, has_block };
            if let Some(work) = if_present(inquiry.landed_work(branch, now))?.flatten() {
                let is_here = self.touches_all(self.tree_with_changes(&now.content)?, &work)?;
                return Ok(Some(Landing { on: default.name, is_here }));
            }
        }
        Ok(None)
    }

    /// Whether `branch` was made from another one, and has not moved since.
    fn is_just_branched_off(&self, branch: &str) -> bool {
        let log = fs::read_to_string(self.common_dir.join("logs/refs/heads").join(branch))
            .unwrap_or_default();
        let last = log.lines().next_back().and_then(|it| it.split_once("\tbranch: Created from "));
        last.is_some_and(|(_, source)| !source.ends_with(&format!("/{branch}")))
    }

    fn work_since_commit(&self, commit: Id, tree: Id, planning: &Planning) -> Result<Vec<Work>> {
        self.work_between(self.objects().commit(commit)?.tree, tree, planning)
    }

    /// The part of `work` that `tip` neither has, nor has had after `since`.
    fn lacking(&self, work: Vec<Work>, since: Id, tip: Id) -> Result<Vec<Work>> {
        let tree = self.objects().commit(tip)?.tree;
        let mut lacking = Vec::new();
        for work in work {
            if !self.has_work(&work, self.objects().lookup(tree, &work.path)?)? {
                lacking.push(work);
            }
        }
        // One file that is as it was settles the matter, with no search of the history.
        if !self.touches_all(tree, &lacking)? {
            return Ok(lacking);
        }
        self.never_committed(lacking, Some(since), Some(tip))
    }
}

impl Inquiry<'_> {
    /// The work of `branch`, if it has landed.
    fn landed_work(&self, branch: &str, now: &Checkout) -> Result<Option<Vec<Work>>> {
        let Self { repo, planning, then, tip, .. } = *self;
        let Some(fork) = self.fork()?.filter(|fork| *fork != tip) else { return Ok(None) };
        let recorded = self.recorded_work(fork)?;
        if !repo.touches_all(repo.objects().commit(tip)?.tree, &recorded)? {
            return Ok(None);
        }
        let Some(latest) = self.latest(branch, now)? else {
            let has_landed = !recorded.is_empty() && self.has_arrived(&recorded, fork)?;
            return Ok(has_landed.then_some(recorded));
        };

        // The branch may have gone on since the checkpoint, and all of that must have landed too.
        let Some(base) = repo.merge_base(latest.head, tip)? else { return Ok(None) };
        let unmerged = repo.work_since_commit(base, latest.tree, planning)?;
        let is_squashed = !unmerged.is_empty();
        if !repo.lacking(unmerged, base, tip)?.is_empty() {
            return Ok(None);
        }
        // A branch that only caught up with the default one is neither.
        let was_brought_in =
            is_squashed || (base == latest.head && self.is_off_main_line(base, fork)?);
        if !recorded.is_empty() {
            let has_landed = (was_brought_in && repo.touches_all(latest.tree, &recorded)?)
                || self.has_arrived(&recorded, fork)?;
            return Ok(has_landed.then_some(recorded));
        }
        if !was_brought_in {
            return Ok(None);
        }
        let later =
            repo.work_between(repo.tree_with_changes(&then.content)?, latest.tree, planning)?;
        Ok(Some(later).filter(|later| !later.is_empty()))
    }

    /// The last commit that the recorded branch then shared with the default one.
    fn fork(&self) -> Result<Option<Id>> {
        if let Some(fork) = &self.then.fork {
            return Ok(Some((&fork.commit).into()));
        }
        match self.repo.known_head(&self.then.content)? {
            Some(head) => self.repo.merge_base(head, self.tip),
            None => Ok(None),
        }
    }

    /// The branch's own work at the checkpoint. Where its commit is gone, only some paths are known.
    fn recorded_work(&self, fork: Id) -> Result<Vec<Work>> {
        let Self { repo, planning, then, .. } = *self;
        let sample = then.fork.as_ref().map(|fork| fork.paths.as_slice());
        if sample.is_some_and(<[_]>::is_empty) {
            return Ok(Vec::new());
        }
        if repo.known_head(&then.content)?.is_some() {
            return repo.work_since_commit(fork, repo.tree_with_changes(&then.content)?, planning);
        }
        let tree = repo.objects().commit(fork)?.tree;
        let uncommitted = then.content.changes.iter().map(|change| &change.path);
        let work = |path: &RepoPath| {
            let path = path.to_bytes().into_owned();
            Ok(Work { old: repo.objects().lookup(tree, &path)?, new: None, path })
        };
        sample.into_iter().flatten().chain(uncommitted).map(work).collect()
    }

    fn latest(&self, branch: &str, now: &Checkout) -> Result<Option<Latest>> {
        let repo = self.repo;
        if now.branch.as_deref() != Some(branch) {
            if let Some(&head) = repo.tips(branch)?.first() {
                return Ok(Some(Latest { head, tree: repo.objects().commit(head)?.tree }));
            }
            if !self.goes_on_in(now)? {
                return Ok(None);
            }
        }
        let tree = repo.tree_with_changes(&now.content)?;
        Ok(head(&now.content).map(|head| Latest { head, tree }))
    }

    /// Whether `now` is the recorded branch under another name: it has the recorded commit, which
    /// the default branch lacks.
    fn goes_on_in(&self, now: &Checkout) -> Result<bool> {
        let repo = self.repo;
        let (Some(recorded), Some(head)) =
            (repo.known_head(&self.then.content)?, head(&now.content))
        else {
            return Ok(false);
        };
        let is_in = |tip| Ok::<_, crate::Error>(repo.merge_base(recorded, tip)? == Some(recorded));
        Ok(is_in(head)? && !is_in(self.tip)?)
    }

    /// Whether it is the `recorded` work that has changed those files on the default branch.
    ///
    /// Uncommitted work is often revised before its commit, so commits count instead where there are any.
    fn has_arrived(&self, recorded: &[Work], fork: Id) -> Result<bool> {
        let Self { repo, planning, then, tip, has_block } = *self;
        if has_block(&tip.into()) {
            return Ok(true);
        }
        let Some(head) = repo.known_head(&then.content)? else { return Ok(false) };
        let mut work = repo.work_since_commit(fork, repo.objects().commit(head)?.tree, planning)?;
        if work.is_empty() {
            work = recorded.to_vec();
        }
        Ok(repo.lacking(work, fork, tip)?.is_empty())
    }

    /// Whether `commit`, which the default branch has, came there by a merge after `fork`.
    fn is_off_main_line(&self, commit: Id, fork: Id) -> Result<bool> {
        let mut on_line = self.tip;
        for _ in 0..MAIN_LINE {
            if on_line == commit || on_line == fork {
                return Ok(on_line != commit);
            }
            let Some(&parent) = self.repo.objects().commit(on_line)?.parents.first() else { break };
            on_line = parent;
        }
        Ok(false)
    }
}
