//! What a checkout shares with the other worktrees of its repository: the lock, and the mirror.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wtk_git::Repository;
use wtk_model::{Digest, KeptLedger, TaskId};
use wtk_store::{Journal, JournalEntry, Lock, Past, Store};

use crate::project::CACHE;
use crate::{Project, Result};

const LOCK_PATIENCE: Duration = Duration::from_secs(10);
/// Another worktree may be waiting for a remote, and a checkpoint should not wait with it.
const REPOSITORY_PATIENCE: Duration = Duration::from_secs(2);

/// Another worktree of the repository.
#[derive(Clone, Debug)]
pub(crate) struct OtherCheckout {
    /// The name of its folder.
    pub(crate) name: String,
    pub(crate) root: PathBuf,
    pub(crate) store: Store,
}

impl Project {
    /// Takes the checkout's lock, and the repository's unless another worktree keeps that too long.
    /// Facts that two worktrees write at once are joined like any others.
    pub fn lock(&self) -> Result<Lock<'_>> {
        self.lock_within(LOCK_PATIENCE, REPOSITORY_PATIENCE)
    }

    /// Takes both locks, for a step that no other worktree may take at the same moment.
    pub(crate) fn lock_all_worktrees(&self) -> Result<Lock<'_>> {
        let mut lock = self.store.lock(LOCK_PATIENCE)?;
        if let Some(mirror) = &self.mirror {
            lock.extend_to(mirror, LOCK_PATIENCE)?;
        }
        Ok(lock)
    }

    fn lock_within(&self, patience: Duration, for_the_repository: Duration) -> Result<Lock<'_>> {
        let mut lock = self.store.lock(patience)?;
        if let Some(mirror) = &self.mirror {
            let _ = lock.extend_to(mirror, for_the_repository);
        }
        Ok(lock)
    }

    /// This checkout's journal of `task`.
    pub fn journal(&self, task: &TaskId) -> Result<Journal> {
        Ok(self.store.journal(&self.prefix, task)?)
    }

    pub(crate) fn other_checkouts(&self) -> &[OtherCheckout] {
        self.others.get_or_init(|| {
            let roots = self.repository().ok().flatten().map(|repo| repo.worktrees());
            let other = |root: PathBuf| OtherCheckout {
                name: root.file_name().unwrap_or_default().display().to_string(),
                store: Store::at(&root),
                root,
            };
            roots.into_iter().flatten().filter(|root| root != self.root()).map(other).collect()
        })
    }

    /// Whether another worktree that still exists has this `id`.
    pub(crate) fn has_other_checkout(&self, id: Digest) -> bool {
        let repos =
            self.other_checkouts().iter().filter_map(|it| Repository::discover(&it.root).ok()?);
        repos.map(|repo| repo.place().id).any(|other| other == id)
    }

    /// Whether `other` is in a worktree of this repository; outside Git, in this project's folder.
    pub fn shares_repository_with(&self, other: &Self) -> bool {
        if self.is_in_git() {
            let folder = |project: &Self| project.mirror.as_ref().map(|mirror| mirror.path(""));
            folder(self) == folder(other)
        } else {
            !other.is_in_git() && other.start.starts_with(self.root())
        }
    }

    /// The tasks that have a journal here, or one in the mirror that any worktree may use.
    pub(crate) fn journalled(&self) -> Vec<TaskId> {
        let mut tasks = self.store.journalled(&self.prefix);
        let mirrored = self.mirror.iter().flat_map(|mirror| mirror.journalled(&self.prefix));
        tasks.extend(mirrored.filter(|task| wtk_artifacts::is_feature(task) || task.is_project()));
        tasks.sort();
        tasks.dedup();
        tasks
    }

    /// Whether the project at `prefix` has had its own record written, in any worktree.
    pub fn has_rules_at(&self, prefix: &str) -> bool {
        let mut stores = [&self.store].into_iter().chain(&self.mirror);
        stores.any(|store| store.journal(prefix, &TaskId::project()).is_ok_and(|it| it.size() > 0))
    }

    /// The last revision of `task`, here or else in the mirror, unless it has since got another id.
    pub(crate) fn last_revision(&self, task: &TaskId) -> Option<JournalEntry> {
        for store in [&self.store].into_iter().chain(&self.mirror) {
            let Ok(journal) = store.journal(&self.prefix, task) else { continue };
            for past in journal.past(None).map_while(Result::ok) {
                match past {
                    Past::Revision(entry) => return Some(*entry),
                    Past::Noted(kept) if kept.task != *task => return None,
                    _ => {}
                }
            }
        }
        None
    }

    /// Brings the mirror of `task` up to date. Where that fails, only the mirror is behind.
    pub(crate) fn mirror_journal(&self, lock: &Lock<'_>, task: &TaskId, is_current: bool) {
        if let (Some(mirror), Ok(journal)) = (&self.mirror, self.journal(task)) {
            let _ = lock.mirror(&journal, mirror, is_current);
        }
        self.count_write();
    }

    /// Journals facts of `task` that no revision has.
    pub(crate) fn note_ledger(
        &self,
        lock: &Lock<'_>,
        task: &TaskId,
        kept: KeptLedger,
    ) -> Result<()> {
        lock.note_ledger(&self.journal(task)?, kept)?;
        self.mirror_journal(lock, task, false);
        Ok(())
    }

    /// Mirrors what a writer could not, in a sandbox or because it was killed. Hooks run outside
    /// the sandbox, and wait at most `patience`.
    pub fn catch_up_mirror(&self, patience: Duration) {
        self.mirror_saved_work(patience);
        let mut behind = self.store.journalled(&self.prefix);
        behind.retain(|task| {
            self.mirror.is_some() && self.journal(task).is_ok_and(|it| it.is_ahead_of_mirror())
        });
        if behind.is_empty() {
            return;
        }
        let Ok(lock) = self.lock_within(patience, patience) else { return };
        for task in behind {
            self.mirror_journal(&lock, &task, false);
            self.keep_private_copies(&task);
        }
    }

    /// The answer that was kept for `question`. Losing one only means that its work is done again.
    pub(crate) fn recall<T: DeserializeOwned>(&self, question: [&str; 2]) -> Option<T> {
        let mut stores = [&self.store].into_iter().chain(&self.mirror);
        stores.find_map(|store| store.load(answer(question)).ok()?)
    }

    /// Keeps an answer where Git shows nothing, without making a folder in the working tree.
    pub(crate) fn remember(&self, question: [&str; 2], value: &impl Serialize) {
        if let Some(store) =
            Some(&self.store).filter(|store| store.exists()).or(self.mirror.as_ref())
        {
            store.prune(format!("{CACHE}/answers"));
            let _ = store.save_unsynced(answer(question), value);
        }
    }
}

fn answer(question: [&str; 2]) -> String {
    format!("{CACHE}/answers/{}.json", Digest::of(question))
}
