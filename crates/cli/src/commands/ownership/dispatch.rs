//! `wtk-handoff dispatch`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use wtk_commands::Result;
use wtk_commands::dispatch::{Action, DispatchRequest, Dispatched, dispatch};
use wtk_model::DispatchState;

use super::StepTarget;
use crate::args::free_text;
use crate::context::Context;
use crate::printout::{Present, Printout};

pub(super) const AFTER_HELP: &str = "\
Each step needs your name, from --as or WTK_HANDOFF_AGENT. No agent is started.

Example:
  wtk-handoff dispatch start --as planner --work S2 --role implementer
  wtk-handoff dispatch update --as planner --id W1 --state sent --agent a7f3";

const START_HELP: &str = "\
Run it before you send the work, and send only if it succeeds.

Example:
  wtk-handoff dispatch start --as planner --work S2 --role implementer";

const UPDATE_HELP: &str = "\
A dispatch is live until it has failed, returned or been terminated.

Examples:
  wtk-handoff dispatch update --as planner --id W1 --state sent --agent a7f3
  wtk-handoff dispatch update --as planner --id W1 --state returned";

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Record work that you are about to send out
    #[command(after_help = START_HELP, mut_args = free_text)]
    Start {
        #[command(flatten)]
        target: StepTarget,
        /// The slices, checks or other work, such as S2 or C4-C6
        #[arg(long, value_name = "TEXT")]
        work: String,
        /// The role that it goes to
        #[arg(long)]
        role: String,
    },
    /// Record what has become known of a dispatch
    #[command(after_help = UPDATE_HELP)]
    Update {
        #[command(flatten)]
        target: StepTarget,
        /// The dispatch
        #[arg(long, value_name = "W1")]
        id: String,
        /// Its state now
        #[arg(long, value_parser = later_state())]
        state: DispatchState,
        /// The host's own id for the agent; never invent one
        #[arg(long, value_name = "ID")]
        agent: Option<String>,
    },
}

fn later_state() -> impl TypedValueParser<Value = DispatchState> {
    PossibleValuesParser::new(["sent", "unverifiable", "failed", "returned", "terminated"])
        .try_map(|name| serde_json::from_value::<DispatchState>(name.into()))
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let new = DispatchRequest::new;
        let (StepTarget { task, remote }, request) = match self {
            Self::Start { target, work, role } => {
                let (work, role) = (Some(work), Some(role));
                (target, DispatchRequest { work, role, ..new(Action::Start) })
            }
            Self::Update { target, id, state, agent } => {
                let (id, state) = (Some(id), Some(state));
                (target, DispatchRequest { id, state, agent, ..new(Action::Update) })
            }
        };
        let request = DispatchRequest { remote, ..request };
        context.output.print(&dispatch(&context.project()?, task.get(), request)?)
    }
}

impl Present for Dispatched {
    fn present(&self, printout: &mut Printout) {
        self.written.present(printout);
        printout.row("Delegates", &self.dispatches);
    }
}
