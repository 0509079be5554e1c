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
use crate::{Error, Repository, Result};

/// A file, and what must exist in a commit for its history to go on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tracked {
    /// The file.
    pub file: RepoPath,
    /// The files, and the folders with a final `/`, of which a commit must have one.
    pub extent: Vec<RepoPath>,
}

impl Tracked {
    /// The folder that holds the part of the extent which has the file, with a final `/`.
    fn folder(&self) -> Option<Vec<u8>> {
        let file = self.file.to_bytes();
        let part =
            self.extent.iter().map(RepoPath::to_bytes).find(|part| file.starts_with(part))?;
        let slash = memchr::memrchr(b'/', part.strip_suffix(b"/").unwrap_or(&part))?;
        Some(part[..=slash].to_vec())
    }
}

/// What a walk found.
#[derive(Debug, Default)]
pub struct Versions {
    /// The commits that gave the file a content which none of their parents has, nearest first.
    pub changes: Vec<Version>,
    /// The commits that this clone lacks, or lacks the trees of. The walk ended there.
    pub missing: Vec<ObjectId>,
    /// What a commit without the extent had beside its place, and the next one no longer has: the
    /// name of each such file or folder, with that commit. The extent may have been renamed from it.
    pub displaced: Vec<(ObjectId, String)>,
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
    /// Its parents, if none of them has the extent.
    pub comes_after: Vec<ObjectId>,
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
                if id == tip {
                    found.displaced = self.displaced(tracked, (id, &node), None)?;
                }
                continue;
            }

            let (mut inherited, mut is_first) = (Vec::new(), true);
            for &parent in &node.parents {
                let read = self.read_state(parent, tracked)?;
                inherited.push(read.as_ref().and_then(|(_, state)| state.blob));
                is_first &= read.as_ref().is_some_and(|(_, state)| !state.is_within);
                if let Some((before, State { is_within: false, .. })) = &read {
                    found.displaced.extend(self.displaced(
                        tracked,
                        (parent, before),
                        Some(&node),
                    )?);
                }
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
                    comes_after: node
                        .parents
                        .iter()
                        .filter(|_| is_first)
                        .map(|&it| it.into())
                        .collect(),
                });
            }
        }
        Ok(found)
    }

    /// The last commit with the extent before each of its removals between `since` and `tip`.
    pub fn before_removals(
        &self,
        tracked: &Tracked,
        since: &ObjectId,
        tip: &ObjectId,
    ) -> Result<Vec<ObjectId>> {
        if since == tip || self.has_extent(since, tracked)?.is_none() {
            return Ok(Vec::new());
        }
        let walk =
            self.walk(Some(since.into()), tip.into()).args(["--full-history", "--no-merges"]);
        let mut commits = Vec::new();
        for id in ids(walk.paths(tracked.extent.iter().map(RepoPath::to_bytes)))? {
            let Some((node, State { is_within: false, .. })) = self.read_state(id, tracked)? else {
                continue;
            };
            for parent in node.parents.iter().map(|&parent| parent.into()) {
                if self.has_extent(&parent, tracked)? == Some(true) {
                    commits.push(parent);
                }
            }
        }
        Ok(commits)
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
        let blob = |id: &ObjectId| -> Result<Option<Id>> {
            Ok(self.read_state(id.into(), tracked)?.and_then(|(_, state)| state.blob))
        };
        let now = blob(head)?;
        for last in self.before_removals(tracked, since, head)? {
            if now.is_none() || blob(&last)? != now {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn displaced(
        &self,
        tracked: &Tracked,
        (id, before): (Id, &WalkedCommit),
        after: Option<&WalkedCommit>,
    ) -> Result<Vec<(ObjectId, String)>> {
        let Some(folder) = tracked.folder() else { return Ok(Vec::new()) };
        let objects = self.objects();
        let listing = |commit: &WalkedCommit| {
            let tree = commit
                .entry(objects, &folder)
                .and_then(|entry| entry.map(|it| objects.tree(it.id)).transpose());
            Ok::<_, Error>(if_present(tree)?.flatten().unwrap_or_default())
        };
        let (before, after) =
            (listing(before)?, after.map(listing).transpose()?.unwrap_or_default());
        let gone = before.iter().filter(|(key, _)| after.get(key).is_none());
        Ok(gone.map(|(key, _)| (id.into(), String::from_utf8_lossy(key).into_owned())).collect())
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
