//! `prove`: runs the proofs of checks, and records what they show of the code as it is.

mod runs;
mod unwatched;

use std::collections::HashSet;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use wtk_model::report::{self, Recovery, TaskRef};
use wtk_model::{CheckId, CheckStatus, ErrorCode, Finding, Outcome, TaskCommand, Verdict};
pub use wtk_reconcile::CheckSelection;
use wtk_reconcile::ownership::require_open;
use wtk_reconcile::{Earned, TaskState, record_results};
use wtk_tasks::{LoadedTask, Mode, ProjectView, amend, now};

use self::runs::Runs;
pub use self::runs::{CommandRun, Progress};
use crate::{Error, Project, Result};

/// What to prove, and how.
#[derive(Clone, Debug, Default)]
pub struct ProveRequest {
    /// The checks.
    pub selection: CheckSelection,
    /// Whether to run the proofs of passed checks too.
    pub force: bool,
    /// How long each command may run.
    pub timeout: Option<Duration>,
    /// Whether only to say what would run.
    pub dry_run: bool,
}

/// How a task's checks stand after `prove`.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Proved {
    /// The task.
    pub task: TaskRef,
    /// Whether some check was selected, and all of those are passed; with none named, the build too.
    pub passed: bool,
    /// The checks that were asked about.
    pub selected: Vec<CheckId>,
    /// Every check of the task.
    pub checks: Vec<report::Check>,
    /// The commands of its `Build:` line.
    pub build: Vec<report::Build>,
    /// The commands that ran.
    pub ran: Vec<String>,
    /// How each of them went.
    pub runs: Vec<CommandRun>,
    /// On a dry run, the commands that would run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub would_run: Option<Vec<String>>,
    /// On a dry run, the selected checks with a proof in prose, which is never run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_prose: Option<Vec<CheckId>>,
    /// Whether a signal ended the run early.
    pub interrupted: bool,
    /// Why selected checks are not passed, and what could not be read.
    pub findings: Vec<Finding>,
    /// The revision that now stands.
    pub revision: Option<u64>,
    /// Whether anything was written.
    pub changed: bool,
    /// What `recover` now says.
    pub verdict: Verdict,
    /// What you should know about how the results were recorded.
    pub notices: Vec<String>,
    /// The whole recovery as it now stands.
    #[serde(skip)]
    pub recovery: Box<Recovery>,
}

/// What was asked about, before any proof could change the checklist.
struct Selected {
    checks: Vec<CheckId>,
    has_build: bool,
}

impl Selected {
    fn new(task_state: &TaskState<'_>, selection: &CheckSelection) -> Result<Self> {
        let checks = task_state.select(selection)?.iter().map(|check| check.id.clone()).collect();
        Ok(Self { checks, has_build: selection.is_everything() })
    }
}

