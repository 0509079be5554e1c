//! The commands about who does the work: routes, transfers and dispatches.

mod dispatch;
mod route;
mod transfer;

use wtk_commands::Result;

use crate::args::TaskArg;
use crate::context::Context;
use crate::exit::Exit;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Freeze or show the providers and models that a feature runs on
    #[command(subcommand, arg_required_else_help = false, after_help = route::AFTER_HELP)]
    Route(route::Command),
    /// Hand a task to a fresh agent, with one owner at every moment
    #[command(subcommand, arg_required_else_help = false, after_help = transfer::AFTER_HELP)]
    Transfer(transfer::Command),
    /// Record the work that is sent to other agents, so that none is sent twice
    #[command(subcommand, arg_required_else_help = false, after_help = dispatch::AFTER_HELP)]
    Dispatch(dispatch::Command),
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        match self {
            Self::Route(command) => command.run(context),
            Self::Transfer(command) => command.run(context),
            Self::Dispatch(command) => command.run(context),
        }?;
        Ok(Exit::Success)
    }
}

/// Where a step of a transfer or a dispatch is taken.
#[derive(Debug, clap::Args)]
pub(crate) struct StepTarget {
    #[command(flatten)]
    task: TaskArg,
    /// Also take the step on this Git remote, so that two clones cannot both win; later steps
    /// then need it too
    #[arg(long, value_name = "NAME", display_order = 800)]
    remote: Option<String>,
}
