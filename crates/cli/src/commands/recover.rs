//! `wtk-handoff recover`.

use serde::Serialize;
use wtk_commands::Result;
use wtk_model::report::Recovery;
use wtk_render::{BRIEF_BYTES, LABEL_WIDTH, MIN_BRIEF_BYTES, brief};

use crate::args::TaskArg;
use crate::context::Context;
use crate::exit::Exit;
use crate::printout::{self, BOLD, PLAIN, Present, Printout};

const AFTER_HELP: &str = "\
It writes nothing and runs no project command. The verdict is the exit code:
  0 ready: go on                 3 stale: repair it alone, by the command given
  0 done: resume nothing         4 blocked: stop dependent work
  0 unrecorded: with --session,  5 ambiguous or empty: no task was chosen
    there is only its log

Examples:
  wtk-handoff recover
  wtk-handoff recover retry-policy --json
  wtk-handoff recover --session claude/8a41c02e";

#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    #[command(flatten)]
    task: TaskArg,
    /// Go on from this agent session of any host, with what its log says
    #[arg(long, value_name = "HOST/ID")]
    session: Option<String>,

    /// Leave nothing out of the brief
    #[arg(long, conflicts_with = "max_bytes")]
    full: bool,
    /// The most bytes in the brief; JSON is never cut
    #[arg(long, value_name = "N", default_value_t = BRIEF_BYTES)]
    #[arg(value_parser = budget)]
    max_bytes: usize,
}

fn budget(typed: &str) -> Result<usize, String> {
    let enough = typed.parse().ok().filter(|bytes| *bytes >= MIN_BRIEF_BYTES);
    enough.ok_or_else(|| format!("give a whole number, {MIN_BRIEF_BYTES} or more"))
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let (project, task) = (context.project()?, args.task.get());
    let recovery = match &args.session {
        Some(session) => wtk_commands::recover_session(&project, task, session)?,
        None => wtk_commands::recover(&project, task)?,
    };
    let budget = if args.full { None } else { Some(args.max_bytes) };
    context.output.print(&Brief { recovery: &recovery, budget })?;
    Ok(recovery.verdict.into())
}

#[derive(Serialize)]
#[serde(transparent)]
struct Brief<'a> {
    recovery: &'a Recovery,
    #[serde(skip)]
    budget: Option<usize>,
}

impl Present for Brief<'_> {
    fn present(&self, printout: &mut Printout) {
        let brief = brief(self.recovery, self.budget);
        let mut lines = brief.lines();
        printout.line(
            printout::of_verdict(self.recovery.verdict).bold(),
            lines.next().unwrap_or_default(),
        );
        for line in lines {
            let row = line.split_at_checked(LABEL_WIDTH).filter(|(label, _)| label.ends_with("  "));
            let (label, text) = row.unwrap_or(("", line));
            printout.span(BOLD, label).line(PLAIN, text);
        }
    }
}
