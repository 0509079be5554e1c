//! The commands that fit the program into agent hosts and shells.

mod completions;
mod doctor;
mod found;
pub(crate) mod hook;
mod install;
mod statusline;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use wtk_commands::Result;
use wtk_hosts::Host;

pub(super) use self::completions::script;
pub(super) use self::doctor::Checkup;
pub(super) use self::found::Hosts;
pub(super) use self::install::Installed;
use crate::context::Context;
use crate::exit::Exit;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Connect to your coding agent: add hooks, an MCP server and a skill to its settings
    #[command(after_help = install::AFTER_INSTALL)]
    Install(install::InstallArgs),
    /// Take out what `install` added
    #[command(after_help = install::AFTER_UNINSTALL)]
    Uninstall(install::UninstallArgs),
    /// Answer a host's event, given on stdin; hosts run this
    Hook(hook::Args),
    /// Show the task, its phase and its verdict in Claude Code's status line
    Statusline(statusline::Args),
    /// Check Git, the planning files, the private state and the installed hosts
    Doctor(doctor::Args),
    /// Print the completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        match self {
            Self::Install(args) => install::install(&args, context),
            Self::Uninstall(args) => install::uninstall(&args, context),
            Self::Hook(args) => Ok(hook::run(&args, context)),
            Self::Statusline(args) => statusline::run(&args, context),
            Self::Doctor(_) => doctor::run(context),
            Self::Completions(args) => completions::run(&args, context),
        }
    }
}

fn host_parser() -> impl TypedValueParser<Value = Host> {
    PossibleValuesParser::new(Host::ALL.map(Host::name)).try_map(|name| name.parse::<Host>())
}
