//! Recognises work that is still here although its commits are not.

use std::collections::{HashMap, HashSet};
use std::fs;

use wtk_model::{Change, Content};

use crate::history::ids;
use crate::id::{Id, TreeEntry, head};
use crate::{Planning, Repository, Result};

/// The most commits that are searched for a piece of work.
const SEARCHED: usize = 1000;

/// The most paths that are given to Git as arguments.
const ARGUMENTS: usize = 100;

/// The largest file on disk that is compared line by line.
const COMPARED_BYTES: u64 = 16 << 20;

/// One path's change from one content to another.
#[derive(Clone)]
pub(crate) struct Work {
    pub(crate) path: Vec<u8>,
    pub(crate) old: Option<TreeEntry>,
    pub(crate) new: Option<TreeEntry>,
}

impl From<&Change> for Work {
    fn from(change: &Change) -> Self {
        Self {
            path: change.path.to_bytes().into_owned(),
            old: change.base.as_ref().map(TreeEntry::from),
            new: change.work.as_ref().map(TreeEntry::from),
        }
    }
}

impl Repository {
    /// The changes to code from one tree to another.
    pub(crate) fn work_between(&self, old: Id, new: Id, planning: &Planning) -> Result<Vec<Work>> {
        let mut work = Vec::new();
        self.objects().diff(old, new, |file| {
            if !planning.covers(file.path, file.new.or(file.old).map(|entry| entry.mode)) {
                work.push(Work { path: file.path.to_vec(), old: file.old, new: file.new });
            }
        })?;
        Ok(work)
    }

    /// Whether `tree` has something else than `work` started from, at each of its paths.
    pub(crate) fn touches_all(&self, tree: Id, work: &[Work]) -> Result<bool> {
        for work in work {
            if self.objects().lookup(tree, &work.path)? == work.old {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether all that the commits of `tip` changed since they parted from HEAD is here.
    pub(crate) fn is_rewritten(
        &self,
        tip: Id,
        recorded: &Content,
        now: &Content,
        planning: &Planning,
    ) -> Result<bool> {
        let objects = self.objects();
        let base = head(now).map(|head| self.merge_base(tip, head)).transpose()?.flatten();
        let base = objects.tree_of(base)?;
        let (then, here) = (self.tree_with_changes(recorded)?, self.tree_with_changes(now)?);

        let mut missing = Vec::new();
        let mut is_any_undone = false;
        for work in self.work_between(base, objects.commit(tip)?.tree, planning)? {
            let found = objects.lookup(here, &work.path)?;
            if found != objects.lookup(then, &work.path)? && !self.has_work(&work, found)? {
                is_any_undone |= found == work.old;
                missing.push(work);
            }
        }
        // An amend or a resolved conflict may change the very lines that the commit brought.
        Ok(missing.is_empty()
            || (!is_any_undone && self.has_twins(tip, head(now))?)
            || self.never_committed(missing, Some(tip), head(now))?.is_empty())
    }

    /// Whether each commit that only `tip` has is in `head` with the same author, date and subject.
    fn has_twins(&self, tip: Id, head: Option<Id>) -> Result<bool> {
        let Some(head) = head else { return Ok(false) };
        let marks = |other, tip| -> Result<HashSet<_>> {
            let commits = ids(self.walk(Some(other), tip).args(["--no-merges", "--"]))?;
            let commits = commits.into_iter().map(|id| self.objects().commit(id));
            commits.map(|commit| commit.map(|commit| (commit.author, commit.subject))).collect()
        };
        let lost = marks(head, tip)?;
        Ok(!lost.is_empty() && lost.is_subset(&marks(tip, head)?))
    }

    /// The part of `work` that no commit has which `head` has and `since` lacks.
    pub(crate) fn never_committed(
        &self,
        mut work: Vec<Work>,
        since: Option<Id>,
        head: Option<Id>,
    ) -> Result<Vec<Work>> {
        let Some(head) = head.filter(|_| !work.is_empty()) else { return Ok(work) };
        let objects = self.objects();
        let paths = work.iter().map(|work| &work.path).filter(|_| work.len() <= ARGUMENTS);
        let commits = ids(self.walk(since, head).arg("--full-history").paths(paths))?;
        let mut tried = HashSet::new();
        for &commit in commits.iter().rev().take(SEARCHED) {
            let tree = objects.commit(commit)?.tree;
            let mut rest = Vec::new();
            for work in work {
                let found = objects.lookup(tree, &work.path)?;
                if !tried.insert((work.path.clone(), found)) || !self.has_work(&work, found)? {
                    rest.push(work);
                }
            }
            work = rest;
        }
        Ok(work)
    }

    /// Whether `found` has the change that `work` made, perhaps among others.
    pub(crate) fn has_work(&self, work: &Work, found: Option<TreeEntry>) -> Result<bool> {
        let (Some(new), Some(found)) = (work.new, found) else { return Ok(found == work.new) };
        if work.old.is_some_and(|old| old.mode != new.mode) && found.mode != new.mode {
            return Ok(false);
        }
        let old = work.old.map(|old| old.id);
        if found.id == new.id || old == Some(new.id) {
            return Ok(true);
        }
        if old == Some(found.id) {
            return Ok(false);
        }
        let blob = |id| self.objects().read("blob", id);
        let old = old.map_or(Ok(Some(Vec::new())), blob)?;
        let (Some(old), Some(new)) = (old, blob(new.id)?) else { return Ok(false) };
        let found = blob(found.id)?.or_else(|| self.uncommitted(&work.path));
        Ok(found.is_some_and(|found| has_lines(&old, &new, &found)))
    }

    fn uncommitted(&self, path: &[u8]) -> Option<Vec<u8>> {
        let file = self.file(path);
        let metadata = file.symlink_metadata().ok()?;
        if !metadata.is_file() || metadata.len() > COMPARED_BYTES {
            return None;
        }
        fs::read(file).ok()
    }
}

/// Whether `found` adds and removes every line of `old` that `new` does.
fn has_lines(old: &[u8], new: &[u8], found: &[u8]) -> bool {
    let (Ok(mut wanted), Ok(made)) = (changed_lines(old, new), changed_lines(old, found)) else {
        return false;
    };
    // Which brace or blank line counts as changed is the diff's own choice.
    let has_words = |line: &[u8]| line.iter().any(|b| b.is_ascii_alphanumeric() || !b.is_ascii());
    if wanted.keys().any(|(_, line)| has_words(line)) {
        wanted.retain(|(_, line), _| has_words(line));
    }
    !wanted.is_empty() && wanted.iter().all(|(line, count)| made.get(line) >= Some(count))
}

/// How often each line is added (`+`) or removed (`-`). A binary file has no lines.
fn changed_lines(old: &[u8], new: &[u8]) -> Result<HashMap<(char, Vec<u8>), usize>, git2::Error> {
    let mut options = git2::DiffOptions::new();
    options.context_lines(0).ignore_whitespace_eol(true);
    let mut lines = HashMap::new();
    git2::Patch::from_buffers(old, None, new, None, Some(&mut options))?.print(
        &mut |_, _, line| {
            if let sign @ ('+' | '-') = line.origin() {
                *lines.entry((sign, line.content().trim_ascii_end().to_vec())).or_default() += 1;
            }
            true
        },
    )?;
    Ok(lines)
}
