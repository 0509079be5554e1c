//! The guards of a project, compiled for the hook that runs before every tool call.
//!
//! That hook cannot afford to load a task. It keeps a list, with the size and time of each file that
//! the list was made from, and makes it again when one of those differs.

mod denials;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};
use wtk_model::{Digest, Task, TaskId};
use wtk_platform::file::inode;
use wtk_reconcile::guards::GuardedItem;

pub use self::denials::Denial;
use crate::{LoadedTask, Project, ProjectView, Result, parallel};

/// The private file that grows by a byte with each write.
const WRITES: &str = "writes";
/// The private document with the packages of a checkout that have had guards.
const PACKAGES: &str = "guarded-packages.json";

/// The guards of one project.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct GuardList {
    /// The tasks that have some.
    pub tasks: Vec<GuardedTask>,
    /// Why some task's could not be read.
    pub faults: Vec<String>,
    stamps: Vec<(PathBuf, Option<Stamp>)>,
}

/// A task with guards.
#[derive(Debug, Serialize, Deserialize)]
pub struct GuardedTask {
    /// Its name and layout.
    pub id: TaskId,
    /// Its random ids.
    pub ids: BTreeSet<Digest>,
    /// Whether it is work in hand in this checkout.
    pub is_unfinished: bool,
    /// Its items that may stop a call.
    pub items: Vec<GuardedItem>,
}

/// A file's size, time and inode.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Stamp(u64, u64, u64);

#[derive(Default, Serialize, Deserialize)]
struct Packages {
    prefixes: BTreeSet<String>,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let found = path.metadata().ok()?;
        let time = found.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        Some(Self(found.len(), time.as_nanos().try_into().ok()?, inode(&found)))
    }
}

fn stamped(path: PathBuf) -> (PathBuf, Option<Stamp>) {
    let stamp = Stamp::of(&path);
    (path, stamp)
}

impl Project {
    /// The project's guards as they stand. It runs no `git status`.
    pub fn guards(&self) -> Result<GuardList> {
        let question = ["guards", &self.dir().to_string_lossy()];
        let is_current =
            |list: &GuardList| list.stamps.iter().all(|(path, it)| Stamp::of(path) == *it);
        if let Some(list) = self.recall(question).filter(is_current) {
            return Ok(list);
        }
        if !self.may_have_tasks() {
            return Ok(GuardList::default());
        }
        let list = self.compile_guards()?;
        // JSON has no form for a path that is no text.
        if list.stamps.iter().all(|(path, _)| path.to_str().is_some()) {
            self.remember(question, &list);
        }
        if !list.tasks.is_empty() {
            self.note_guarded_package();
        }
        Ok(list)
    }

    /// The folders of the checkout's packages in which guards have been seen.
    pub fn guarded_packages(&self) -> Vec<PathBuf> {
        self.packages().prefixes.iter().map(|prefix| self.root().join(prefix)).collect()
    }

    pub(crate) fn note_guarded_package(&self) {
        let mut packages = self.packages();
        if !self.prefix.is_empty() && packages.prefixes.insert(self.prefix.clone()) {
            for store in [&self.store].into_iter().filter(|it| it.exists()).chain(&self.mirror) {
                let _ = store.save_unsynced(PACKAGES, &packages);
            }
        }
    }

    fn packages(&self) -> Packages {
        let stores = [&self.store].into_iter().chain(&self.mirror);
        let lists = stores.filter_map(|store| store.load::<Packages>(PACKAGES).ok()?);
        Packages { prefixes: lists.flat_map(|list| list.prefixes).collect() }
    }

    /// Outdates the lists of every worktree that can be reached.
    pub(crate) fn count_write(&self) {
        for store in [&self.store].into_iter().chain(&self.mirror) {
            let _ = store.append(WRITES, b".");
        }
    }

    /// Makes the list afresh, and stores nothing.
    ///
    /// Each file is stamped before it is read, so that a change in between is not missed.
    pub fn compile_guards(&self) -> Result<GuardList> {
        let stores = [&self.store].into_iter().chain(&self.mirror).map(|store| store.path(WRITES));
        // Whatever moves HEAD may bring another block, or another history of one.
        let heads =
            self.git_dir.iter().flat_map(|dir| ["HEAD", "logs/HEAD"].map(|it| dir.join(it)));
        let mut stamps: Vec<_> = stores.chain(heads).map(stamped).collect();

        let view = ProjectView::without_status(self)?;
        stamps.extend(view.catalog.shared_paths().map(|path| stamped(self.dir().join(path))));
        let read = |task: Task| {
            let stamp = stamped(self.dir().join(&task.handoff));
            (stamp, view.guarded(&task).map_err(|error| error.as_fault(&task.handoff).text))
        };
        let mut list = GuardList::default();
        for (stamp, task) in parallel::map(view.tasks_that_may_guard(), read) {
            match task {
                Ok(task) if task.items.is_empty() && !task.is_unfinished => continue,
                Ok(task) if task.items.is_empty() => {}
                Ok(task) => list.tasks.push(task),
                Err(fault) => list.faults.push(fault),
            }
            stamps.push(stamp);
        }
        Ok(GuardList { stamps, ..list })
    }
}

impl ProjectView<'_> {
    /// The tasks with files, and of the many without, those whose journal has a guard.
    fn tasks_that_may_guard(&self) -> Vec<Task> {
        let has_files = |task: &&Task| !self.vanished.contains_key(&task.id);
        let gone =
            self.vanished.iter().filter(|(_, last)| last.as_ref().is_some_and(|it| it.has_guards));
        let mut tasks: Vec<Task> = self.tasks.iter().filter(has_files).cloned().collect();
        tasks.extend(
            gone.filter(|(id, _)| self.successor(id).is_none_or(|now| now.id == **id))
                .map(|(id, _)| self.locate(id)),
        );
        if tasks.iter().all(|task| !task.id.is_project()) {
            tasks.push(self.itself());
        }
        tasks
    }

    fn guarded(&self, task: &Task) -> Result<GuardedTask> {
        let loaded = LoadedTask::read(self, task, None)?;
        Ok(GuardedTask {
            id: task.id.clone(),
            ids: loaded.stored.record.ledger.ids.clone(),
            is_unfinished: self.tasks.contains(task) && loaded.candidate(self).is_some(),
            items: loaded.state(self)?.guarded_items(false),
        })
    }

    /// The task `id`, whether or not it is listed.
    pub fn load(&self, id: &TaskId) -> Result<LoadedTask> {
        LoadedTask::read(self, &self.locate(id), None)
    }
}
