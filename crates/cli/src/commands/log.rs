//! `wtk-handoff log`.

use std::cmp::Reverse;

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
        let compactions =
            self.compactions.iter().map(|at| (*at, format!("Compaction, {}", words::minute(*at))));
        let denials = self.denials.iter().map(|it| {
            (
                it.at,
                format!(
                    "Denied, {}: {} ({}, guard `{}`)",
                    words::minute(it.at),
                    it.call,
                    it.id,
                    it.guard
                ),
            )
        });
        let mut events: Vec<_> = compactions.chain(denials).collect();
        events.sort_by_key(|(at, _)| Reverse(*at));
        let mut events = events.into_iter().peekable();

        for logged in &self.revisions {
            while let Some((_, event)) = events.next_if(|(at, _)| *at >= logged.at) {
                printout.line(DIM, event);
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
        for (_, event) in events {
            printout.line(DIM, event);
        }
    }
}
