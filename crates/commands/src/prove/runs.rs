//! Runs an agenda's commands, and looks at the checkout after each.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use wtk_git::Repository;
use wtk_model::{CheckId, Checkout, Content, Counts, Globs, Matches, Outcome, RepoPath, Task};
use wtk_proof::{Interrupt, Job, Judgement, Termination};
use wtk_reconcile::{Agenda, Ran};
use wtk_tasks::{Project, ProjectView};

use super::{masked, unwatched};
use crate::Result;

/// The command that is running now.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// Its place among the commands, from 1.
    pub number: usize,
    /// How many there are.
    pub total: usize,
    /// The command, with credentials masked.
    pub command: &'a str,
    /// How long it has run.
    pub elapsed: Duration,
}

/// How one command went.
#[derive(Debug, Serialize, JsonSchema)]
pub struct CommandRun {
    /// The command.
    pub command: String,
    /// The checks that it ran for.
    pub checks: Vec<CheckId>,
    /// Whether it proved all that was asked of it.
    pub passed: bool,
    /// The ground for that, such as "exit code 1" or "no test ran".
    pub reason: String,
    /// The runners' own count of its tests.
    pub counts: Option<Counts>,
    /// How long it ran.
    pub seconds: f64,
    /// The file that has its output, masked.
    pub log: String,
    /// The end of its output, if it did not pass.
    pub last_lines: Vec<String>,
}

/// What has run so far.
#[derive(Default)]
pub(super) struct Runs {
    /// The facts of each command that came to its own end, for the rules.
    pub(super) ran: Vec<Ran>,
    pub(super) reports: Vec<CommandRun>,
    pub(super) interrupted: bool,
}

impl Runs {
    pub(super) fn run(
        &mut self,
        view: &ProjectView<'_>,
        task: &Task,
        (agenda, globs): (&Agenda, &[Globs]),
        timeout: Option<Duration>,
        mut progress: impl FnMut(Progress<'_>),
    ) -> Result<()> {
        let project = view.project;
        let dir = project.base_of(&task.id);
        let interrupt = Interrupt::install()?;
        let mut code = match (&view.git.repo, view.git.checkout()?) {
            (Some(repo), Some(now)) => Code::of(repo, now, globs)?,
            _ => Code::default(),
        };
        project.store.prune(Project::LOGS);
        for (index, step) in agenda.steps.iter().enumerate() {
            let log = project.store.prepare(project.proof_log(&task.id, &step.command))?;
            let job = Job { command: &step.command, dir, timeout, log, expect: &step.expect };
            let unwatched = unwatched::reason(view, dir, &step.command)?;
            let (command, total) = (masked(&step.command), agenda.steps.len());
            let run = wtk_proof::run(&job, &interrupt, |elapsed| {
                progress(Progress { number: index + 1, total, command: &command, elapsed });
            })?;

            let result = |judgement: &Judgement| result(judgement, unwatched.as_deref());
            let (whole, expected) = (result(&run.judgement), run.expected.iter().map(result));
            let (expected, counts): (Vec<_>, _) = (expected.collect(), run.judgement.counts);
            let asked = || step.counts_whole.then_some(&whole).into_iter().chain(&expected);
            let fault = asked().find(|it| it.0 != Outcome::Pass);
            self.reports.push(CommandRun {
                command,
                checks: step.checks.clone(),
                passed: fault.is_none(),
                reason: fault.or(asked().next()).unwrap_or(&whole).1.clone(),
                counts,
                seconds: (run.elapsed.as_secs_f64() * 1e3).round() / 1e3,
                log: project.shown(&job.log),
                last_lines: if fault.is_some() { run.last_lines } else { Vec::new() },
            });
            if run.termination != Termination::Interrupted {
                // A terminal's Ctrl-C reaches our own `git` as well.
                let look = || look_again(view, code.content.as_ref(), globs);
                let (after, disturbed) =
                    look().or_else(|error| interrupt.signal().ok_or(error).and_then(|_| look()))?;
                let Code { content, matches } = std::mem::replace(&mut code, after);
                let matches = [matches, code.matches.clone()];
                self.ran.push(Ran { content, matches, disturbed, counts, whole, expected });
            }
            if interrupt.signal().is_some() {
                self.interrupted = true;
                break;
            }
        }
        Ok(())
    }
}

/// The code at one moment, and what the declared inputs held.
#[derive(Default)]
struct Code {
    content: Option<Content>,
    matches: Matches,
}

impl Code {
    fn of(repo: &Repository, checkout: &Checkout, globs: &[Globs]) -> Result<Self> {
        let matches = repo.matches(&checkout.content.fingerprint, globs)?;
        Ok(Self { content: Some(checkout.content.clone()), matches })
    }
}

/// The code as it is now, and the paths that differ if it is not the code of `before`.
fn look_again(
    view: &ProjectView<'_>,
    before: Option<&Content>,
    globs: &[Globs],
) -> Result<(Code, Option<Vec<RepoPath>>)> {
    let Some(repo) = view.project.repository()? else {
        return Ok((Code::default(), before.map(|_| Vec::new())));
    };
    let now = repo.observe()?.finish(&repo, &view.git.planning)?;
    let disturbed = match before {
        Some(before) if before.fingerprint == now.content.fingerprint => None,
        Some(before) => {
            Some(repo.changed_since(before, &now, &view.git.planning)?.unwrap_or_default())
        }
        None => Some(Vec::new()),
    };
    Ok((Code::of(&repo, &now, globs)?, disturbed))
}

/// With a reason why its code is `unwatched`, a pass proves nothing.
fn result(judgement: &Judgement, unwatched: Option<&str>) -> (Outcome, String) {
    let (outcome, reason) = match (judgement.outcome, unwatched) {
        (wtk_proof::Outcome::Passed, Some(reason)) => (Outcome::NoTest, reason),
        (wtk_proof::Outcome::Passed, None) => (Outcome::Pass, &*judgement.reason),
        (wtk_proof::Outcome::Failed, _) => (Outcome::Fail, &*judgement.reason),
        (wtk_proof::Outcome::ProvedNothing, _) => (Outcome::NoTest, &*judgement.reason),
    };
    (outcome, masked(reason))
}
