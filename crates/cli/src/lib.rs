//! The command line: arguments in, one use case, text or JSON out.
//!
//! Each module of `commands` has one command's arguments, its call, and how its result reads.
//!
//! Must not know: any rule, or how anything is stored.

mod args;
mod commands;
mod context;
mod exit;
mod help;
mod output;
mod printout;

use std::process::ExitCode;

use clap::{ColorChoice, FromArgMatches as _};

use crate::args::Cli;
use crate::context::Context;
use crate::output::Output;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let parsed =
        Cli::with_help().try_get_matches().and_then(|mut it| Cli::from_arg_matches_mut(&mut it));
    let exit = match parsed {
        Ok(Cli { global, command }) => {
            let context = Context::new(global);
            command.run(&context).unwrap_or_else(|error| context.output.error(&error))
        }
        Err(usage) => {
            if usage.use_stderr()
                && let Some(excused) = commands::hosts::hook::excuse_usage()
            {
                // A hook's stdout is the host's, also when `--json` is among the arguments.
                Output::new(false, ColorChoice::Auto).usage(&usage);
                excused
            } else {
                Output::before_parsing().usage(&usage)
            }
        }
    };
    exit.into()
}
