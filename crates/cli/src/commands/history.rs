//! The commands about past sessions, and the MCP server.

mod find;
mod found;
mod read;
mod serve;
mod sets;

use std::time::{Duration, Instant};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};
use serde::de::DeserializeOwned;
use wtk_commands::Result;
use wtk_commands::search::{self, History, Progress};

use crate::context::Context;
use crate::exit::Exit;

/// A scan that ends sooner than this shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Find turns in this project's Codex, Claude Code and Gemini sessions, and in its journal
    #[command(after_help = find::SEARCH_HELP)]
    Search(Box<find::Args>),
    /// Narrow the last result, or a saved set
    #[command(after_help = find::FILTER_HELP)]
    Filter(Box<find::Args>),
    /// Read records in full
    Show(read::ShowArgs),
    /// List the turns around a record
    Zoom(read::ZoomArgs),
    /// List or delete the project's saved sets
    Sets(sets::Args),
    /// Offer these commands to an agent as MCP tools
    Mcp(serve::Args),
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        match self {
            Self::Search(args) => find::search(*args, context),
            Self::Filter(args) => find::filter(*args, context),
            Self::Show(args) => read::show(args, context),
            Self::Zoom(args) => read::zoom(args, context),
            Self::Sets(args) => sets::run(args, context),
            Self::Mcp(args) => serve::run(args, context),
        }?;
        Ok(Exit::Success)
    }
}

/// Puts a question to the project's history. A terminal shows how far a long scan has come.
fn with_history<T>(
    context: &Context,
    question: impl FnOnce(&History<'_>) -> Result<T>,
) -> Result<T> {
    let style = ProgressStyle::with_template("Reading logs {wide_bar} {human_pos}/{human_len}");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
    let started = Instant::now();
    let progress = |Progress { done, total }| {
        if started.elapsed() > PATIENCE {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
    };
    let project = context.project()?;
    let last = search::last_between_commands(&project);
    let current_sessions = wtk_hosts::running_sessions();
    question(&History {
        current_sessions,
        progress: &progress,
        ..search::history(&project, &last)?
    })
}

/// Reads one of `names`, spelled as in an MCP call.
fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}
