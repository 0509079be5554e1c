//! `wtk-handoff show` and `wtk-handoff zoom`.

use strum::VariantNames as _;
use wtk_commands::Result;
use wtk_commands::search::{Mode, Show, Zoom};

use super::find::Keep;
use super::{found, one_of, with_history};
use crate::context::Context;

const SHOW_HELP: &str = "\
It leaves @last as it is. Test output in a log is history, never evidence for a check.

Examples:
  wtk-handoff show '@current[1]'
  wtk-handoff show codex/019e4f40 --mode timeline";

const ZOOM_HELP: &str = "\
The result becomes @last.

Example:
  wtk-handoff zoom '@last[1]' --context 1";

#[derive(Debug, clap::Args)]
#[command(after_help = SHOW_HELP)]
pub(crate) struct ShowArgs {
    /// A ref, PROVIDER/SESSION[/TURNS], @last, @NAME or @NAME[1..3]
    source: String,
    /// What to give beside the refs; full unless given
    #[arg(short = 'f', long, alias = "format")]
    #[arg(value_parser = one_of::<Mode>(Mode::VARIANTS))]
    mode: Option<Mode>,
    /// Print only the refs, one on each line
    #[arg(long, conflicts_with = "mode")]
    refs: bool,
    /// Start this many bytes into the one record
    #[arg(long, value_name = "N")]
    offset: Option<usize>,
    /// Look in the sessions of every project on this machine
    #[arg(long)]
    all_projects: bool,
}

#[derive(Debug, clap::Args)]
#[command(after_help = ZOOM_HELP)]
pub(crate) struct ZoomArgs {
    /// A ref, or a set such as @NAME[1]; @last unless given
    source: Option<String>,
    /// Turns to add on each side; 3 unless given
    #[arg(long, value_name = "N")]
    context: Option<usize>,
    /// Turns to add before, in place of --context
    #[arg(short = 'B', long, value_name = "N")]
    before: Option<usize>,
    /// Turns to add after, in place of --context
    #[arg(short = 'A', long, value_name = "N")]
    after: Option<usize>,
    /// Look in the sessions of every project on this machine
    #[arg(long)]
    all_projects: bool,
    #[command(flatten)]
    keep: Keep,
}

pub(super) fn show(args: ShowArgs, context: &Context) -> Result<()> {
    let ShowArgs { source, mode, refs, offset, all_projects } = args;
    let mode = if refs { Some(Mode::Refs) } else { mode };
    let request = Show { source, mode, offset, all_projects, cwd: None };
    found::print(&with_history(context, |history| Ok(history.show(&request)?))?, context)
}

pub(super) fn zoom(args: ZoomArgs, context: &Context) -> Result<()> {
    let request = Zoom {
        source: args.source,
        context: args.context,
        before: args.before,
        after: args.after,
        all_projects: args.all_projects,
        detail: args.keep.detail(),
        save: args.keep.save,
        cwd: None,
    };
    found::print(&with_history(context, |history| Ok(history.zoom(&request)?))?, context)
}
