//! `wtk-handoff restore`.

use std::num::NonZeroUsize;

use serde::Serialize;
use wtk_commands::{RestoredWork, Result, WorkRequest};
use wtk_model::words;

use super::written::listed;
use crate::args::TaskArg;
use crate::context::Context;
use crate::exit::Exit;
use crate::printout::{PLAIN, Present, Printout};

const AFTER_HELP: &str = "\
It writes a new revision. What was added since and binds is kept: only --drop ends that.
With --work it brings back files instead, and exits 3 if it kept one that has other edits.

Examples:
  wtk-handoff restore
  wtk-handoff restore retry-policy --revision 3
  wtk-handoff restore --work";

#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    #[command(flatten)]
    task: TaskArg,

    /// The revision to bring back; the last one when left out
    #[arg(long, value_name = "N")]
    revision: Option<u64>,

    /// Bring back the uncommitted work that a checkpoint or a compaction saved
    #[arg(long)]
    work: bool,

    /// Take the work from this save; 1 is the latest
    #[arg(long, value_name = "N", requires = "work", conflicts_with_all = ["revision", "remote"])]
    save: Option<NonZeroUsize>,
    /// Take the work from this Git remote, where `transfer offer --with-work` sent it
    #[arg(long, value_name = "NAME", requires = "work", conflicts_with = "revision")]
    remote: Option<String>,

    /// Say what --work would bring back, and write nothing
    #[arg(long, requires = "work")]
    dry_run: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let Args { task, revision, work, save, remote, dry_run } = args;
    let project = context.project()?;
    if !work {
        context.output.print(&wtk_commands::restore(&project, task.get(), *revision)?)?;
        return Ok(Exit::Success);
    }

    let request = WorkRequest {
        revision: *revision,
        save: save.map(NonZeroUsize::get),
        remote: remote.as_deref(),
        dry_run: *dry_run,
    };
    let work = wtk_commands::restore_work(&project, task.get(), request)?;
    context.output.print(&Work { work: &work, is_dry_run: *dry_run })?;
    Ok(if work.kept.is_empty() { Exit::Success } else { Exit::Stale })
}

#[derive(Serialize)]
#[serde(transparent)]
struct Work<'a> {
    work: &'a RestoredWork,
    #[serde(skip)]
    is_dry_run: bool,
}

impl Present for Work<'_> {
    fn present(&self, printout: &mut Printout) {
        let RestoredWork { restored, kept, unsaved, earlier } = self.work;
        let count = words::count(restored.len(), "path");
        let outcome = match (restored.len() + kept.len() + unsaved.len(), self.is_dry_run) {
            (0, _) => "The latest saved work is all in place.".to_owned(),
            (_, true) => format!("{count} would be restored; nothing was written."),
            (_, false) => format!("Restored {count}."),
        };
        printout.line(PLAIN, outcome);
        printout.row(
            if self.is_dry_run { "To restore" } else { "Restored" },
            listed(restored.iter().cloned()),
        );
        printout.row("Kept", listed(kept.iter().cloned()));
        let advice = "These have other edits. Copy those aside, undo them with `git checkout -- PATH` or by removing a new file, and run this again.";
        printout.row("", kept.first().map(|_| advice));
        printout.row("Not saved", listed(unsaved.iter().cloned()));
        printout.row("Also gone", listed(earlier.iter().map(ToString::to_string)));
    }
}
