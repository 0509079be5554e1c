//! Every version that one file has had, along every parent of every merge.
//!
//! `git log -- FILE` would not do. It passes over the side of a merge whose version was not taken,
//! and it walks to the first commit however young the file is.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use wtk_model::{ObjectId, RepoPath};

use crate::error::if_present;
use crate::history::ids;
use crate::id::{Id, Mode};
use crate::walked::WalkedCommit;
use crate::{Repository, Result};

/// A file, and what must exist in a commit for its history to go on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tracked {
    /// The file.
    pub file: RepoPath,
    /// The files, and the folders with a final `/`, of which a commit must have one.
    pub extent: Vec<RepoPath>,
}

/// What a walk found.
#[derive(Debug, Default)]
pub struct Versions {
    /// The commits that gave the file a content which none of their parents has, nearest first.
    pub changes: Vec<Version>,
    /// The commits that this clone lacks, or lacks the trees of. The walk ended there.
    pub missing: Vec<ObjectId>,
    /// Whether it met the commit that was known already.
    pub met_known: bool,
    /// How many commits it read.
    pub commits: usize,
}

/// One content of the file.
#[derive(Debug)]
pub struct Version {
    /// The commit that brought it.
    pub commit: ObjectId,
    /// The content.
    pub blob: ObjectId,
    /// The content before, if the commit has one parent and that has the file.
    pub before: Option<ObjectId>,
}

/// How a commit stands to a [`Tracked`] file.
#[derive(Clone, Copy)]
struct State {
    blob: Option<Id>,
    is_within: bool,
}

impl Repository {
    /// The versions of a file from `tip` back to where its extent began, or to a `known` commit.
    pub fn versions(
        &self,
        tracked: &Tracked,
        tip: &ObjectId,
        known: Option<&ObjectId>,
    ) -> Result<Versions> {
        let (tip, known) = (Id::from(tip), known.map(Id::from));
        let mut found = Versions::default();
        let mut seen = HashSet::from([tip]);
        let mut queue = VecDeque::from([(tip, self.read_state(tip, tracked)?)]);
        while let Some((id, read)) = queue.pop_front() {
            if Some(id) == known {
                found.met_known = true;
                continue;
            }
            let Some((node, state)) = read else {
                found.missing.push(id.into());
                continue;
            };
            found.commits += 1;
            if !state.is_within {
                continue;
            }

            let mut inherited = Vec::new();
            for &parent in &node.parents {
                let read = self.read_state(parent, tracked)?;
                inherited.push(read.as_ref().and_then(|(_, state)| state.blob));
                if seen.insert(parent) {
                    queue.push_back((parent, read));
                }
            }
            if let Some(blob) = state.blob.filter(|blob| !inherited.contains(&Some(*blob))) {
                let before = if let [only] = inherited[..] { only } else { None };
                found.changes.push(Version {
                    commit: id.into(),
                    blob: blob.into(),
                    before: before.map(Into::into),
                });
            }
        }
        Ok(found)
    }

    /// The bytes of a file's content; none if this clone lacks them.
    pub fn blob(&self, id: &ObjectId) -> Result<Option<Vec<u8>>> {
        self.objects().read("blob", id.into())
    }

    /// Whether `commit` has any part of the extent; none if this clone cannot tell.
    pub fn has_extent(&self, commit: &ObjectId, tracked: &Tracked) -> Result<Option<bool>> {
        Ok(self.read_state(commit.into(), tracked)?.map(|(_, state)| state.is_within))
    }

    /// Whether a commit after `since` took the whole extent away. One that has been undone, so that
    /// `head` has the very file that was removed, does not count.
    pub fn was_removed(
        &self,
        tracked: &Tracked,
        since: &ObjectId,
        head: &ObjectId,
    ) -> Result<bool> {
        let state = |id| Ok(self.read_state(id, tracked)?.map(|(_, state)| state));
        if since == head || state(since.into())?.is_none() {
            return Ok(false);
        }
        let now = state(head.into())?.and_then(|state| state.blob);
        let walk =
            self.walk(Some(since.into()), head.into()).args(["--full-history", "--no-merges"]);
        for id in ids(walk.paths(tracked.extent.iter().map(RepoPath::to_bytes)))? {
            let Some((node, State { is_within: false, .. })) = self.read_state(id, tracked)? else {
                continue;
            };
            for &parent in &node.parents {
                let before: Option<State> = state(parent)?;
                if before.is_some_and(|it| it.is_within && (now.is_none() || it.blob != now)) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn read_state(
        &self,
        commit: Id,
        tracked: &Tracked,
    ) -> Result<Option<(Arc<WalkedCommit>, State)>> {
        let read = || {
            let node = self.walked.commit(self.objects(), commit)?;
            let file = node.entry(self.objects(), &tracked.file.to_bytes())?;
            let blob = file.filter(|entry| entry.mode != Mode::SUBMODULE).map(|entry| entry.id);
            let mut is_within = blob.is_some();
            for path in &tracked.extent {
                is_within = is_within || node.entry(self.objects(), &path.to_bytes())?.is_some();
            }
            Ok((node, State { blob, is_within }))
        };
        if_present(read())
    }
}
