//! What the hooks of an agent's host can ask for.
//!
//! Hooks run after every tool call, so each use case first rules itself out by looking at a file
//! or two. Git is started only once there is something to say or to save.

mod briefing;
mod pressure;
mod relay;

use std::path::Path;
use std::time::Duration;

use wtk_artifacts::is_project;
pub use wtk_history::{Provider, SessionLog, Transcript};
use wtk_model::Caller;
use wtk_model::report::Recovery;
use wtk_store::Store;
use wtk_tasks::{Chosen, ProjectView, now};

pub use self::briefing::{Briefing, briefing, briefing_from_log, recap_again, rules};
pub use self::pressure::{call_for_checkpoint, is_context_full, report_context_use};
pub use self::relay::{
    Bookmark, KeptBrief, KeptRecap, Occasion, bookmark, claim_event, count_subagents, keep_brief,
    kept_brief, move_bookmark, owe_brief, subagents, take_owed_brief,
};
use crate::recover::{recover_with, session_project};
use crate::{Project, Result};

/// The host is waiting, and a note in the journal is not worth more.
const LOCK_PATIENCE: Duration = Duration::from_millis(100);

/// The project at `dir`, unless nothing there could be a task.
pub fn open(dir: &Path, caller: Caller) -> Result<Option<Project>> {
    let has_files = |dir: &Path| is_project(dir) || Store::at(dir).exists();
    match Project::open(dir, caller) {
        Ok(project) => Ok(Some(project).filter(Project::may_have_tasks)),
        Err(error) if dir.is_dir() && dir.ancestors().any(has_files) => Err(error),
        Err(_) => Ok(None),
    }
}

/// How the work stands that is meant here, be it the session's own or not.
pub fn standing(project: &Project) -> Result<Recovery> {
    let has_work = session_project(project).is_some() || unfinished_by_files(project)?.is_some();
    if has_work { recover_with(project, None, None) } else { Ok(Recovery::default()) }
}

/// The log of the session `transcript`, if it has one.
pub fn session_log(transcript: Transcript<'_>) -> Option<SessionLog> {
    SessionLog::of(&crate::search::roots(), transcript)
}

/// Journals that the session's context is being compacted, and saves the uncommitted work. The
/// record stays as it is.
pub fn note_compaction(project: &Project) -> Result<()> {
    pressure::relieve(project);
    let own = session_project(project);
    let project = own.as_ref().unwrap_or(project);
    project.catch_up_mirror(LOCK_PATIENCE);
    let view = ProjectView::start(project)?;
    let chosen = match unfinished_by_files(project) {
        // History may show that all but one were closed out.
        Ok(Some(Chosen::Among(_))) => unfinished(&view),
        chosen => chosen,
    };
    let task = match &chosen {
        Ok(Some(Chosen::One(loaded))) if loaded.stored.block.revision.is_some() => {
            Some(&loaded.task.id)
        }
        _ => None,
    };

    if let Some(task) = task
        && let Ok(lock) = project.store.lock(LOCK_PATIENCE)
    {
        lock.note_compaction(&project.journal(task)?, now())?;
    }
    view.save_work(task).map(drop)
}

/// Links the session to the task of a checkpoint that the host saw it make. The command cannot do
/// that itself where the host does not tell it the session.
pub fn link_checkpoint(project: &Project, task: Option<&str>) -> Result<()> {
    let loaded = ProjectView::lazily(project)?.select_to_write(task)?;
    if loaded.stored.block.revision.is_some() && !loaded.has_only_rules() {
        project.link(&loaded.task.id);
        project.note_writer_of(&loaded);
    }
    // A sandbox keeps the command from the mirror, and a `git clean` may come next.
    project.catch_up_mirror(LOCK_PATIENCE);
    Ok(())
}

/// What is unfinished, going by the files and the journal alone. It starts no Git.
fn unfinished_by_files(project: &Project) -> Result<Option<Chosen>> {
    unfinished(&ProjectView::without_git(project)?)
}

/// The unfinished task that is meant, or those that could be.
fn unfinished(view: &ProjectView<'_>) -> Result<Option<Chosen>> {
    Ok(Some(view.choose(None)?).filter(|chosen| match chosen {
        // A state file that holds nothing but decisions is no work in progress.
        Chosen::One(loaded) => loaded.is_task(),
        Chosen::Among(candidates) => !candidates.is_empty(),
    }))
}
