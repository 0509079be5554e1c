//! The commands, a module each.

mod approve;
mod checkpoint;
mod continuity;
mod evidence;
mod generate;
mod history;
pub(crate) mod hosts;
mod log;
mod ownership;
mod recover;
mod restore;
mod status;
mod written;

use wtk_commands::Result;

use crate::context::Context;
use crate::exit::Exit;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Record the state of the work: its objective, next action, limits and checks
    Checkpoint(Box<checkpoint::Args>),
    /// Check the record against the repository, and say whether the next action may start
    Recover(recover::Args),
    /// Record a person's answer to a request for approval
    Approve(approve::Args),
    /// Show a line for each task
    Status(status::Args),
    /// Show every revision of a record: who, when, and what changed
    Log(log::Args),
    /// Bring back lost work, a lost or damaged block, or an earlier revision
    Restore(restore::Args),
    #[command(flatten)]
    Evidence(evidence::Command),
    #[command(flatten)]
    Ownership(ownership::Command),
    #[command(flatten)]
    Continuity(continuity::Command),
    #[command(flatten)]
    History(history::Command),
    #[command(flatten)]
    Hosts(hosts::Command),
    /// Write man pages, completions, plugins or the command reference into a folder
    Generate(generate::Args),
}

impl Command {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let outcome = match self {
            Self::Checkpoint(args) => checkpoint::run(*args, context),
            Self::Recover(args) => recover::run(&args, context),
            Self::Approve(args) => approve::run(args, context),
            Self::Status(args) => status::run(&args, context),
            Self::Log(args) => log::run(&args, context),
            Self::Restore(args) => restore::run(&args, context),
            Self::Evidence(command) => command.run(context),
            Self::Ownership(command) => command.run(context),
            Self::Continuity(command) => command.run(context),
            Self::History(command) => command.run(context),
            Self::Hosts(command) => command.run(context),
            Self::Generate(args) => generate::run(&args),
        };
        outcome.map_err(|error| error.seen_from_folder(context.dir()))
    }
}
