//! `wtk-handoff audit`.

use wtk_commands::Result;
use wtk_commands::audit::{Audit, Fault, Rigour, audit};
use wtk_model::words;

use crate::context::Context;
use crate::exit::Exit;
use crate::printout::{BAD, GOOD, Present, Printout};

const AFTER_HELP: &str = "\
It writes nothing and runs no project command. It exits 3 if it finds anything.

Examples:
  wtk-handoff audit
  wtk-handoff audit retry-policy --release";

#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// A name, LAYOUT:NAME or a planning file's path; every task when left out
    task: Option<String>,
    /// Also want every check passed, nothing open or live, and no cleanup owed
    #[arg(long)]
    release: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let rigour = if args.release { Rigour::Release } else { Rigour::Merge };
    let audit = audit(&context.project()?, args.task.as_deref(), rigour)?;
    context.output.print(&audit)?;
    Ok(if audit.passed { Exit::Success } else { Exit::Stale })
}

impl Present for Audit {
    fn present(&self, printout: &mut Printout) {
        let tasks = words::count(self.tasks.len(), "task");
        if self.passed {
            return printout.line(GOOD.bold(), format_args!("The audit of {tasks} found nothing."));
        }
        let found = words::count(self.findings.len(), "fault");
        printout.line(BAD.bold(), format_args!("The audit of {tasks} found {found}."));
        for Fault { task, finding } in &self.findings {
            let whose = task.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
            printout.row("Fault", [format_args!("{whose}{} ({})", finding.message, finding.code)]);
            match &finding.question {
                Some(question) => printout.row(wtk_render::ASK, [question]),
                None => printout.row("Repair", [&finding.repair]),
            }
        }
    }
}
