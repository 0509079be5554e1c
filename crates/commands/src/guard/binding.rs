//! Whose guards bind a session.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use wtk_model::Digest;
use wtk_reconcile::guards::EDIT;
use wtk_tasks::guards::{GuardList, GuardedTask};

use super::Hit;
use super::call::{Reading, ToolCall};
use crate::Project;

/// The guards that bind one session, in one checkout and wherever it has written.
#[derive(Debug)]
pub struct Guards<'a> {
    here: &'a Project,
    /// The checkout of a subagent's parent.
    parents_root: Option<PathBuf>,
    lists: Vec<(Project, GuardList)>,
    /// The random ids of the tasks that it has written.
    written: BTreeSet<Digest>,
    /// Whether it has checkpointed a task.
    has_own_task: bool,
    /// Why some guards could not be read.
    pub faults: Vec<String>,
}

impl<'a> Guards<'a> {
    /// Those that bind the caller of `here`. A `subagent` has its own, and those of its parent,
    /// whose session began in `start`.
    pub fn of(here: &'a Project, subagent: Option<Digest>, start: Option<&Path>) -> Self {
        let mut written = here.written_tasks();
        if let Some(subagent) = subagent {
            let mut own = here.clone().following(subagent).written_tasks();
            written.ids.append(&mut own.ids);
            written.folders.append(&mut own.folders);
        }
        let linked = here.linked_folder();
        let is_own = |dir: &PathBuf| {
            dir != here.dir() || here.linked_task().is_some_and(|it| !it.is_project())
        };
        let has_own_task = is_own(&linked.clone().unwrap_or_else(|| here.dir().to_owned()));
        let parent = start
            .filter(|start| subagent.is_some() && *start != here.start)
            .and_then(|it| here.neighbour(it).ok());
        let parent = parent.filter(|parent| parent.shares_repository_with(here));

        let mut folders = written.folders;
        folders.extend([here.dir(), here.root()].map(PathBuf::from));
        folders.extend(here.guarded_packages().into_iter().chain(linked));
        folders.extend(parent.as_ref().map(|parent| parent.dir().to_owned()));

        let (mut lists, mut faults) = (Vec::new(), Vec::new());
        // A worktree that has been removed has no guards of its own.
        for project in folders.iter().filter_map(|dir| here.neighbour(dir).ok()) {
            match project.guards() {
                Ok(mut list) => {
                    faults.append(&mut list.faults);
                    lists.push((project, list));
                }
                Err(error) => faults.push(error.seen_from(here).report().error.message),
            }
        }
        // Of a task that several worktrees have, this one's copy comes first.
        lists.sort_by_key(|(project, _)| project.root() != here.root());
        Self {
            here,
            parents_root: parent.map(|parent| parent.root().to_owned()),
            lists,
            written: written.ids,
            has_own_task,
            faults,
        }
    }

    /// The guards that `call` fits, one for each item.
    pub fn hits(&self, call: &ToolCall) -> Vec<Hit<'_>> {
        let reading = Reading::new(call, self.here);
        let (mut hits, mut seen) = (Vec::new(), HashSet::new());
        for (project, list) in &self.lists {
            for task in list.tasks.iter().filter(|task| self.is_bound_by(project, task)) {
                if task.ids.first().is_some_and(|id| !seen.insert(id)) {
                    continue;
                }
                // The rules of a package are for the commands that start in it.
                let is_in_reach =
                    !task.id.is_project() || self.is_in(project) || self.has_written(task);
                let base = if task.id.is_private() { "" } else { &project.prefix };
                hits.extend(task.items.iter().filter_map(|item| {
                    let mut patterns =
                        item.patterns.iter().filter(|it| is_in_reach || it.starts_with(EDIT));
                    let (pattern, call) =
                        patterns.find_map(|it| Some((it, reading.fitting(it, base)?)))?;
                    Some(Hit { project, task, item, pattern, call })
                }));
            }
        }
        hits
    }

    fn is_bound_by(&self, project: &Project, task: &GuardedTask) -> bool {
        let is_in_this_checkout = project.root() == self.here.root()
            || Some(project.root()) == self.parents_root.as_deref();
        let binds_all = task.id.is_project() || (task.is_unfinished && !self.has_own_task);
        (is_in_this_checkout && binds_all)
            || self.has_written(task)
            || project.linked_task().as_ref() == Some(&task.id)
    }

    fn has_written(&self, task: &GuardedTask) -> bool {
        !self.written.is_disjoint(&task.ids)
    }

    fn is_in(&self, project: &Project) -> bool {
        self.here.start.starts_with(project.dir()) || project.linked_task().is_some()
    }
}
