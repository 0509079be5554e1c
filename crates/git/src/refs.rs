//! Where HEAD and the branches are. Plain files tell that, unless the repository has a reftable.

use std::fs;
use std::path::Path;

use wtk_model::{Branch, ObjectId};

use crate::fingerprint::is_path;
use crate::id::Id;
use crate::{Repository, Result};

/// The names that a default branch has where no remote says which it is, the likeliest first.
const DEFAULT_NAMES: [&str; 4] = ["main", "master", "trunk", "develop"];

/// The branch that others are merged into.
pub(crate) struct DefaultBranch {
    pub(crate) name: String,
    /// Its commit here, and on `origin` as last fetched.
    pub(crate) tips: Vec<Id>,
}

impl Repository {
    /// The commit that is checked out; none before the first.
    pub fn head(&self) -> Result<Option<ObjectId>> {
        let head = match self.head_in_files() {
            Some(head) => Some(head),
            None => self.commit_named("HEAD")?,
        };
        Ok(head.map(Into::into))
    }

    /// The commits that an open merge is bringing in.
    pub fn merge_heads(&self) -> Vec<ObjectId> {
        let heads = fs::read(self.git_dir().join("MERGE_HEAD")).unwrap_or_default();
        heads.split(|&byte| byte == b'\n').filter_map(Id::from_hex).map(Into::into).collect()
    }

    /// The branch `name`, if it is here or on `origin`.
    pub fn find_branch(&self, name: &str) -> Result<Option<Branch>> {
        let Some(&tip) = self.tips(name)?.first() else { return Ok(None) };
        let has_it = |root: &Path| {
            let other = Self::rooted_at(root).ok().flatten();
            other.is_some_and(|other| other.branch().is_ok_and(|it| it.as_deref() == Some(name)))
        };
        let is_in_use = self.worktrees().iter().any(|root| has_it(root));
        Ok(Some(Branch { name: name.to_owned(), tip: tip.into(), is_in_use }))
    }

    /// Whether `git pull` knows what to merge.
    pub fn has_upstream(&self) -> bool {
        matches!(self.commit_named("@{upstream}"), Ok(Some(_)))
    }

    pub(crate) fn default_branch(&self) -> Result<Option<DefaultBranch>> {
        const POINTER: &str = "refs/remotes/origin/HEAD";
        let target = if self.has_reftable() {
            self.git("symbolic-ref").args(["--quiet", POINTER]).ask()?
        } else {
            fs::read(self.common_dir.join(POINTER)).ok()
        };
        let target = String::from_utf8(target.unwrap_or_default()).unwrap_or_default();
        let named = target.split_once("refs/remotes/origin/").map(|(_, name)| name.trim_end());
        for name in named.into_iter().chain(DEFAULT_NAMES) {
            let tips = self.tips(name)?;
            if !tips.is_empty() {
                return Ok(Some(DefaultBranch { name: name.to_owned(), tips }));
            }
        }
        Ok(None)
    }

    /// The commits of the branch `name`, here and then on `origin`, each once.
    pub(crate) fn tips(&self, name: &str) -> Result<Vec<Id>> {
        let mut tips = Vec::new();
        // The name may come from a block, which may say anything.
        if !is_path(name.as_bytes()) {
            return Ok(tips);
        }
        for name in [format!("refs/heads/{name}"), format!("refs/remotes/origin/{name}")] {
            if self.has_reftable() {
                tips.extend(self.commit_named(&name)?);
            } else {
                tips.extend(self.ref_in_files(name.as_bytes()));
            }
        }
        tips.dedup();
        Ok(tips)
    }

    pub(crate) fn head_in_files(&self) -> Option<Id> {
        if self.has_reftable() {
            return None;
        }
        let head = fs::read(self.git_dir().join("HEAD")).ok()?;
        match head.strip_prefix(b"ref:") {
            Some(name) => self.ref_in_files(name.trim_ascii()),
            None => Id::from_hex(&head),
        }
    }

    fn ref_in_files(&self, name: &[u8]) -> Option<Id> {
        if let Ok(loose) = fs::read(self.common_dir.join(wtk_platform::path::from_bytes(name))) {
            return Id::from_hex(&loose);
        }
        let read = || fs::read(self.common_dir.join("packed-refs")).unwrap_or_default();
        let packed = self.packed_refs.get_or_init(read);
        let end = memchr::memmem::find(packed, &[b" ", name, b"\n"].concat())?;
        Id::from_hex(packed[..end].rsplit(|&byte| byte == b'\n').next()?)
    }
}
