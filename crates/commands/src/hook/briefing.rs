//! What a session is told when it starts, resumes or has been compacted.

use std::path::PathBuf;

use wtk_artifacts::Settings;
use wtk_history::SessionLog;
use wtk_model::Timestamp;
use wtk_model::recap::Recap;
use wtk_model::report::{ChosenBy, Recovery, TaskRef};
use wtk_tasks::{Chosen, LoadedTask, ProjectView};

use super::{LOCK_PATIENCE, unfinished, unfinished_by_files};
use crate::recover::{session_project, undecided};
use crate::witness::quote_in;
use crate::{Project, Result, recap};

/// The most tasks of other places that are named.
const MENTIONED: usize = 3;

/// The unfinished work that a session is told about.
#[derive(Debug)]
pub enum Briefing {
    /// The task that the session last checkpointed, wherever that is.
    Own(Recovery),
    /// A task that a restarted agent may be here for, or the candidates.
    Offered(Recovery),
    /// Tasks that are somebody else's: they are in another place, or the session has had its own.
    Others(Vec<TaskRef>),
    /// What the log of a session with no task says, and the tasks that are somebody else's.
    Unrecorded(Recovery, Vec<TaskRef>),
    /// The record of a task, before Git has been asked about it.
    Unchecked(Recovery),
}

/// Recovers the session's task, with what its `log` has from after the checkpoint.
///
/// Before Git is waited for, `meanwhile` is given what the files alone say.
pub fn briefing(
    here: &Project,
    log: Option<&SessionLog>,
    meanwhile: &dyn Fn(Briefing),
) -> Result<Option<Briefing>> {
    crate::search::remember_worktrees(here);
    let asker = Asker { here, log, meanwhile };
    if let Some(other) = session_project(here)
        && let Some(own @ Briefing::Own(_)) = asker.ask(&other)?
    {
        return Ok(Some(own));
    }
    Ok(asker.ask(here)?.or_else(|| in_other_places(here)))
}

/// What the `log` of a session with no task says, unless the user has turned that off.
pub fn briefing_from_log(
    here: &Project,
    log: &SessionLog,
    others: &[TaskRef],
) -> Result<Option<Briefing>> {
    if Settings::load(here.dir())?.is_session_brief_off
        || Settings::load(here.root())?.is_session_brief_off
    {
        return Ok(None);
    }
    let view = ProjectView::start(here)?;
    let unchecked = recap::read(log, None);
    if unchecked.is_empty() {
        return Ok(None);
    }

    Ok(Some(Briefing::Unrecorded(recap::alone(unchecked, &view), others.to_vec())))
}

/// The project's rules, for a session that is given no task. It runs no `git status`.
pub fn rules(here: &Project) -> Result<Recovery> {
    Ok(undecided(&ProjectView::without_status(here)?, Vec::new()))
}

struct Asker<'a> {
    here: &'a Project,
    log: Option<&'a SessionLog>,
    meanwhile: &'a dyn Fn(Briefing),
}

impl Asker<'_> {
    fn ask(&self, project: &Project) -> Result<Option<Briefing>> {
        project.catch_up_mirror(LOCK_PATIENCE);
        let files = ProjectView::without_git(project)?;
        match unfinished(&files)? {
            None => return Ok(None),
            Some(Chosen::One(loaded)) if is_own(&loaded) || self.is_offered(&files, &loaded) => {
                (self.meanwhile)(Briefing::Unchecked(
                    self.placed(project, loaded.state(&files)?.recovery()),
                ));
            }
            Some(_) => {}
        }

        let view = ProjectView::start(project)?;
        let mut loaded = match unfinished(&view)? {
            None => return Ok(None),
            Some(Chosen::Among(candidates)) => {
                let mut recovery = undecided(&view, candidates);
                if let Some(log) = self.log {
                    recovery = recap::added_to(recovery, &view, log);
                }
                return Ok(Some(Briefing::Offered(recovery)));
            }
            Some(Chosen::One(loaded)) => loaded,
        };
        let mut recovery =
            self.placed(project, quote_in(loaded.examine(&view)?.recovery(), project));
        // Work that has landed is on the branch that it was made for.
        let has_landed = recovery.landed.is_some() && !self.has_own_task();
        if !is_own(&loaded) && !self.is_offered(&view, &loaded) && !has_landed {
            return Ok(Some(Briefing::Others(Vec::from_iter(recovery.task))));
        }
        if let Some(log) = self.log {
            recovery = recap::added_to(recovery, &view, log);
        }
        Ok(Some(if is_own(&loaded) {
            Briefing::Own(recovery)
        } else {
            Briefing::Offered(recovery)
        }))
    }

    fn is_offered(&self, view: &ProjectView<'_>, loaded: &LoadedTask) -> bool {
        // The project's own handoff, and a pointer from it, are for every branch.
        let is_for_all = loaded.task.id.is_project() || loaded.chosen_by == Some(ChosenBy::Pointer);
        !self.has_own_task() && (is_for_all || loaded.is_on_its_branch(view))
    }

    /// Whether the session has checkpointed a task, be it finished by now.
    fn has_own_task(&self) -> bool {
        let is_elsewhere = self.here.linked_folder().is_some_and(|dir| dir != self.here.dir());
        is_elsewhere || self.here.linked_task().is_some_and(|task| !task.is_project())
    }

    fn placed(&self, project: &Project, recovery: Recovery) -> Recovery {
        Recovery { task: recovery.task.map(|task| project.placed(task, self.here)), ..recovery }
    }
}

fn is_own(loaded: &LoadedTask) -> bool {
    loaded.chosen_by == Some(ChosenBy::Session)
}

/// The first few tasks that have a record in the packages below `here`, or in other worktrees.
fn in_other_places(here: &Project) -> Option<Briefing> {
    let mut folders: Vec<PathBuf> = Vec::new();
    if here.store.has_journals_of_packages() {
        folders.extend(
            ProjectView::lazily(here).and_then(|view| view.projects_below()).unwrap_or_default(),
        );
    }
    folders.extend(here.other_worktrees_in_use().map(Into::into));
    let recorded = |dir: &PathBuf| {
        let project = here.neighbour(dir).ok()?;
        let tasks = match unfinished_by_files(&project).ok()?? {
            Chosen::One(loaded) => {
                Vec::from_iter(loaded.stored.block.revision.map(|_| loaded.reference()))
            }
            Chosen::Among(several) => several,
        };
        Some(tasks.into_iter().map(|task| project.placed(task, here)).collect::<Vec<_>>())
    };
    let tasks: Vec<TaskRef> =
        folders.iter().filter_map(recorded).flatten().take(MENTIONED).collect();
    (!tasks.is_empty()).then_some(Briefing::Others(tasks))
}

/// The recap of `log` from `since` on, for a host that does not keep the brief that had it.
pub fn recap_again(project: &Project, log: &SessionLog, since: Option<Timestamp>) -> Option<Recap> {
    let view = ProjectView::start(project).ok()?;
    Some(recap::read(log, since).check(&view))
}
