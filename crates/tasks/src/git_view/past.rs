//! What Git says of the past.

use std::sync::PoisonError;

use wtk_artifacts::Files as _;
use wtk_git::Removal;
use wtk_model::{Content, Fork, HeadMove, Movement, ObjectId};
use wtk_reconcile::Kept;

use super::GitView;
use crate::Result;

/// More commits than this are never taken for commits of our blocks alone.
const BLOCK_COMMITS: usize = 20;

impl GitView<'_> {
    /// What happened to the code since it was `recorded`; nothing outside Git.
    pub(crate) fn movement(&self, recorded: &Content) -> Result<Option<Movement>> {
        let (Some(repo), Some(now)) = (&self.repo, self.checkout()?) else { return Ok(None) };
        let mut known = self.movements.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(movement) = known.get(recorded) {
            return Ok(Some(movement.clone()));
        }
        let mut movement = repo.movement(recorded, now, &self.planning)?;
        if let (HeadMove::Advanced { count: count @ ..=BLOCK_COMMITS, .. }, Some(old), Some(new)) =
            (&movement.head, &recorded.head, &now.content.head)
            // Of several commits, one may have undone another.
            && (*count == 1 || recorded.fingerprint == now.content.fingerprint)
            && self.differ_in_blocks_alone(old, new)
        {
            movement.head = HeadMove::Same;
        }
        known.insert(recorded.clone(), movement.clone());
        Ok(Some(movement))
    }

    fn differ_in_blocks_alone(&self, old: &ObjectId, new: &ObjectId) -> bool {
        let paths = self.repo.as_ref().and_then(|repo| repo.paths_between(old, new).ok());
        let paths = paths.unwrap_or_default();
        let same_but_for_blocks = |path: &str| {
            let own = |commit| {
                let text = self.files_at(commit).text(path).ok()??;
                Some(wtk_artifacts::own_text(text.as_str()))
            };
            own(old).is_some_and(|old| Some(old) == own(new))
        };
        !paths.is_empty()
            && paths.iter().all(|path| self.planning.contains(path))
            && paths.iter().all(|path| same_but_for_blocks(&path.seen_from(&self.project.prefix)))
    }

    /// HEAD, if it has the file `path` and the working tree has changed or removed it.
    pub(crate) fn head_if_edited(&self, path: &str) -> Result<Option<&ObjectId>> {
        let path = self.project.in_repo(path);
        let edited = self.checkout()?.filter(|now| now.has_uncommitted(&path));
        let (Some(repo), Some(head)) = (&self.repo, edited.and_then(|it| it.content.head.as_ref()))
        else {
            return Ok(None);
        };
        Ok(repo.read_at(head, &path)?.map(|_| head))
    }

    /// The commit that gave the planning file `path` the content that it has on disk, if any did.
    pub(crate) fn last_change(&self, path: &str) -> Result<Option<ObjectId>> {
        let (Some(repo), Some(now)) = (&self.repo, self.checkout()?) else { return Ok(None) };
        let path = self.project.in_repo(path);
        if now.planning.contains(&path) {
            return Ok(None);
        }
        Ok(repo.commits_touching(&path, 1)?.pop())
    }

    /// Where this branch left the default one.
    pub fn fork(&self) -> Result<Option<Fork>> {
        let (Some(repo), Some(now)) = (&self.repo, self.checkout()?) else { return Ok(None) };
        Ok(repo.fork(now, &self.planning)?)
    }

    /// The commit that took `path` out of HEAD's history.
    pub(crate) fn removal(&self, path: &str) -> Result<Option<Removal>> {
        let Some(repo) = &self.repo else { return Ok(None) };
        let known = || self.removals.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(removal) = known().get(path) {
            return Ok(removal.clone());
        }
        let removal = repo.removal(&self.project.in_repo(path))?;
        known().insert(path.to_owned(), removal.clone());
        Ok(removal)
    }

    /// Where Git still has `path`, which is gone from the disk.
    pub(crate) fn kept(&self, path: &str) -> Result<Option<Kept>> {
        let head = self.checkout()?.and_then(|now| now.content.head.as_ref());
        if let (Some(repo), Some(head), None) = (&self.repo, head, self.head_if_edited(path)?)
            && repo.read_at(head, &self.project.in_repo(path))?.is_some()
        {
            return Ok(Some(Kept::OutsideCheckout));
        }
        Ok(self.last_with(path)?.map(Kept::InCommit))
    }

    /// The last commit that had `path`, which is gone from the disk.
    pub(crate) fn last_with(&self, path: &str) -> Result<Option<ObjectId>> {
        match self.head_if_edited(path)? {
            Some(head) => Ok(Some(head.clone())),
            None => Ok(self.removal(path)?.map(|removal| removal.last_in)),
        }
    }
}
