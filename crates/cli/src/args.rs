//! The arguments that all commands share.

use std::ffi::OsStr;
use std::path::PathBuf;

use clap::builder::{StringValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, Args, ColorChoice, CommandFactory as _, Parser};

use crate::commands::Command;

const AFTER_HELP: &str = "\
Examples:
  wtk-handoff install claude --user
  wtk-handoff checkpoint project --limit \"No push\" --guard \"git push\"
  wtk-handoff checkpoint login --objective \"Users can log in\" --next \"Write the form\"
  wtk-handoff recover
  wtk-handoff help checkpoint

Exit codes:
  0 success, ready or done   2 bad input            4 blocked            6 conflict
  1 the disk or Git failed   3 stale or not passed  5 no task was chosen";

/// Checkpoints for coding agents, checked against the repository on recovery.
#[derive(Debug, Parser)]
#[command(name = "wtk-handoff", version, after_help = AFTER_HELP, max_term_width = 100)]
pub(crate) struct Cli {
    #[command(flatten)]
    pub(crate) global: Global,
    #[command(subcommand)]
    pub(crate) command: Command,
}

impl Cli {
    /// The program's whole command line.
    pub(crate) fn with_help() -> clap::Command {
        crate::help::everyday_commands_first(Self::command())
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Global options", next_display_order = 900)]
pub(crate) struct Global {
    /// Work as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub(crate) dir: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// When to use colour
    #[arg(long, value_name = "WHEN", global = true, default_value_t)]
    pub(crate) color: ColorChoice,
    /// Your name, as other agents know it
    #[arg(long = "as", value_name = "NAME", global = true)]
    #[arg(env = "WTK_HANDOFF_AGENT", hide_env_values = true)]
    pub(crate) name: Option<String>,
}

/// The task that a command is about.
#[derive(Debug, Args)]
pub(crate) struct TaskArg {
    /// The task's name or the path of its planning file; chosen from the checkout when left out
    task: Option<String>,
}

impl TaskArg {
    pub(crate) fn get(&self) -> Option<&str> {
        self.task.as_deref()
    }
}

/// Lets a flag that takes `TEXT` have a value that starts with a hyphen. For `mut_args`.
pub(crate) fn free_text(arg: Arg) -> Arg {
    let names = arg.get_value_names().unwrap_or_default();
    let is_text = names.iter().any(|name| ["TEXT", "SCOPE", "CLAIM"].contains(&name.as_str()));
    if is_text { arg.allow_hyphen_values(true).value_parser(NotAFlag) } else { arg }
}

/// Any text but one of the command's own flags, which means that the value was left out.
#[derive(Clone)]
struct NotAFlag;

impl TypedValueParser for NotAFlag {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        let text = StringValueParser::new().parse_ref(command, arg, value)?;
        let mut flags = command.get_arguments().filter_map(Arg::get_long);
        match (arg, text.strip_prefix("--")) {
            (Some(arg), Some(name)) if flags.any(|flag| flag == name) => {
                let message = format!("a value is required for '{arg}', but '{text}' follows it");
                Err(command.clone().error(ErrorKind::InvalidValue, message))
            }
            _ => Ok(text),
        }
    }
}
