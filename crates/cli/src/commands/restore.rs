//! `wtk-handoff restore`.

use wtk_commands::Result;

use crate::args::TaskArg;
use crate::context::Context;
use crate::exit::Exit;

const AFTER_HELP: &str = "\
It writes a new revision. What was added since and binds is kept: only --drop ends that.

Examples:
  wtk-handoff restore
  wtk-handoff restore retry-policy --revision 3";

#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    #[command(flatten)]
    task: TaskArg,
    /// The revision to bring back; the last one when left out
    #[arg(long, value_name = "N")]
    revision: Option<u64>,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let written = wtk_commands::restore(&context.project()?, args.task.get(), args.revision)?;
    context.output.print(&written)?;
    Ok(Exit::Success)
}
