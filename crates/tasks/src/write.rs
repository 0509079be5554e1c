//! The one way in which a record changes.
//!
//! The change is worked out with no lock, so that a refusal, a dry run or a call that changes
//! nothing leaves no trace. If the file has moved by the time that we hold the lock, it is worked
//! out again.

mod commit;
mod draft;

use std::collections::HashSet;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use wtk_model::report::{Recovery, TaskRef};
use wtk_model::{Effect, ErrorCode, Finding, Repair, TaskCommand, Timestamp, Verdict, words};
use wtk_reconcile::ownership::withhold_token;
use wtk_reconcile::{Amended, BlockState, TaskState, withhold_grants};
use wtk_store::{Lock, Saved};

use self::draft::Draft;
pub use self::draft::diff;
use crate::{Error, LoadedTask, Project, ProjectView, Result};

const LOCK_PATIENCE: Duration = Duration::from_secs(10);
/// How often to start over when an editor keeps saving the file.
const ATTEMPTS: usize = 8;

/// How a write goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It is refused over a damaged block, and brings back no grant of a missing one.
    Normal,
    /// The same, but the difference is shown and nothing is written.
    DryRun,
    /// It replaces a damaged block, and brings back a missing one whole.
    Mend,
}

/// What a command did to a task's record.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Written {
    /// The task.
    pub task: TaskRef,
    /// The revision that now stands; on a dry run, the one that would.
    pub revision: Option<u64>,
    /// Whether there was anything to write.
    pub changed: bool,
    /// What changed, a sentence each.
    pub changes: Vec<String>,
    /// What `recover` now says.
    pub verdict: Verdict,
    /// The findings that this cleared.
    pub cleared: Vec<Finding>,
    /// The findings that still hold the next action.
    pub findings: Vec<Finding>,
    /// What you should know about how the request was taken.
    pub notices: Vec<String>,
    /// On a dry run, the unified diff of what would be written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// The whole recovery as it now stands.
    #[serde(skip)]
    pub recovery: Box<Recovery>,
}

/// The present, to the second.
pub fn now() -> Timestamp {
    let now = Timestamp::now();
    Timestamp::from_second(now.as_second()).unwrap_or(now)
}

impl Project {
    /// Takes the checkout's one lock.
    pub fn lock(&self) -> Result<Lock<'_>> {
        Ok(self.store.lock(LOCK_PATIENCE)?)
    }
}

/// Writes the record that `decide` gives as the next revision, made by `command`.
///
/// `decide` may be called more than once. What it returns beside the record is handed back.
pub fn amend<T>(
    view: &ProjectView<'_>,
    loaded: LoadedTask,
    how: (&str, Mode),
    decide: impl FnMut(&LoadedTask, &TaskState<'_>) -> Result<(Amended, T)>,
) -> Result<(Written, T)> {
    amend_if(view, loaded, how, decide, |_, _| Ok(true))
}

/// Like [`amend`], for a change that something beyond this checkout must agree to.
///
/// `agrees` is asked under the lock, when only the write is left. On a no, `decide` is called again.
pub(crate) fn amend_if<T>(
    view: &ProjectView<'_>,
    mut loaded: LoadedTask,
    (command, mode): (&str, Mode),
    mut decide: impl FnMut(&LoadedTask, &TaskState<'_>) -> Result<(Amended, T)>,
    mut agrees: impl FnMut(&LoadedTask, &T) -> Result<bool>,
) -> Result<(Written, T)> {
    let mut lock = None;
    for _ in 0..ATTEMPTS {
        let before = loaded.examine(view)?.recovery();
        let notices = loaded.ready_for_writing(view, mode)?;
        let (Amended { record, changes }, extra) = decide(&loaded, &loaded.state(view)?)?;
        if !loaded.would_change(&record) {
            return Ok((Written::new(loaded.reference(), &before, before.clone()), extra));
        }

        let (mut draft, after) = Draft::new(view, &mut loaded, record, command, changes)?;
        let written = Written {
            changed: true,
            changes: draft.changes().to_vec(),
            notices,
            diff: (mode == Mode::DryRun).then(|| draft.diff(&loaded)),
            ..Written::new(loaded.reference(), &before, after)
        };
        // Taking the lock creates the private folder, and a refusal must leave nothing behind.
        if !loaded.has_lost_its_file() {
            view.project.open_handoff(&loaded.task)?;
        }
        if mode == Mode::DryRun {
            return Ok((written, extra));
        }
        let held = match lock.take() {
            Some(held) => held,
            None => view.project.lock()?,
        };
        if agrees(&loaded, &extra)? && draft.commit(view, &mut loaded, &held)? == Saved::Written {
            return Ok((written, extra));
        }
        lock = Some(held);
        loaded = LoadedTask::read(view, &loaded.task, loaded.chosen_by)?;
    }
    Err(keeps_changing(&loaded.task.handoff))
}

/// The error of a write to `path` that others keep overtaking.
pub fn keeps_changing(path: &str) -> Error {
    let message = format!("{path} keeps changing");
    Error::new(ErrorCode::Busy, message, "stop what is saving it, then run this again")
}

impl LoadedTask {
    /// Refuses or adjusts a record whose block is not as we left it, and says what it adjusted.
    fn ready_for_writing(&mut self, view: &ProjectView<'_>, mode: Mode) -> Result<Vec<String>> {
        let restore = self.state(view)?.repair(TaskCommand::Restore(None));
        self.stored.refuse_damage(mode == Mode::Mend, &restore)?;
        let is_missing =
            matches!(self.stored.block.state, BlockState::Gone | BlockState::Behind(_));
        if !is_missing || mode == Mode::Mend || self.has_lost_its_file() {
            return Ok(Vec::new());
        }
        let mut notices = vec!["The block was missing; what binds is carried forward.".to_owned()];
        let withheld = withhold_grants(&mut self.stored.record);
        if let (false, Some(last)) = (withheld.is_empty(), self.stored.block.revision) {
            notices.push(format!(
                "Its grants are not: {} must be approved again, unless you run `{}`.",
                words::list(withheld),
                Repair::on_task(&self.argument, TaskCommand::Restore(Some(last.number)))
            ));
        }
        Ok(notices)
    }

    fn would_change(&self, record: &wtk_model::Record) -> bool {
        let stored = &self.stored;
        let is_in_order = match stored.block.state {
            BlockState::Absent => true,
            BlockState::Present => !stored.block.edits.touched && stored.former.is_none(),
            BlockState::Gone => self.has_lost_its_file() && record.facts.done.is_some(),
            BlockState::Behind(_) | BlockState::Damaged(_) => false,
        };
        !is_in_order || *record != stored.record
    }
}

impl Written {
    fn new(task: TaskRef, before: &Recovery, mut after: Recovery) -> Self {
        withhold_token(&mut after, &task);
        let left: HashSet<_> = after.findings.iter().map(|it| (it.code, &it.subject)).collect();
        let stays = |old: &Finding| left.contains(&(old.code, &old.subject));
        let holding = after.findings.iter().filter(|finding| finding.effect > Effect::Info);
        Self {
            task,
            revision: after.revision,
            changed: false,
            changes: Vec::new(),
            verdict: after.verdict,
            cleared: before.findings.iter().filter(|old| !stays(old)).cloned().collect(),
            findings: holding.cloned().collect(),
            notices: Vec::new(),
            diff: None,
            recovery: after.into(),
        }
    }
}
