//! The commits that walks have read, so that the walks of several files read each commit once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::Result;
use crate::id::{Id, TreeEntry};
use crate::objects::Objects;

#[derive(Default)]
pub(crate) struct Walked(Mutex<HashMap<Id, Arc<WalkedCommit>>>);

pub(crate) struct WalkedCommit {
    pub(crate) parents: Vec<Id>,
    tree: Id,
    /// The entries of its tree whose names start with a dot, as those of planning folders do.
    /// Keeping every commit's whole tree would take too much memory.
    hidden: Vec<(Box<[u8]>, TreeEntry)>,
}

impl Walked {
    pub(crate) fn commit(&self, objects: &Objects, id: Id) -> Result<Arc<WalkedCommit>> {
        let walked = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(commit) = walked().get(&id) {
            return Ok(Arc::clone(commit));
        }
        let commit = objects.commit(id)?;
        let tree = objects.tree_in_passing(commit.tree)?;
        let hidden = tree.iter().filter(|(key, _)| key.starts_with(b"."));
        let hidden = hidden.map(|(key, entry)| (key.into(), entry)).collect();
        let commit = Arc::new(WalkedCommit { parents: commit.parents, tree: commit.tree, hidden });
        walked().insert(id, Arc::clone(&commit));
        Ok(commit)
    }
}

impl WalkedCommit {
    /// What the commit has at `path`, which ends in `/` for a folder.
    pub(crate) fn entry(&self, objects: &Objects, path: &[u8]) -> Result<Option<TreeEntry>> {
        if !path.starts_with(b".") {
            return objects.lookup(self.tree, path);
        }
        let (first, rest) =
            path.split_at(memchr::memchr(b'/', path).map_or(path.len(), |at| at + 1));
        match self.hidden.iter().find(|(key, _)| **key == *first) {
            Some((_, folder)) if !rest.is_empty() => objects.lookup(folder.id, rest),
            found => Ok(found.map(|(_, entry)| *entry)),
        }
    }
}
