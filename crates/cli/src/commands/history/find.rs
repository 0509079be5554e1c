//! `wtk-handoff search` and `wtk-handoff filter`.

use strum::VariantNames as _;
use wtk_commands::Result;
use wtk_commands::search::{Detail, Field, Kind, Outcome, Search, Sort};

use super::{found, one_of, with_history};
use crate::args::free_text;
use crate::context::Context;

pub(super) const SEARCH_HELP: &str = "\
SOURCE is `all` unless given, and the limit 20. The result becomes @last.

Examples:
  wtk-handoff search --query \"retry policy\" --save recovery
  wtk-handoff search codex --match-regex \"cap [0-9]+\" --last 2d";

pub(super) const FILTER_HELP: &str = "\
SOURCE is @last unless given. The result becomes @last.

Example:
  wtk-handoff filter @recovery --since 2026-01-02 --save current";

#[derive(Debug, clap::Args)]
#[command(mut_args = free_text)]
pub(crate) struct Args {
    /// all, agent, codex, claude, gemini, handoff, PROVIDER/SESSION[/TURNS], @last, @NAME or
    /// @NAME[1..3]
    source: Option<String>,
    /// The same as --query
    #[arg(value_name = "QUERY", conflicts_with = "query")]
    words: Option<String>,
    /// Words that a record must all have, in any case
    #[arg(short, long, value_name = "TEXT")]
    query: Option<String>,
    /// A regex that one line must match, ignoring case
    #[arg(short, long, alias = "match", value_name = "RE", allow_hyphen_values = true)]
    match_regex: Option<String>,
    /// A regex that no line may match, ignoring case
    #[arg(short = 'v', long, value_name = "RE", allow_hyphen_values = true)]
    exclude: Option<String>,
    /// Where --match-regex looks
    #[arg(short, long, alias = "in", value_name = "FIELD")]
    #[arg(value_parser = one_of::<Field>(Field::VARIANTS))]
    in_field: Option<Field>,
    /// The record must have a part of this kind
    #[arg(long)]
    #[arg(value_parser = one_of::<Kind>(&["message", "action", "user", "assistant", "shell", "tool"]))]
    kind: Option<Kind>,
    /// How the record's commands ended
    #[arg(long, value_parser = one_of::<Outcome>(Outcome::VARIANTS))]
    status: Option<Outcome>,
    /// One of the record's commands must have exited with this code
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    exit_code: Option<i32>,
    #[command(flatten)]
    scope: Scope,
    #[command(flatten)]
    pick: Pick,
    #[command(flatten)]
    keep: Keep,
    // These two are taken only to be refused by name.
    #[arg(long, hide = true)]
    semantic: bool,
    #[arg(long, hide = true)]
    hybrid: bool,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Scope")]
struct Scope {
    /// The earliest time: 2026-01-02, RFC 3339, Unix time, an age such as 2h, or yesterday
    #[arg(long, value_name = "TIME")]
    since: Option<String>,
    /// The latest time; a bare date is the midnight that starts it
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
    /// A period that ends now, such as 90m or 2d
    #[arg(long, value_name = "DURATION")]
    last: Option<String>,
    /// Leave out the agent session that is running now
    #[arg(long)]
    exclude_current: bool,
    /// Look in the sessions of every project on this machine
    #[arg(long)]
    all_projects: bool,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Result")]
struct Pick {
    /// Keep at most this many records
    #[arg(short, long, value_name = "N")]
    limit: Option<usize>,
    /// Rank only this many of the newest matches
    #[arg(long, value_name = "N")]
    latest: Option<usize>,
    /// The order; without a query, relevance is newest
    #[arg(long, value_name = "ORDER")]
    #[arg(value_parser = one_of::<Sort>(Sort::VARIANTS))]
    sort: Option<Sort>,
    /// List the matching parts in place of whole records
    #[arg(long)]
    parts: bool,
}

/// What becomes of a result.
#[derive(Debug, clap::Args)]
pub(super) struct Keep {
    /// Keep the result as @NAME, in place of any set of that name
    #[arg(long, value_name = "NAME")]
    pub(super) save: Option<String>,
    /// What to give beside the refs
    #[arg(short = 'f', long, alias = "format")]
    #[arg(value_parser = one_of::<Detail>(Detail::VARIANTS))]
    detail: Option<Detail>,
    /// Print only the refs, one on each line
    #[arg(long, conflicts_with = "detail")]
    refs: bool,
}

impl Keep {
    pub(super) fn detail(&self) -> Option<Detail> {
        if self.refs { Some(Detail::Refs) } else { self.detail }
    }
}

impl From<Args> for Search {
    fn from(args: Args) -> Self {
        let Scope { since, until, last, exclude_current, all_projects } = args.scope;
        let Pick { limit, latest, sort, parts } = args.pick;
        Self {
            source: args.source,
            query: args.query.or(args.words),
            match_regex: args.match_regex,
            exclude: args.exclude,
            in_field: args.in_field,
            kind: args.kind,
            status: args.status,
            exit_code: args.exit_code,
            since,
            until,
            last,
            latest,
            limit,
            sort,
            exclude_current,
            parts,
            all_projects,
            detail: args.keep.detail(),
            save: args.keep.save,
            cwd: None,
            semantic: args.semantic,
            hybrid: args.hybrid,
        }
    }
}

pub(super) fn search(args: Args, context: &Context) -> Result<()> {
    found::print(&with_history(context, |history| Ok(history.search(&args.into())?))?, context)
}

pub(super) fn filter(args: Args, context: &Context) -> Result<()> {
    found::print(&with_history(context, |history| Ok(history.filter(&args.into())?))?, context)
}
