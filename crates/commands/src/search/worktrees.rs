//! Tells whether a folder that is gone was one of the repository's worktrees.
//!
//! Git forgets a worktree when it is removed. So we keep a list of those that we have seen, and for
//! any other go by the commit or the branch that the session's log names.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use wtk_git::Repository;
use wtk_history::Start;
use wtk_store::Store;

use crate::Project;

const FILE: &str = "worktrees.json";
/// Every repository may have these.
const COMMON_BRANCHES: [&str; 6] = ["HEAD", "dev", "develop", "main", "master", "trunk"];

#[derive(Default, Serialize, Deserialize)]
struct Seen {
    roots: BTreeSet<PathBuf>,
}

/// Notes the repository's worktrees, so that their sessions are still found once they are removed.
/// It starts no Git, and writes only when one is new.
pub fn remember_worktrees(project: &Project) {
    if let Ok(Some(repo)) = project.repository() {
        remember(&repo, &repo.worktrees());
    }
}

fn remember(repo: &Repository, current: &[PathBuf]) -> Seen {
    let store = Store::in_git_dir(repo.common_dir());
    let mut seen: Seen = store.load(FILE).ok().flatten().unwrap_or_default();
    let known = seen.roots.len();
    // A path that is not Unicode could not be stored, and no log can name it.
    seen.roots.extend(current.iter().filter(|root| root.to_str().is_some()).cloned());
    if current.len() > 1 && seen.roots.len() > known {
        // A sandbox may have made the Git directory read-only.
        let _ = store.save_unsynced(FILE, &seen);
    }
    seen
}

pub(super) struct RemovedWorktrees {
    seen: Seen,
    repo: Mutex<Repository>,
}

impl RemovedWorktrees {
    pub(super) fn new(repo: Repository, current: &[PathBuf]) -> Self {
        Self { seen: remember(&repo, current), repo: Mutex::new(repo) }
    }

    /// Whether a session whose folder is gone began in one of them.
    pub(super) fn had(&self, Start { folder, branch, commit, .. }: &Start) -> bool {
        let mut above = folder.iter().flat_map(|folder| folder.ancestors());
        // Another project may have taken a removed worktree's place.
        if above.any(|root| self.seen.roots.contains(root) && !root.join(".git").exists()) {
            return true;
        }
        let repo = self.repo.lock().unwrap_or_else(PoisonError::into_inner);
        match (commit, branch) {
            (Some(commit), _) => repo.resolve(commit).is_ok_and(|found| found.is_some()),
            (None, Some(branch)) if !COMMON_BRANCHES.contains(&branch.as_str()) => {
                repo.find_branch(branch).is_ok_and(|found| found.is_some())
            }
            (None, _) => false,
        }
    }
}
