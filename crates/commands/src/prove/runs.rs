//! Runs a plan's commands, and looks at the checkout after each.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use wtk_model::{CheckId, Content, Outcome, RepoPath, Task};
use wtk_proof::{Interrupt, Job, Judgement, Termination};
use wtk_reconcile::{Plan, Ran};
use wtk_tasks::{Project, ProjectView};

use super::masked;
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
        plan: &Plan,
        timeout: Option<Duration>,
        mut progress: impl FnMut(Progress<'_>),
    ) -> Result<()> {
        let project = view.project;
        let dir = project.base_of(&task.id);
        let interrupt = Interrupt::install()?;
        let mut content = view.git.checkout()?.map(|checkout| checkout.content.clone());
        project.store.prune(Project::LOGS);
        for (index, step) in plan.steps.iter().enumerate() {
            let log = project.store.prepare(project.proof_log(&task.id, &step.command))?;
            let job = Job { command: &step.command, dir, timeout, log, expect: &step.expect };
            let (command, total) = (masked(&step.command), plan.steps.len());
            let run = wtk_proof::run(&job, &interrupt, |elapsed| {
                progress(Progress { number: index + 1, total, command: &command, elapsed });
            })?;

            let (whole, expected) = (result(&run.judgement), run.expected.iter().map(result));
            let expected: Vec<_> = expected.collect();
            let asked = || step.counts_whole.then_some(&whole).into_iter().chain(&expected);
            let fault = asked().find(|it| it.0 != Outcome::Pass);
            self.reports.push(CommandRun {
                command,
                checks: step.checks.clone(),
                passed: fault.is_none(),
                reason: fault.or(asked().next()).unwrap_or(&whole).1.clone(),
                seconds: (run.elapsed.as_secs_f64() * 1e3).round() / 1e3,
                log: project.shown(&job.log),
                last_lines: if fault.is_some() { run.last_lines } else { Vec::new() },
            });
            if run.termination != Termination::Interrupted {
                // A terminal's Ctrl-C reaches our own `git` as well.
                let after = look_again(view, content.as_ref()).or_else(|error| {
                    interrupt.signal().ok_or(error).and_then(|_| look_again(view, content.as_ref()))
                });
                let (after, disturbed) = after?;
                let content = std::mem::replace(&mut content, after);
                self.ran.push(Ran { content, disturbed, whole, expected });
            }
            if interrupt.signal().is_some() {
                self.interrupted = true;
                break;
            }
        }
        Ok(())
    }
}

/// The code as it is now, and the paths that differ if it is not the code of `before`.
fn look_again(
    view: &ProjectView<'_>,
    before: Option<&Content>,
) -> Result<(Option<Content>, Option<Vec<RepoPath>>)> {
    let Some(repo) = view.project.repository()? else {
        return Ok((None, before.map(|_| Vec::new())));
    };
    let now = repo.observe()?.finish(&repo, &view.git.planning)?;
    let disturbed = match before {
        Some(before) if before.fingerprint == now.content.fingerprint => None,
        Some(before) => {
            Some(repo.changed_since(before, &now, &view.git.planning)?.unwrap_or_default())
        }
        None => Some(Vec::new()),
    };
    Ok((Some(now.content), disturbed))
}

fn result(judgement: &Judgement) -> (Outcome, String) {
    let outcome = match judgement.outcome {
        wtk_proof::Outcome::Passed => Outcome::Pass,
        wtk_proof::Outcome::Failed => Outcome::Fail,
        wtk_proof::Outcome::ProvedNothing => Outcome::NoTest,
    };
    (outcome, masked(&judgement.reason))
}
