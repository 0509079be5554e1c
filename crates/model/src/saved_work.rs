//! Uncommitted work, as it was saved at one moment.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::{Blob, Digest, Fingerprint, RepoPath, TaskId, is_default};

/// The changed files of one checkout at one moment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Save {
    /// The id of the checkout.
    pub checkout: Digest,
    /// Its branch.
    pub branch: Option<String>,
    /// Its code.
    pub fingerprint: Fingerprint,
    /// The folder of the project that it was made for, from the checkout's root.
    pub project: String,
    /// The task that it was made for.
    pub task: Option<TaskId>,
    /// The files, in path order.
    pub files: Vec<SavedFile>,
    /// The changed paths that could not be saved.
    #[serde(default, skip_serializing_if = "is_default")]
    pub left_out: Vec<RepoPath>,
}

impl Save {
    /// The ids of all that its files hold.
    pub fn contents(&self) -> impl Iterator<Item = &ContentId> {
        self.files.iter().filter_map(|file| file.holds.content())
    }
}

/// One changed path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedFile {
    /// The path.
    pub path: RepoPath,
    /// What was there.
    pub holds: Holds,
    /// What HEAD had there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub base: Option<Blob>,
    /// What the index had there, if that was a third thing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub staged: Option<Blob>,
    /// What Git would have stored. Other line endings on another machine give the same.
    #[serde(default, skip_serializing_if = "is_default")]
    pub work: Option<Blob>,
    /// Whether it has a handoff block, of which later revisions may exist.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_block: bool,
}

/// What is at a path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Holds {
    /// No file and no link.
    Nothing,
    /// A regular file.
    File {
        /// Its bytes.
        content: ContentId,
        /// Its permission bits.
        mode: u32,
    },
    /// A symbolic link, whose content is its target.
    Link(ContentId),
}

impl Holds {
    /// The id of its bytes.
    pub fn content(&self) -> Option<&ContentId> {
        match self {
            Self::Nothing => None,
            Self::File { content, .. } | Self::Link(content) => Some(content),
        }
    }
}

/// The SHA-256 of some bytes, in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ContentId(String);

impl ContentId {
    /// The id of `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        Self(hex::encode(Sha256::digest(bytes)))
    }
}

impl TryFrom<String> for ContentId {
    type Error = &'static str;

    // Ids come from remotes and become the names of files, so nothing else may pass.
    fn try_from(hex: String) -> Result<Self, Self::Error> {
        let is_id = hex.len() == 64 && hex.bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_id { Ok(Self(hex)) } else { Err("not a SHA-256") }
    }
}

impl fmt::Display for ContentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
