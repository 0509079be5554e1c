//! The one way in which a record changes.
//!
//! The change is worked out with no lock, so that a refusal, a dry run or a call that changes
//! nothing leaves no trace. If the file or a journal has moved by the time that we hold the lock, it
//! is worked out again.

mod commit;
mod draft;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;
use wtk_model::report::{Recovery, TaskRef};
use wtk_model::{
    Effect, ErrorCode, Finding, Ledger, Record, TaskCommand, Timestamp, Verdict, words,
};
use wtk_reconcile::ownership::withhold_token;
use wtk_reconcile::{Amended, BlockState, TaskState, withhold_grants};
use wtk_store::Saved;

use self::draft::Draft;
pub use self::draft::diff;
use crate::{Error, LoadedTask, Project, ProjectView, Result};

/// How often to start over when an editor keeps saving the file.
const ATTEMPTS: usize = 8;

/// How a write goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It is refused over a damaged block, and brings back no grant of a missing one.
    Normal,
    /// The same, and no other worktree writes meanwhile.
    Exclusive,
    /// The same as `Normal`, but the difference is shown and nothing is written.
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
    /// Those of the changes that only repeat a text which the caller gave.
    #[serde(skip)]
    pub echoes: Vec<String>,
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
    to_the_second(Timestamp::now())
}

/// `time` as results show it.
pub fn to_the_second(time: Timestamp) -> Timestamp {
    Timestamp::from_second(time.as_second()).unwrap_or(time)
}

/// Something beyond this repository that has facts of a task, and must agree to its next revision.
pub(crate) trait Peer {
    /// The facts that it has, given those of our `own` record.
    fn facts(&mut self, own: &Record) -> Result<Option<Ledger>>;

    /// Whether it takes `record`. It is asked under the lock, when only the write is left.
    fn agrees(&mut self, record: &Record) -> Result<bool>;
}

/// The peer of a change that concerns nobody else.
struct Nobody;

impl Peer for Nobody {
    fn facts(&mut self, _: &Record) -> Result<Option<Ledger>> {
        Ok(None)
    }

    fn agrees(&mut self, _: &Record) -> Result<bool> {
        Ok(true)
    }
}

/// Writes the record that `decide` gives as the next revision, made by `command`.
///
/// `decide` may be called more than once. What it returns beside the record is handed back.
pub fn amend<T>(
    view: &ProjectView<'_>,
    loaded: LoadedTask,
    how: (&str, Mode),
    mut decide: impl FnMut(&LoadedTask, &TaskState<'_>) -> Result<(Amended, T)>,
) -> Result<(Written, T)> {
    amend_with(view, loaded, how, &mut Nobody, |_, loaded, task_state| decide(loaded, task_state))
}

/// Like [`amend`], for a change that `peer` must agree to. On a no, `decide` is called again.
pub(crate) fn amend_with<T, P: Peer>(
    view: &ProjectView<'_>,
    mut loaded: LoadedTask,
    (command, mode): (&str, Mode),
    peer: &mut P,
    mut decide: impl FnMut(&P, &LoadedTask, &TaskState<'_>) -> Result<(Amended, T)>,
) -> Result<(Written, T)> {
    let mut lock = None;
    for _ in 0..ATTEMPTS {
        let before = loaded.examine(view)?.recovery();
        let restore = view.project.repair(&loaded.argument, TaskCommand::Restore(None));
        loaded.stored.refuse_damage(mode == Mode::Mend, &restore)?;
        if let Some(facts) = peer.facts(&loaded.stored.record)? {
            loaded.stored.learn(&facts);
        }
        let notices = loaded.withhold_missing_grants(view.project, mode);
        let (amended, extra) = decide(peer, &loaded, &loaded.state(view)?)?;
        if !loaded.would_change(&amended.record) {
            return Ok((
                Written::new(view.project, loaded.reference(), &before, before.clone()),
                extra,
            ));
        }

        let (mut draft, after) = Draft::new(view, &mut loaded, amended, command)?;
        let written = Written {
            changed: true,
            changes: draft.entry.changes.clone(),
            notices,
            diff: if mode == Mode::DryRun { Some(draft.diff(&loaded)) } else { None },
            ..Written::new(view.project, loaded.reference(), &before, after)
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
            None if mode == Mode::Exclusive => view.project.lock_all_worktrees()?,
            None => view.project.lock()?,
        };
        if loaded.stored.is_current(view.project)?
            && peer.agrees(&loaded.stored.record)?
            && draft.commit(view.project, &mut loaded, &held)? == Saved::Written
        {
            view.project.note_writer_of(&loaded);
            return Ok((written, extra));
        }
        lock = Some(held);
        loaded = loaded.read_again(view)?;
    }
    Err(keeps_changing(&loaded.task.handoff))
}

/// The error of a write to `path` that others keep overtaking.
pub fn keeps_changing(path: &str) -> Error {
    let message = format!("{path} keeps changing");
    Error::new(ErrorCode::Busy, message, "stop what is saving it, then run this again")
}

impl LoadedTask {
    /// Over a missing block, only a mender brings back the grants. Says what that means here.
    fn withhold_missing_grants(&mut self, project: &Project, mode: Mode) -> Vec<String> {
        let block = &self.stored.block;
        let is_missing = matches!(block.state, BlockState::Gone | BlockState::Behind(_));
        if !is_missing || mode == Mode::Mend || self.has_lost_its_file() {
            return Vec::new();
        }
        let mut notices = vec!["The block was missing; what binds is carried forward.".to_owned()];
        withhold_grants(&mut self.stored.record, &block.grants_elsewhere);
        if let (false, Some(last)) = (block.grants_elsewhere.is_empty(), block.revision) {
            notices.push(format!(
                "Its grants are not: {} must be approved again, unless you run `{}`.",
                words::list(&block.grants_elsewhere),
                project.repair(&self.argument, TaskCommand::Restore(Some(last.number)))
            ));
        }
        notices
    }

    fn would_change(&self, record: &Record) -> bool {
        let (stored, block) = (&self.stored, &self.stored.block);
        let is_in_order = match block.state {
            BlockState::Absent => true,
            BlockState::Present => {
                !block.edits.touched
                    && block.lacks.is_empty()
                    && !block.is_renamed
                    && stored.state_file_without_block().is_none()
            }
            BlockState::Gone => self.has_lost_its_file() && record.books.done.is_some(),
            BlockState::Behind(_) | BlockState::Damaged(_) => false,
        };
        !is_in_order || stored.has_learned || *record != stored.record
    }
}

impl Written {
    fn new(project: &Project, task: TaskRef, before: &Recovery, mut after: Recovery) -> Self {
        withhold_token(&mut after, project.repair(&task.argument, TaskCommand::RecoverAsSuccessor));
        let left: HashSet<_> = after.findings.iter().map(|it| (it.code, &it.subject)).collect();
        let stays = |old: &Finding| left.contains(&(old.code, &old.subject));
        let holding = after.findings.iter().filter(|finding| finding.effect > Effect::Info);
        Self {
            task,
            revision: after.revision,
            changed: false,
            changes: Vec::new(),
            echoes: Vec::new(),
            verdict: after.verdict,
            cleared: before.findings.iter().filter(|old| !stays(old)).cloned().collect(),
            findings: holding.cloned().collect(),
            notices: Vec::new(),
            diff: None,
            recovery: after.into(),
        }
    }
}
