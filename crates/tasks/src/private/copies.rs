//! The copies of private tasks, in the Git directory.
//!
//! One outlives `git clean -xdf`. A linked worktree keeps a second in the mirror, filed under its
//! branch, which outlives the worktree and is offered where that branch is next checked out.

use std::fs;
use std::path::{Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use wtk_model::TaskId;
use wtk_store::{Access, Store};

use super::FOLDER;
use crate::Project;

/// The folder of the mirror with `BRANCH/CHECKOUT/NAME.md`.
const BY_BRANCH: &str = "branches";
/// Stands for a detached HEAD, and is no escaped name.
const NO_BRANCH: &str = "-";

impl Project {
    /// The folders with copies that count here, this checkout's own first.
    pub(super) fn copy_folders(&self) -> Vec<PathBuf> {
        self.own_copies().into_iter().chain(self.left_on_this_branch()).collect()
    }

    /// The copy that stands in for `path`, if that is the file of a private task.
    pub(crate) fn copy_of(&self, path: &str) -> Option<PathBuf> {
        let name = Path::new(path).file_name()?.to_str()?;
        if self.private_task(name.strip_suffix(".md")?).handoff != path {
            return None;
        }
        self.copy_folders().into_iter().map(|folder| folder.join(name)).find(|copy| copy.is_file())
    }

    /// Renews the copies of `task`, if it is private. Sandboxes mount the Git directory read-only,
    /// so this may fail; an older copy then goes if it can, lest it pass for the record.
    pub(crate) fn keep_private_copies(&self, task: &TaskId) {
        let (Some(own), Some(checkout), true) =
            (self.own_copies(), self.checkout_id, task.is_private())
        else {
            return;
        };
        let handoff = self.private_task(&task.name).handoff;
        let Ok(Some(bytes)) = wtk_store::read_limited(&self.dir().join(&handoff)) else { return };
        let name = format!("{}.md", task.name);
        let write = |copy: PathBuf| {
            let is_written = wtk_store::write_unsynced(&copy, &bytes, Access::Private).is_ok();
            if !is_written {
                remove(&copy);
            }
            is_written
        };

        let last = self.last_revision(task);
        let is_done =
            last.as_ref().and_then(|it| it.kept.as_ref()).is_some_and(|it| it.outline.is_done);
        let source = self.copy_of(&handoff).filter(|source| !source.starts_with(&own));
        if !write(own.join(&name)) {
            return;
        }
        let mut stale: Vec<PathBuf> =
            self.by_branch().map(|it| it.join(checkout.to_string()).join(&name)).collect();
        let is_linked = self.mirror.as_ref().is_some_and(|mirror| mirror.path(FOLDER) != own);
        if let (Some(last), Some(mirror), true) = (last, &self.mirror, is_linked && !is_done) {
            let copy = branch_folder(mirror, last.branch.as_deref())
                .join(checkout.to_string())
                .join(&name);
            stale.retain(|old| *old != copy);
            write(copy);
        }
        // A task that a removed worktree left behind is this checkout's from now on.
        for old in stale.iter().chain(&source) {
            remove(old);
        }
    }

    /// The branch on which a removed worktree left the private task `name`.
    pub(crate) fn branch_left_with(&self, name: &str) -> Option<String> {
        let has_it = |branch: &PathBuf| {
            self.left_in(branch).iter().any(|it| it.join(format!("{name}.md")).is_file())
        };
        let folder = self.by_branch().find(has_it)?;
        let branch = folder.file_name()?.to_str().filter(|name| *name != NO_BRANCH)?;
        Some(percent_decode_str(branch).decode_utf8().ok()?.into_owned())
    }

    fn own_copies(&self) -> Option<PathBuf> {
        Some(Store::in_git_dir(self.git_dir.as_ref()?).path(FOLDER))
    }

    fn by_branch(&self) -> impl Iterator<Item = PathBuf> {
        self.mirror.iter().flat_map(|mirror| subfolders(&mirror.path(BY_BRANCH)))
    }

    fn left_on_this_branch(&self) -> Vec<PathBuf> {
        let Some(mirror) = self.mirror.as_ref().filter(|it| it.path(BY_BRANCH).is_dir()) else {
            return Vec::new();
        };
        let branch = self.repository().ok().flatten().and_then(|repo| repo.branch().ok()?);
        self.left_in(&branch_folder(mirror, branch.as_deref()))
    }

    /// The folders in `branch` of the checkouts that no longer exist.
    fn left_in(&self, branch: &Path) -> Vec<PathBuf> {
        let mut folders = subfolders(branch);
        folders
            .retain(|folder| self.checkout_id.is_none_or(|own| !folder.ends_with(own.to_string())));
        let checkout = |folder: &PathBuf| folder.file_name()?.to_str()?.parse().ok();
        folders.retain(|folder| !checkout(folder).is_some_and(|id| self.has_other_checkout(id)));
        folders
    }
}

fn branch_folder(mirror: &Store, branch: Option<&str>) -> PathBuf {
    let name =
        branch.map_or(NO_BRANCH.into(), |it| utf8_percent_encode(it, NON_ALPHANUMERIC).to_string());
    mirror.path(BY_BRANCH).join(name)
}

fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut folders: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    folders.sort();
    folders
}

/// Removes a copy, and the folders of its checkout and its branch if they are then empty.
fn remove(copy: &Path) {
    if fs::remove_file(copy).is_ok() {
        let _ = copy.ancestors().skip(1).take(2).try_for_each(fs::remove_dir);
    }
}
