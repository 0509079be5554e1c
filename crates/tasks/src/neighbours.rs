//! The other projects of a repository: the packages of a checkout, and the other worktrees.

use std::path::{Path, PathBuf};

use wtk_artifacts::is_project;
use wtk_model::report::TaskRef;
use wtk_platform::path::from_bytes;

use crate::{Project, ProjectView, Result};

impl Project {
    /// The project at `dir`, for a caller who stays where they are.
    pub fn neighbour(&self, dir: &Path) -> Result<Self> {
        if dir == self.dir() {
            return Ok(self.clone());
        }
        let way = dir.strip_prefix(&self.start).ok().filter(|_| !self.standpoint.is_outside);
        let mut neighbour = Self::open(dir, self.caller.clone())?;
        neighbour.session = self.session;
        Ok(neighbour.reached_by(way.unwrap_or(dir)))
    }

    /// The top folders of the repository's other worktrees.
    pub fn other_worktrees(&self) -> impl Iterator<Item = &Path> {
        self.other_checkouts().iter().map(|other| other.root.as_path())
    }

    /// The top folders of the other worktrees in which something has been recorded.
    pub fn other_worktrees_in_use(&self) -> impl Iterator<Item = &Path> {
        self.other_checkouts().iter().filter(|it| it.store.exists()).map(|it| it.root.as_path())
    }

    /// `task`, which is of this project, with as much of its place as differs from that of `here`.
    pub fn placed(&self, task: TaskRef, here: &Self) -> TaskRef {
        let TaskRef { checkout, project, .. } = self.fully_placed(task.clone());
        let checkout = checkout.filter(|_| self.root() != here.root());
        TaskRef { checkout, project: project.filter(|_| self.dir() != here.dir()), ..task }
    }

    /// `task`, which is of this project, with its worktree and its folder.
    pub fn fully_placed(&self, task: TaskRef) -> TaskRef {
        let is_at_the_top = self.prefix.is_empty() || task.layout == wtk_model::Layout::Private;
        let project = if is_at_the_top { "." } else { &self.prefix };
        TaskRef {
            checkout: Some(self.root().display().to_string()),
            project: Some(project.to_owned()),
            ..task
        }
    }
}

impl ProjectView<'_> {
    /// The folders of the projects below this one, in order. Files that Git ignores are found only
    /// where an agent session has worked on them.
    pub fn projects_below(&self) -> Result<Vec<PathBuf>> {
        let project = self.project;
        let known = self.git.checkout()?.into_iter().flat_map(|checkout| &checkout.projects);
        let known = known.map(|folder| project.root().join(from_bytes(&folder.to_bytes())));
        let mut folders: Vec<PathBuf> = known.chain(project.linked_folders()).collect();
        folders.retain(|dir| {
            dir != project.dir() && dir.starts_with(project.dir()) && is_project(dir)
        });
        folders.sort();
        folders.dedup();
        Ok(folders)
    }

    /// The same, as results name them.
    pub fn names_of_projects_below(&self) -> Result<Vec<String>> {
        Ok(self.projects_below()?.iter().map(|dir| self.project.shown(dir)).collect())
    }
}