/// Runs what the selected checks lack, with no lock held, and records the results.
///
/// Once a command is to run, Ctrl-C and its kin no longer end the process: they end the run.
pub fn prove(
    project: &Project,
    task: Option<&str>,
    request: &ProveRequest,
    progress: impl FnMut(Progress<'_>),
) -> Result<Proved> {
    let view = ProjectView::start(project)?;
    let mut loaded = view.select_to_write(task)?;
    loaded.examine(&view)?;
    let task_state = loaded.state(&view)?;
    let selected = Selected::new(&task_state, &request.selection)?;
    // Refuse now what could not be recorded after minutes of work.
    require_open(&loaded.stored.record.books.ownership, &project.caller)?;
    loaded.stored.refuse_damage(false, &task_state.repair(TaskCommand::Restore(None)))?;

    let recovery = task_state.recovery();
    let agenda = task_state.agenda(&request.selection, request.force)?;
    if request.dry_run || agenda.is_empty() && !task_state.has_unnoted_pass(&recovery.checks) {
        let commands = || agenda.steps.iter().map(|step| masked(&step.command)).collect();
        let would_run = request.dry_run.then(commands);
        let in_prose =
            request.dry_run.then(|| task_state.in_prose(&request.selection)).transpose()?;
        return Ok(Proved {
            would_run,
            in_prose,
            ..Proved::new(&loaded, &task_state, recovery, selected)
        });
    }

    let unwatched = unwatched::notice(&view, project.base_of(&loaded.task.id))?;
    let mut runs = Runs::default();
    // A failure of the disk or of Git must not cost the results that were earned before it.
    let ended =
        runs.run(&view, &loaded.task, (&agenda, &task_state.globs()?), request.timeout, progress);
    let view = ProjectView::start(project)?;
    let loaded = LoadedTask::read(&view, &loaded.task, loaded.chosen_by)?;
    let mut proved = record(&view, loaded, selected, |task_state| {
        Ok(task_state.earned(&agenda, &runs.ran, now()))
    })?;
    ended?;
    proved.notices.extend(unwatched);
    let ran = runs.reports.iter().map(|run| run.command.clone()).collect();
    Ok(Proved { ran, runs: runs.reports, interrupted: runs.interrupted, ..proved })
}

/// Records that somebody saw `outcome` of the selected checks' proofs in prose.
pub fn observe(
    project: &Project,
    task: Option<&str>,
    selection: &CheckSelection,
    (outcome, note): (Outcome, &str),
) -> Result<Proved> {
    if selection.checks.0.is_empty() {
        let message = "an observation must name its check";
        return Err(Error::new(ErrorCode::UnknownCheck, message, "add --check ID"));
    }
    let view = ProjectView::start(project)?;
    let loaded = view.select_to_write(task)?;
    let task_state = loaded.state(&view)?;
    let selected = Selected::new(&task_state, selection)?;
    record(&view, loaded, selected, |task_state| {
        let observe = |check| Ok(task_state.observe(check, (outcome, note), now())?);
        task_state.select(selection)?.into_iter().map(observe).collect()
    })
}

fn record(
    view: &ProjectView<'_>,
    loaded: LoadedTask,
    selected: Selected,
    earn: impl Fn(&TaskState<'_>) -> Result<Vec<Earned>>,
) -> Result<Proved> {
    let (task, rule) = (loaded.task.clone(), loaded.chosen_by);
    let (written, ()) = amend(view, loaded, ("prove", Mode::Normal), |loaded, task_state| {
        require_open(&loaded.stored.record.books.ownership, &view.project.caller)?;
        Ok((record_results(task_state, &earn(task_state)?), ()))
    })?;
    let mut loaded = LoadedTask::read(view, &task, rule)?;
    loaded.examine(view)?;
    let task_state = loaded.state(view)?;
    let proved = Proved::new(&loaded, &task_state, task_state.recovery(), selected);
    Ok(Proved { changed: written.changed, notices: written.notices, ..proved })
}

impl Proved {
    fn new(
        loaded: &LoadedTask,
        task_state: &TaskState<'_>,
        recovery: Recovery,
        Selected { checks: selected, has_build }: Selected,
    ) -> Self {
        let wanted: HashSet<&CheckId> = selected.iter().collect();
        let standing = recovery.checks.iter().filter(|check| wanted.contains(&check.id));
        let (present, passed): (Vec<_>, Vec<_>) =
            standing.map(|check| (&check.id, check.status == CheckStatus::Passed)).unzip();
        let findings = task_state.proof_faults(&recovery, &present, has_build);
        let is_built =
            !has_build || recovery.build.iter().all(|it| it.status == CheckStatus::Passed);
        Self {
            task: loaded.reference(),
            passed: !passed.is_empty()
                && passed.len() == selected.len()
                && !passed.contains(&false)
                && is_built,
            findings,
            selected,
            ran: Vec::new(),
            runs: Vec::new(),
            would_run: None,
            in_prose: None,
            interrupted: false,
            revision: recovery.revision,
            changed: false,
            verdict: recovery.verdict,
            notices: Vec::new(),
            checks: recovery.checks.clone(),
            build: recovery.build.clone(),
            recovery: recovery.into(),
        }
    }
}

fn masked(text: &str) -> String {
    wtk_secrets::mask(text).into_owned()
}
