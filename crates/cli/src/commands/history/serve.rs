//! `wtk-handoff mcp serve`.

use std::path::PathBuf;
use std::time::Duration;

use wtk_commands::{Project, Result};
use wtk_mcp::{Names, Server};

use crate::context::Context;

const AFTER_HELP: &str = "\
The agent's host starts it. The project is that of -C, else of $CLAUDE_PROJECT_DIR, else of the
current folder.

Example:
  claude mcp add wtk-handoff -- wtk-handoff mcp serve";

#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Speak MCP on stdin and stdout, until stdin ends
    #[command(after_help = AFTER_HELP)]
    Serve {
        /// List the search tools under sivtr's names, to which they always answer
        #[arg(long)]
        sivtr_names: bool,
        /// Exit after this many seconds with no message and no call running; 0 is never
        #[arg(long, value_name = "SECONDS", default_value_t = 0)]
        idle_exit: u64,
        #[arg(from_global)]
        dir: Option<PathBuf>,
    },
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let Command::Serve { sivtr_names, idle_exit, dir } = args.command;
    let dir = dir.or_else(wtk_hosts::server_dir).unwrap_or_else(|| ".".into());
    // A wrong folder should stop the start, where the host reports it, and not fail every call.
    Project::open(&dir, context.caller())?;
    let names = if sivtr_names { Names::Sivtr } else { Names::Handoff };
    let idle_limit = Some(Duration::from_secs(idle_exit)).filter(|limit| !limit.is_zero());
    Server::new(dir, context.caller(), wtk_hosts::running_sessions(), names).serve_stdio(idle_limit)
}
