//! `wtk-handoff approve`.

use clap::ArgGroup;
use wtk_commands::{ApproveRequest, Approved, Result};

use crate::args::{TaskArg, free_text};
use crate::context::Context;
use crate::exit::Exit;
use crate::printout::{Present, Printout};

const AFTER_HELP: &str = "\
Run it only for an answer that a person gave. A person who types it at a terminal is its witness.

Examples:
  wtk-handoff approve --id A1 --source \"chat, 2 January\"
  wtk-handoff approve --id A2 --source \"chat\" --once --witness latest
  wtk-handoff approve --scope \"Drop the old table\" --source \"review\" --covers migrations/";

#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP, mut_args = free_text)]
#[command(group = ArgGroup::new("request").required(true).args(["id", "scope"]))]
pub(crate) struct Args {
    #[command(flatten)]
    task: TaskArg,
    /// The request that was answered; `receipt` for the contract's own
    #[arg(long, value_name = "A1")]
    id: Option<String>,
    /// What was asked and answered at once
    #[arg(long, value_name = "TEXT")]
    scope: Option<String>,
    /// Where the person gave the answer
    #[arg(long, value_name = "TEXT")]
    source: String,
    /// A file or folder that the yes is for; an edit outdates the yes, but for ticks and additions in the task's own plan
    #[arg(long, value_name = "PATH")]
    covers: Vec<String>,
    /// The answer was no
    #[arg(long)]
    deny: bool,
    /// The yes is for one guarded call, which spends it
    #[arg(long, conflicts_with = "deny")]
    once: bool,
    /// The user's message with the answer, such as claude/ID/7; `latest` for this session's last
    #[arg(long, value_name = "REF")]
    witness: Option<String>,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Exit> {
    let Args { task, id, scope, source, covers, deny, once, witness } = args;
    let request = ApproveRequest { id, scope, source, covers: covers.into(), deny, once, witness };
    context.output.print(&wtk_commands::approve(&context.project()?, task.get(), &request)?)?;
    Ok(Exit::Success)
}

impl Present for Approved {
    fn present(&self, printout: &mut Printout) {
        self.written.present(printout);
    }
}
