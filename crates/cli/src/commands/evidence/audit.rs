//! `wtk-handoff audit`.

use std::env;
use std::path::PathBuf;

use wtk_commands::Result;
use wtk_commands::audit::{Audit, AuditRequest, Fault, Rigour, audit, audit_everywhere};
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
    /// The task's name or the path of its planning file; every task when left out
    task: Option<String>,
    /// Also want every check passed, nothing open or live, and no cleanup owed
    #[arg(long)]
    release: bool,
    /// Every project of the checkout, as in a monorepo
    #[arg(long, conflicts_with = "task")]
    all: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let rigour = if args.release { Rigour::Release } else { Rigour::Merge };
    let index = env::var_os("GIT_INDEX_FILE").map(PathBuf::from);
    let (project, request) = (context.project()?, AuditRequest { rigour, index: index.as_deref() });
    let audit = if args.all {
        audit_everywhere(&project, request)?
    } else {
        audit(&project, args.task.as_deref(), request)?
    };
    context.output.print(&audit)?;
    Ok(if audit.passed { Exit::Success } else { Exit::Stale })
}

impl Present for Audit {
    fn present(&self, printout: &mut Printout) {
        let tasks = words::count(self.tasks.len(), "task");
        if self.passed {
            printout.line(GOOD.bold(), format_args!("The audit of {tasks} found nothing."));
            return printout.row("Note", &self.notices);
        }
        let found = words::count(self.findings.len(), "fault");
        printout.line(BAD.bold(), format_args!("The audit of {tasks} found {found}."));
        for Fault { task, project, finding } in &self.findings {
            let folder = project.iter().filter(|folder| *folder != ".");
            let whose: String = folder.chain(task).flat_map(|name| [name, ": "]).collect();
            printout.row("Fault", [format_args!("{whose}{} ({})", finding.message, finding.code)]);
            match &finding.question {
                Some(question) => printout.row(wtk_render::ASK, [question]),
                None => printout.row("Repair", [&finding.repair]),
            }
        }
        printout.row("Note", &self.notices);
    }
}
