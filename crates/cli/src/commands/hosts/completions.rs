//! `wtk-handoff completions`.

use clap::CommandFactory as _;
use clap_complete::Shell;
use serde::Serialize;
use wtk_commands::Result;

use crate::args::Cli;
use crate::context::Context;
use crate::exit::Exit;
use crate::printout::{PLAIN, Present, Printout};

const AFTER_HELP: &str = "\
Examples:
  wtk-handoff completions bash > ~/.local/share/bash-completion/completions/wtk-handoff
  wtk-handoff completions zsh > ~/.zfunc/_wtk-handoff
  wtk-handoff completions fish > ~/.config/fish/completions/wtk-handoff.fish
  wtk-handoff completions powershell >> $PROFILE";

#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// The shell that is to read the script
    shell: Shell,
}

#[derive(Serialize)]
struct Completions {
    script: String,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    context.output.print(&Completions { script: script(args.shell) })?;
    Ok(Exit::Success)
}

pub(crate) fn script(shell: Shell) -> String {
    let (mut command, mut script) = (Cli::command(), Vec::new());
    let name = command.get_name().to_owned();
    clap_complete::generate(shell, &mut command, &name, &mut script);
    // For bash, clap_complete 4.6 spells a hyphen in the program's name in two ways that must match.
    let [odd, usual] = ["__subcmd__", "__"].map(|hyphen| name.replace('-', hyphen));
    String::from_utf8_lossy(&script).replace(&odd, &usual)
}

impl Present for Completions {
    fn present(&self, printout: &mut Printout) {
        self.script.lines().for_each(|line| printout.line(PLAIN, line));
    }
}
