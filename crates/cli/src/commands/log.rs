//! `wtk-handoff log`.

use wtk_commands::{Log, Result};
use wtk_model::words;

use crate::args::TaskArg;
use crate::context::Context;
use crate::exit::Exit;
use crate::printout::{BOLD, DIM, PLAIN, Present, Printout};

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  wtk-handoff log retry-policy --patch")]
pub(crate) struct Args {
    #[command(flatten)]
    task: TaskArg,
    /// Show how each revision's lines differ from its parent's
    #[arg(long, short)]
    patch: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    context.output.print(&wtk_commands::log(&context.project()?, args.task.get(), args.patch)?)?;
    Ok(Exit::Success)
}

impl Present for Log {
    fn present(&self, printout: &mut Printout) {
        let count = words::count(self.revisions.len(), "revision");
        printout.line(PLAIN, format_args!("{}: {count} in this checkout.", self.task.name));
        let mut compactions = self.compactions.iter().peekable();
        for logged in &self.revisions {
            while let Some(at) = compactions.next_if(|at| **at >= logged.at) {
                printout.line(DIM, format_args!("Compaction, {}", words::minute(*at)));
            }
            let by = logged.by.as_ref().map(|name| format!(" by {name}")).unwrap_or_default();
            let on = logged.branch.as_ref().map(|name| format!(" on {name}")).unwrap_or_default();
            let (at, command) = (words::minute(logged.at), &logged.command);
            printout.span(BOLD, format_args!("Revision {}", logged.revision));
            printout.line(PLAIN, format_args!(", {at}: {command}{by}{on}"));
            for change in &logged.changes {
                printout.line(PLAIN, format_args!("  {change}"));
            }
            printout.diff(logged.patch.as_deref().unwrap_or_default());
            printout.row("  Overwrote", logged.replaced.iter().flat_map(|text| text.lines()));
        }
    }
}
