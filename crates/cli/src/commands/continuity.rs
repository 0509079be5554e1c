//! `wtk-handoff continuity`: Agentit's arguments in, and Agentit's JSON and exit codes out.

use std::io::{self, Write as _};
use std::path::PathBuf;

use clap::Arg;
use serde::Serialize;
use wtk_commands::continuity::{self, Existing, Folder};
use wtk_commands::{Described, Envelope, Result};
use wtk_render::printable;

use crate::context::Context;
use crate::exit::Exit;
use crate::output::write_out;

const AFTER_HELP: &str = "\
As with Agentit, the answer is always JSON with exit 0, and every error is exit 2. The folder is
taken as given, with no search upward.

Examples:
  wtk-handoff continuity init \"Retry failed uploads\"
  wtk-handoff continuity checkpoint \"Cap chosen\" \"Two retries\"
  wtk-handoff continuity status";

/// Agentit has one parser for all its commands, so scripts may pass these to no effect.
const IGNORED_OPTIONS: [&str; 17] = [
    "available",
    "catalog",
    "category",
    "description",
    "host",
    "lines",
    "max-risk",
    "preferred",
    "profile",
    "provider",
    "providers",
    "reason",
    "repo-root",
    "required",
    "session",
    "specialist",
    "tier",
];

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Agentit's continuity commands, on its files and with its JSON
    Continuity(Args),
}

#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP, infer_long_args = true, args_override_self = true)]
#[command(args = ignored())]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// The project's folder [default: the current one]
    #[arg(long, value_name = "DIR", global = true)]
    project: Option<PathBuf>,
    /// With `init`: replace a state that is there, and keep the old one in .agentit/replaced
    #[arg(long, global = true)]
    apply: bool,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Say whether the state can be resumed; this is the default
    #[command(after_help = "Example:\n  wtk-handoff continuity status --project ../app")]
    Status,
    /// Create .agentit/STATE.md, unless it is there
    #[command(after_help = "Example:\n  wtk-handoff continuity init \"Retry failed uploads\"")]
    Init {
        /// What is being built or changed, and why
        #[arg(allow_hyphen_values = true, value_parser = positional)]
        goal: Option<String>,
        /// More of the goal
        #[arg(allow_hyphen_values = true, value_parser = positional)]
        more: Option<String>,
    },
    /// Save a labelled copy of the state in .agentit/checkpoints
    #[command(after_help = "Example:\n  wtk-handoff continuity checkpoint \"Cap chosen\"")]
    Checkpoint {
        /// What has been reached [default: manual]
        #[arg(allow_hyphen_values = true, value_parser = positional)]
        label: Option<String>,
        /// More about it
        #[arg(allow_hyphen_values = true, value_parser = positional)]
        note: Option<String>,
    },
}

fn ignored() -> impl Iterator<Item = Arg> {
    let special = [
        Arg::new("format").long("format").value_parser(["ids", "json", "text"]),
        Arg::new("force").long("force").action(clap::ArgAction::SetTrue),
    ];
    let plain = IGNORED_OPTIONS.into_iter().map(|name| Arg::new(name).long(name));
    plain.chain(special).map(|arg| arg.global(true).hide(true))
}

/// To Agentit, a word that starts with a hyphen is a flag unless it has a space or is a number.
fn positional(text: &str) -> Result<String, &'static str> {
    let is_number = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || c == '.');
    match text.strip_prefix('-') {
        Some(rest) if !rest.contains(' ') && !is_number(rest) => Err("there is no such flag"),
        _ => Ok(text.to_owned()),
    }
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let Self::Continuity(args) = self;
        let Err(error) = answer(args, context) else { return Ok(Exit::Success) };
        if context.output.is_json() {
            return Err(error.counted_as_invalid());
        }
        let Described { message, help, .. } = error.report().error;
        let _ = writeln!(io::stderr(), "ERROR: {}", printable(&format!("{message}; {help}")));
        Ok(Exit::Invalid)
    }
}

fn answer(Args { action, project, apply }: Args, context: &Context) -> Result<()> {
    let folder = Folder::open(context.dir(), project.as_deref(), context.caller())?;
    match action.unwrap_or(Action::Status) {
        Action::Status => print(&continuity::status(&folder)?),
        Action::Init { goal, more } => {
            let goal = [goal, more].map(Option::unwrap_or_default).join(" ");
            let existing = if apply { Existing::Replace } else { Existing::Keep };
            print(&continuity::init(&folder, goal.trim(), existing)?)
        }
        Action::Checkpoint { label, note } => {
            let [label, note] = [label, note].map(Option::unwrap_or_default);
            print(&continuity::checkpoint(&folder, &label, &note)?)
        }
    }
}

/// Prints as Agentit does: keys in order, and indented by two spaces.
fn print(result: &impl Serialize) -> Result<()> {
    let mut json = serde_json::to_value(Envelope::new(result)).expect("results have string keys");
    json.sort_all_objects();
    write_out(format!("{json:#}\n").as_bytes())
}
