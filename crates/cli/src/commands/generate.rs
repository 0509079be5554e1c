//! `wtk-handoff generate`: what packagers and the manual take from the program itself.

mod errors;
mod reference;
mod schemas;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use clap_complete::{Generator as _, Shell};
use wtk_commands::{Error, Result};
use wtk_model::ErrorCode;

use super::hosts::script;
use crate::args::Cli;
use crate::exit::Exit;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  wtk-handoff generate man target/man")]
pub(crate) struct Args {
    /// What to write
    kind: Kind,
    /// Where to write it
    folder: PathBuf,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Kind {
    /// A man page for each command
    Man,
    /// A completion script for each shell
    Completions,
    /// The Claude Code plugin and the Gemini CLI extension
    Plugins,
    /// The command reference, the table of errors and the JSON schemas
    Docs,
}

pub(super) fn run(Args { kind, folder }: &Args) -> Result<Exit> {
    write(*kind, folder).map_err(|cause| {
        let message = format!("cannot write to {}: {cause}", folder.display());
        Error::new(ErrorCode::Io, message, "name a folder that you can write to")
    })?;
    Ok(Exit::Success)
}

fn write(kind: Kind, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let command = Cli::with_help();
    match kind {
        Kind::Man => clap_mangen::generate_to(command, folder),
        Kind::Completions => {
            let shells = [Shell::Bash, Shell::Fish, Shell::PowerShell, Shell::Zsh];
            shells.into_iter().try_for_each(|shell| {
                fs::write(folder.join(shell.file_name(command.get_name())), script(shell))
            })
        }
        Kind::Plugins => wtk_hosts::packages().into_iter().try_for_each(|(path, text)| {
            let file = folder.join(path);
            file.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(file, text)
        }),
        Kind::Docs => {
            fs::write(folder.join("commands.md"), reference::page(command))?;
            fs::write(folder.join("errors.md"), errors::page())?;
            schemas::write(&folder.join("schemas"))
        }
    }
}
