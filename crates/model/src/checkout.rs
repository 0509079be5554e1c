//! What Git shows about a checkout, now or at an earlier time.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Digest, RepoPath};

/// The full id of a Git object, in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ObjectId(String);

impl ObjectId {
    /// The whole id.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The first seven digits.
    pub fn short(&self) -> &str {
        &self.0[..7]
    }
}

impl TryFrom<String> for ObjectId {
    type Error = &'static str;

    // Ids come from users' files and go to `git` as arguments, so nothing else may pass.
    fn try_from(hex: String) -> Result<Self, Self::Error> {
        let is_id = matches!(hex.len(), 40 | 64) && hex.bytes().all(|b| b.is_ascii_hexdigit());
        if is_id { Ok(Self(hex)) } else { Err("not a full Git object id") }
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Identifies the code: every file that `git add -A` would take, less the planning files.
///
/// The same code has the same fingerprint whether it is uncommitted, committed or cloned.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fingerprint(pub ObjectId);

/// What a path holds, as a Git tree would list it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Blob {
    /// The tree entry's mode.
    pub mode: u32,
    /// The id of its content.
    pub id: ObjectId,
}

const PLAIN_FILE: u32 = 0o100_644;

impl From<Blob> for String {
    fn from(Blob { mode, id }: Blob) -> Self {
        if mode == PLAIN_FILE { id.0 } else { format!("{mode:o} {id}") }
    }
}

impl TryFrom<String> for Blob {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let (mode, id) = match text.split_once(' ') {
            Some((mode, id)) => (u32::from_str_radix(mode, 8).map_err(|_| "not a file mode")?, id),
            None => (PLAIN_FILE, text.as_str()),
        };
        Ok(Self { mode, id: id.to_owned().try_into()? })
    }
}

/// A path whose working content differs from HEAD's.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Change {
    /// The path.
    pub path: RepoPath,
    /// What HEAD has there, if anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<Blob>,
    /// What the working tree has there, if anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<Blob>,
}

/// The code at one moment: a commit, and the uncommitted work on top of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Content {
    /// The commit; none before the first.
    pub head: Option<ObjectId>,
    /// The fingerprint of the whole.
    pub fingerprint: Fingerprint,
    /// The uncommitted changes to code, in path order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
    /// How many further changes there were, which a block has no room to list.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub unlisted: usize,
}

impl Content {
    /// The code of a clean checkout of `commit`.
    pub fn of_commit(commit: &ObjectId, fingerprint: Fingerprint) -> Self {
        Self { head: Some(commit.clone()), fingerprint, changes: Vec::new(), unlisted: 0 }
    }
}

/// Tells one checkout from another without giving away where it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The name of its folder.
    pub name: String,
    /// The same for as long as the checkout exists, and different in every clone and worktree.
    pub id: Digest,
}

/// A Git command that was begun and waits to be continued or aborted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Operation {
    /// `git merge`.
    Merge,
    /// `git rebase`.
    Rebase,
    /// `git am`.
    Am,
    /// `git cherry-pick`.
    CherryPick,
    /// `git revert`.
    Revert,
    /// `git bisect`.
    Bisect,
}

/// A checkout as it is now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkout {
    /// Which checkout this is.
    pub place: Place,
    /// The branch; none when HEAD is detached.
    pub branch: Option<String>,
    /// The code, with every change listed.
    pub content: Content,
    /// What the index has at each changed path where that is neither HEAD's nor the file's.
    pub staged: BTreeMap<RepoPath, Blob>,
    /// Uncommitted planning files, which are no part of the code.
    pub planning: Vec<RepoPath>,
    /// The folders that have planning files or our settings, and so may be projects.
    pub projects: Vec<RepoPath>,
    /// The files that may not be read. Their size and time stand in for their content.
    pub unreadable: Vec<RepoPath>,
    /// The operation that is open, if any.
    pub operation: Option<Operation>,
}

impl Checkout {
    /// Whether the file at `path` differs from HEAD's, be it code or a planning file.
    pub fn has_uncommitted(&self, path: &RepoPath) -> bool {
        self.planning.binary_search(path).is_ok()
            || self.content.changes.binary_search_by(|it| it.path.cmp(path)).is_ok()
    }
}

/// Where a branch left the default one, and what it has of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fork {
    /// The last commit that both have.
    pub commit: ObjectId,
    /// A few of the paths with work that the default branch lacks; none if it lacks nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<RepoPath>,
}

/// The arrival of a branch's work on the default branch, by a merge or a squash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Landing {
    /// The default branch.
    pub on: String,
    /// Whether this checkout has that work too.
    pub is_here: bool,
}

/// A branch other than the one that is checked out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    /// Its name.
    pub name: String,
    /// Its latest commit.
    pub tip: ObjectId,
    /// Whether another worktree has it checked out, so that Git will not switch to it.
    pub is_in_use: bool,
}

/// A commit, as a brief names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit {
    /// Its id.
    pub id: ObjectId,
    /// The first line of its message. It proves nothing.
    pub subject: String,
}

/// How HEAD stands to a recorded HEAD.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HeadMove {
    /// It is the same commit.
    Same,
    /// It descends from the recorded commit.
    Advanced {
        /// How many commits were added.
        count: usize,
        /// The newest few of them, newest first.
        newest: Vec<Commit>,
    },
    /// It does not descend from it, yet the fingerprint matches or the recorded commits' changes
    /// are all here.
    Rewritten,
    /// It is behind or beside it, without its work.
    Diverged,
    /// This clone lacks the recorded commit, and the content differs.
    Unknown,
}

/// Recorded uncommitted work that is back at its base, and that no later commit has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reverted {
    /// The path.
    pub path: RepoPath,
    /// A stash that has the work, such as `stash@{0}`.
    pub stash: Option<String>,
}

/// What happened to the code between a recorded moment and now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Movement {
    /// Where HEAD went.
    pub head: HeadMove,
    /// The paths whose content differs, committed or not; none when that cannot be known.
    pub changed: Option<Vec<RepoPath>>,
    /// The work that is gone.
    pub reverted: Vec<Reverted>,
}
