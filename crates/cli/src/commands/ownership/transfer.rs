//! `wtk-handoff transfer`.

use wtk_commands::Result;
use wtk_commands::transfer::{Action, LocalOnly, TransferRequest, Transferred, transfer};
use wtk_model::report::OwnershipState;
use wtk_model::words;

use super::StepTarget;
use crate::args::free_text;
use crate::context::Context;
use crate::printout::{Present, Printout};

/// The most files that are named in a row; the JSON has them all.
const FILES: usize = 8;

pub(super) const AFTER_HELP: &str = "\
Each step needs your name, from --as or WTK_HANDOFF_AGENT. A name is not authentication.

Example:
  wtk-handoff transfer offer --as first --to implementer --reason \"Context is nearly full\"
  wtk-handoff recover --as second
  wtk-handoff transfer accept --as second --token TOKEN";

const OFFER_HELP: &str = "\
The task is frozen until the offer is accepted or aborted. No agent is started.

Examples:
  wtk-handoff transfer offer --as first --to implementer --slice S1 --reason \"S1 is finished\"
  wtk-handoff transfer offer --as first --to implementer --incomplete --reason \"Out of context\"";

const ACCEPT_HELP: &str = "\
Example:
  wtk-handoff transfer accept --as second --token 3f9c2a7be1d04c58";

const ABORT_HELP: &str = "\
Example:
  wtk-handoff transfer abort --as first --reason \"No successor could be started\"";

const TAKE_HELP: &str = "\
Run it only when a person has said that the owner is gone. It cannot tell who typed the command.

Example:
  wtk-handoff transfer take --as third --source \"chat, 2 January\"";

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Offer the task to a successor
    #[command(after_help = OFFER_HELP, mut_args = free_text)]
    Offer {
        #[command(flatten)]
        target: StepTarget,
        /// The successor's role
        #[arg(long, value_name = "ROLE")]
        to: String,
        /// Why the task changes hands
        #[arg(long, value_name = "TEXT")]
        reason: String,
        /// A slice that is handed over as finished; its checks must be passed
        #[arg(long = "slice", value_name = "S1")]
        slices: Vec<String>,
        /// The successor's provider; it must be the frozen route's
        #[arg(long)]
        provider: Option<String>,
        /// The work is not finished: record a blocker that says so
        #[arg(long)]
        incomplete: bool,

        /// Send the uncommitted work to the --remote too, for `restore --work --remote`
        #[arg(long)]
        with_work: bool,
    },
    /// Become the owner of an offered task
    #[command(after_help = ACCEPT_HELP)]
    Accept {
        #[command(flatten)]
        target: StepTarget,
        /// The offer's token, which `recover` gives
        #[arg(long)]
        token: String,
    },
    /// Take your offer back
    #[command(after_help = ABORT_HELP, mut_args = free_text)]
    Abort {
        #[command(flatten)]
        target: StepTarget,
        /// Why it is taken back
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
    /// Become the owner because the owner is gone
    #[command(after_help = TAKE_HELP, mut_args = free_text)]
    Take {
        #[command(flatten)]
        target: StepTarget,
        /// Where a person said so
        #[arg(long, value_name = "TEXT")]
        source: String,
    },
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let (StepTarget { task, remote }, request) = self.into_request();
        let request = TransferRequest { remote, ..request };
        context.output.print(&transfer(&context.project()?, task.get(), request)?)
    }

    fn into_request(self) -> (StepTarget, TransferRequest) {
        let new = TransferRequest::new;
        match self {
            Self::Offer { target, to, reason, slices, provider, incomplete, with_work } => {
                let (to, reason, slices) = (Some(to), Some(reason), slices.into());
                let offer = new(Action::Offer);
                (
                    target,
                    TransferRequest {
                        to,
                        reason,
                        slices,
                        provider,
                        incomplete,
                        with_work,
                        ..offer
                    },
                )
            }
            Self::Accept { target, token } => {
                (target, TransferRequest { token: Some(token), ..new(Action::Accept) })
            }
            Self::Abort { target, reason } => {
                (target, TransferRequest { reason: Some(reason), ..new(Action::Abort) })
            }
            Self::Take { target, source } => {
                (target, TransferRequest { source: Some(source), ..new(Action::Take) })
            }
        }
    }
}

impl Present for Transferred {
    fn present(&self, printout: &mut Printout) {
        self.written.present(printout);
        if self.ownership.as_ref().is_some_and(|it| it.state == OwnershipState::Offered) {
            let how =
                "No agent was started. Stop here; the successor runs that `recover`, then accepts.";
            printout.row("Resume", [how]);
        } else if let Some(next) = &self.written.recovery.next {
            printout.row("Next", [&next.text]);
        }
        let owed = self.cleanup.iter().map(|it| format!("{} Turn off {}", it.id, it.name));
        printout.row("Cleanup", owed);
        printout.row("Only here", self.lacking.iter().flat_map(only_here));
    }
}

fn only_here(LocalOnly { uncommitted, unpushed, private }: &LocalOnly) -> Vec<String> {
    let commits = if *unpushed == 0 { String::new() } else { words::count(*unpushed, "commit") };
    let kinds = [
        ("uncommitted", words::some_of(uncommitted, FILES)),
        ("unpushed", commits),
        ("private", words::some_of(private, FILES)),
    ];
    let present = kinds.into_iter().filter(|(_, what)| !what.is_empty());
    present.map(|(kind, what)| format!("{kind}: {what}")).collect()
}
