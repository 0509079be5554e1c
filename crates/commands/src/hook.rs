//! What the hooks of an agent's host can ask for.
//!
//! Hooks run after every tool call, so each use case first rules itself out by looking at a file
//! or two. Git is started only once there is an unfinished task to speak of.

mod pressure;
mod relay;

use std::path::Path;
use std::time::Duration;

use wtk_artifacts::is_project;
use wtk_history::turns_after;
pub use wtk_history::{Provider, Transcript};
use wtk_model::report::Recovery;
use wtk_model::{Caller, Finding, Verdict};
use wtk_reconcile::reminders::unrecorded_turns;
use wtk_store::Store;
use wtk_tasks::{Chosen, LoadedTask, ProjectView, now};

pub use self::pressure::{call_for_checkpoint, is_context_full, report_context_use};
pub use self::relay::{
    Bookmark, KeptBrief, Occasion, bookmark, claim_event, count_subagents, keep_brief, kept_brief,
    move_bookmark, owe_brief, subagents, take_owed_brief,
};
use crate::{Project, Result};

/// The host is waiting, and a note in the journal is not worth more.
const LOCK_PATIENCE: Duration = Duration::from_millis(100);
/// The most of the user's turns that a brief points to.
const TURNS: usize = 5;

/// The unfinished work that a session is told about.
#[derive(Debug)]
pub struct Briefing {
    /// One task's recovery, or the candidates.
    pub recovery: Recovery,
    /// Whether the session last checkpointed another task, so that this one may be somebody else's.
    pub is_other_work: bool,
}

/// The project at `dir`, unless nothing there could be a task.
pub fn open(dir: &Path, caller: Caller) -> Result<Option<Project>> {
    let has_files = |dir: &Path| is_project(dir) || Store::at(dir).exists();
    match Project::open(dir, caller) {
        Ok(project) => {
            let may_have_tasks = has_files(project.dir())
                || project.store.exists()
                || !project.private_tasks().is_empty();
            Ok(may_have_tasks.then_some(project))
        }
        Err(error) if dir.is_dir() && dir.ancestors().any(has_files) => Err(error),
        Err(_) => Ok(None),
    }
}

/// Recovers the session's task, and points to what the user wrote in `transcript` since its
/// checkpoint. With no unfinished task there is nothing.
pub fn briefing(project: &Project, transcript: Option<Transcript<'_>>) -> Result<Option<Briefing>> {
    project.catch_up_mirror(LOCK_PATIENCE);
    if unfinished_by_files(project)?.is_none() {
        return Ok(None);
    }
    let view = ProjectView::start(project)?;
    Ok(match unfinished(&view)? {
        None => None,
        Some(Chosen::Among(candidates)) => Some(Briefing {
            recovery: Recovery { verdict: Verdict::Ambiguous, candidates, ..Recovery::default() },
            is_other_work: false,
        }),
        Some(Chosen::One(mut loaded)) => {
            let mut recovery = loaded.examine(&view)?.recovery();
            let turns = transcript.and_then(|transcript| turns_since(&recovery, transcript));
            recovery.findings.extend(turns);
            let linked = project.linked_task().filter(|task| !task.is_project());
            let is_other_work = linked.is_some_and(|task| task.name != loaded.task.id.name);
            Some(Briefing { recovery, is_other_work })
        }
    })
}

/// Journals that the session's context is being compacted. The record stays as it is.
pub fn note_compaction(project: &Project) -> Result<()> {
    pressure::relieve(project);
    project.catch_up_mirror(LOCK_PATIENCE);
    let chosen = match unfinished_by_files(project)? {
        // History may show that all but one were closed out.
        Some(Chosen::Among(_)) => unfinished(&ProjectView::lazily(project)?)?,
        chosen => chosen,
    };
    let Some(Chosen::One(loaded)) = chosen else { return Ok(()) };
    if loaded.stored.block.revision.is_some() {
        let journal = project.journal(&loaded.task.id)?;
        project.store.lock(LOCK_PATIENCE)?.note_compaction(&journal, now())?;
    }
    Ok(())
}

/// Links the session to the task of a checkpoint that the host saw it make. The command cannot do
/// that itself where the host does not tell it the session.
pub fn link_checkpoint(project: &Project, task: Option<&str>) -> Result<()> {
    let LoadedTask { task, stored, .. } = ProjectView::lazily(project)?.select(task)?;
    if stored.block.revision.is_some() {
        project.link(&task.id);
    }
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

/// A log that cannot be read costs this finding, and never the brief.
fn turns_since(recovery: &Recovery, transcript: Transcript<'_>) -> Option<Finding> {
    let since = recovery.checkpointed_at?;
    let recent = turns_after(&crate::search::roots(), transcript, since, TURNS).ok()?;
    let turns: Vec<_> = recent.turns.iter().map(|it| (&*it.reference, &*it.title)).collect();
    unrecorded_turns(&turns, recent.has_more)
}
