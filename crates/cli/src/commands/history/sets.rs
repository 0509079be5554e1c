//! `wtk-handoff sets`.

use wtk_commands::Result;
use wtk_commands::search::{SetList, SetSummary, Sets};
use wtk_model::words;

use super::with_history;
use crate::context::Context;
use crate::printout::{BAD, BOLD, DIM, PLAIN, Present, Printout};

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  wtk-handoff sets\n  wtk-handoff sets --delete recovery")]
pub(crate) struct Args {
    /// Delete this set; the logs are not touched
    #[arg(long, value_name = "NAME")]
    delete: Option<String>,
}

pub(super) fn run(Args { delete }: Args, context: &Context) -> Result<()> {
    context.output.print(&with_history(context, |history| Ok(history.sets(&Sets { delete })?))?)
}

impl Present for SetList {
    fn present(&self, printout: &mut Printout) {
        if let Some(name) = &self.deleted {
            return printout.line(PLAIN, format_args!("Deleted @{name}."));
        }
        if self.sets.is_empty() {
            return printout.line(PLAIN, "No set is saved here. `search --save NAME` saves one.");
        }
        let row = |SetSummary { name, items, created_at, error }: &SetSummary| {
            let saved = (DIM, created_at.map(words::minute).unwrap_or_default());
            let state = error.clone().map_or(saved, |error| (BAD, error));
            [(BOLD, format!("@{name}")), (PLAIN, words::count(*items, "record")), state]
        };
        printout.table(&self.sets.iter().map(row).collect::<Vec<_>>());
    }
}
