//! `wtk-handoff prove`.

use std::collections::HashSet;
use std::time::Duration;

use indicatif::{FormattedDuration, ProgressBar, ProgressStyle};
use wtk_commands::Result;
use wtk_commands::prove::{
    CheckSelection, CommandRun, Progress, ProveRequest, Proved, observe, prove,
};
use wtk_model::{CheckStatus, FindingCode, Outcome, TaskCommand, words};

use crate::args::{TaskArg, free_text};
use crate::commands::written::{listed, verdict};
use crate::context::Context;
use crate::exit::Exit;
use crate::printout::{BAD, DIM, GOOD, PLAIN, Present, Printout};

const AFTER_HELP: &str = "\
It runs the checklist's commands with /bin/sh, as you; --dry-run shows them first.
It exits 0 if every selected check is passed, 3 if not, and 130 if it was interrupted.

Examples:
  wtk-handoff prove
  wtk-handoff prove retry-policy --check C1,C2 --timeout 600
  wtk-handoff prove --check C3 --observed pass --note \"The dialog closes on Escape\"";

const MOVED: &str = "Run it again. If the proofs write those files, have Git ignore them.";

/// The most failed commands and passed checks that are shown; the JSON has them all.
const FAILURES_SHOWN: usize = 12;
const PASSES_SHOWN: usize = 50;
/// The most characters of a command that are shown.
const COMMAND_WIDTH: usize = 160;

#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP, mut_args = free_text)]
pub(crate) struct Args {
    #[command(flatten)]
    task: TaskArg,
    /// Only these checks
    #[arg(long, value_name = "C1,C2")]
    check: Vec<String>,
    /// Only the checks of this slice
    #[arg(long, value_name = "S1")]
    slice: Vec<String>,
    /// Run the proofs of passed checks too
    #[arg(long)]
    force: bool,
    /// Fail a command that runs longer than this
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Show what would run, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// Record what was seen of a proof in prose
    #[arg(long, value_name = "RESULT", requires_all = ["check", "note"])]
    #[arg(conflicts_with_all = ["slice", "force", "timeout", "dry_run"])]
    observed: Option<Seen>,
    /// What was seen, for --observed
    #[arg(long, value_name = "TEXT", requires = "observed")]
    note: Option<String>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Seen {
    Pass,
    Fail,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let limit = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit.filter(|limit| !limit.is_zero()).ok_or("give a number of seconds above 0")
}

pub(super) fn run(args: Args, context: &Context) -> Result<Exit> {
    let Args { task, check, slice, force, timeout, dry_run, observed, note } = args;
    let selection = CheckSelection { checks: check.into(), slices: slice.into() };
    let project = context.project()?;
    let proved = if let Some((seen, note)) = observed.zip(note) {
        let outcome = match seen {
            Seen::Pass => Outcome::Pass,
            Seen::Fail => Outcome::Fail,
        };
        observe(&project, task.get(), &selection, (outcome, &note))?
    } else {
        let request = ProveRequest { selection, force, timeout, dry_run };
        prove(&project, task.get(), &request, spinner())?
    };
    context.output.print(&proved)?;
    Ok(if proved.interrupted {
        Exit::Interrupted
    } else if proved.passed || dry_run {
        Exit::Success
    } else {
        Exit::Stale
    })
}

/// Shows the running command on stderr, if that is a terminal, and clears it when dropped.
fn spinner() -> impl FnMut(Progress<'_>) {
    let style = ProgressStyle::with_template("{spinner} {wide_msg}").expect("a valid template");
    let bar = ProgressBar::new_spinner().with_style(style);
    move |Progress { number, total, command, elapsed }| {
        let command = wtk_render::printable(command).replace('\n', " ");
        bar.set_message(format!("{number}/{total} {} {command}", FormattedDuration(elapsed)));
        bar.tick();
    }
}

impl Present for Proved {
    fn present(&self, printout: &mut Printout) {
        let selected: HashSet<_> = self.selected.iter().collect();
        let checks = self.checks.iter().filter(|check| selected.contains(&check.id));
        let just_run: HashSet<_> = self.runs.iter().flat_map(|run| &run.checks).collect();
        let is_stale =
            checks.clone().any(|it| it.status == CheckStatus::Stale && just_run.contains(&it.id));
        let passed: Vec<_> = checks.filter(|check| check.status == CheckStatus::Passed).collect();
        let tally = match selected.len() {
            0 => "it has no check to prove".to_owned(),
            total => format!("{} of {} passed", passed.len(), words::count(total, "check")),
        };
        let build = if self.findings.iter().any(|it| it.code == FindingCode::BuildNotPassed) {
            " The build has not passed."
        } else {
            ""
        };
        let how = match &self.would_run {
            _ if self.interrupted => " It was interrupted; finished results are kept.",
            Some(commands) if commands.is_empty() => " Nothing would run.",
            None if self.passed && !self.changed && self.ran.is_empty() => " Nothing had to run.",
            _ => "",
        };
        let style = if self.passed { GOOD } else { BAD };
        printout.line(style.bold(), format_args!("{}: {tally}.{build}{how}", self.task.name));

        if let Some(commands) = &self.would_run {
            printout.row("Would run", commands);
            let in_prose = self.in_prose.iter().filter(|ids| !ids.is_empty());
            let say = |ids| {
                format!(
                    "{}: in prose, so record what you see with --observed",
                    words::some_of(ids, PASSES_SHOWN)
                )
            };
            printout.row("Not run", in_prose.map(say));
            let unsupported =
                self.findings.iter().filter(|it| it.code == FindingCode::CheckUnsupported);
            return printout.row("Note", unsupported.take(FAILURES_SHOWN).map(|it| &it.message));
        }

        let (good, bad): (Vec<_>, Vec<_>) = self.runs.iter().partition(|run| run.passed);
        printout.row("Ran", listed(good.into_iter().map(headline)));
        for run in bad.iter().take(FAILURES_SHOWN) {
            printout
                .label("Not proven")
                .line(BAD, format_args!("{}: {}", headline(run), run.reason));
            for line in &run.last_lines {
                printout.label("").line(DIM, format_args!("| {line}"));
            }
            printout.label("").line(PLAIN, format_args!("Log: {}", run.log));
        }
        if !passed.is_empty() && passed.len() < selected.len() {
            let ids = passed.iter().map(|check| &check.id);
            printout.row("Passed", [words::some_of(ids, PASSES_SHOWN)]);
        }
        printout.row("Because", listed(self.findings.iter().map(|it| it.message.clone())));
        // To run the same command again is no advice.
        let repairs = self.findings.iter().map(|finding| &finding.repair);
        let by_hand =
            repairs.filter(|it| matches!(it.task_command(), Some(TaskCommand::Observe(_))));
        let by_hand: Vec<_> = by_hand.map(ToString::to_string).collect();
        printout.row("Observe", listed(by_hand.into_iter()));
        printout.row(wtk_render::ASK, wtk_render::questions(self.findings.iter()));
        if is_stale && !self.interrupted {
            printout.row("Note", [MOVED]);
        }
        printout.row("Note", &self.notices);
        verdict(printout.label("Verdict"), &self.recovery).line(PLAIN, "");
    }
}

fn headline(run: &CommandRun) -> String {
    let counts = run.counts.map(|counts| format!("{counts}, ")).unwrap_or_default();
    format!("{} ({counts}{:.1}s)", words::clip(&run.command, COMMAND_WIDTH), run.seconds)
}
