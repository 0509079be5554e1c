//! `search`, `filter`, `show`, `zoom` and `sets`: each is a method of the project's [`History`].

mod worktrees;

use std::env;
use std::path::PathBuf;

use jiff::ZonedDateTime;
use wtk_artifacts::is_project;
use wtk_git::Repository;
pub use wtk_history::{
    Content, Detail, Field, Found, History, Kind, Last, LogRecordSummary, Mode, Outcome, Progress,
    Roots, Search, SetList, SetSummary, Sets, Show, Sort, TurnState, Zoom,
};

use self::worktrees::RemovedWorktrees;
pub use self::worktrees::remember_worktrees;
use crate::{Project, Result};

/// The project's past as it stands now, with no bound on a result and no report of progress.
/// Which sessions are running is for the caller to add.
pub fn history<'a>(project: &'a Project, last: &'a Last) -> Result<History<'a>> {
    let repo = project.repository()?;
    let worktrees = repo.as_ref().map(Repository::worktrees).unwrap_or_default();
    let removed = repo.map(|repo| RemovedWorktrees::new(repo, &worktrees));
    let others = worktrees.into_iter().filter(|root| root != project.root());
    Ok(History {
        roots: roots(),
        folders: [project.root().to_owned()].into_iter().chain(others).collect(),
        was_worktree: Box::new(move |start| removed.as_ref().is_some_and(|it| it.had(start))),
        store: &project.store,
        project: &project.prefix,
        last,
        now: ZonedDateTime::now(),
        current_sessions: Vec::new(),
        budget: None,
        progress: &|_| {},
        is_cancelled: &|| false,
    })
}

/// Where a command that ends after one call keeps `@last`.
///
/// Outside any project it is not kept: the private folder would turn this folder into one.
pub fn last_between_commands(project: &Project) -> Last {
    let is_known = project.is_in_git() || project.store.exists() || is_project(project.dir());
    if is_known { Last::on_disk() } else { Last::in_memory() }
}

/// Where the agents keep their logs, by the variables that they themselves read.
pub fn roots() -> Roots {
    let variable = |name: &str| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
    Roots::locate(variable, env::home_dir().as_deref())
}
