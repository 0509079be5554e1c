//! `wtk-handoff route`.

use std::path::PathBuf;

use wtk_commands::route::{self, FreezeRequest, Frozen, Outcome, Shown};
use wtk_commands::{Project, Result};

use crate::args::TaskArg;
use crate::context::Context;
use crate::printout::{PLAIN, Present, Printout};

pub(super) const AFTER_HELP: &str = "\
Examples:
  wtk-handoff route freeze retry-policy --native-provider claude
  wtk-handoff route show";

const FREEZE_HELP: &str = "\
A stored route is kept, whatever .wtk.toml says now. Use --refresh only when a person asks for it.

Examples:
  wtk-handoff route freeze retry-policy --native-provider claude
  wtk-handoff route freeze --feature export --native-provider codex --override verifier=claude";

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Resolve .wtk.toml into the feature's workflow.json, or resume the stored one
    #[command(after_help = FREEZE_HELP)]
    Freeze(Freeze),
    /// Show the stored route, and how .wtk.toml now differs from it
    #[command(after_help = "Example:\n  wtk-handoff route show retry-policy")]
    Show(Feature),
}

#[derive(Debug, clap::Args)]
pub(crate) struct Feature {
    #[command(flatten)]
    task: TaskArg,
    /// The feature's slug, in place of TASK; `freeze` creates its folder if need be
    #[arg(long = "feature", value_name = "NAME", conflicts_with = "task")]
    slug: Option<String>,
    /// The project's folder
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Freeze {
    /// claude, codex or cursor: the provider of each role that no profile or override names
    #[arg(long, value_name = "PROVIDER")]
    native_provider: String,
    /// A table under `profiles` in .wtk.toml
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// light, standard or ui; it must agree with the checklist
    #[arg(long, value_name = "PROFILE")]
    verification_profile: Option<String>,
    /// Give one role to another provider
    #[arg(long = "override", value_name = "ROLE=PROVIDER")]
    overrides: Vec<String>,
    /// Fail unless the checklist has this many slices
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    slices: Option<i64>,
    /// Replace the stored route, forgetting its profile and overrides
    #[arg(long)]
    refresh: bool,
    #[command(flatten)]
    feature: Feature,
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Freeze(args) => context.output.print(&args.run(context)?),
            Self::Show(feature) => {
                let task = feature.slug.as_deref().or(feature.task.get());
                context.output.print(&route::show(&feature.project(context)?, task)?)
            }
        }
    }
}

impl Feature {
    fn project(&self, context: &Context) -> Result<Project> {
        match &self.root {
            Some(root) => Project::open(&context.dir().join(root), context.caller()),
            None => context.project(),
        }
    }
}

impl Freeze {
    fn run(self, context: &Context) -> Result<Frozen> {
        let project = self.feature.project(context)?;
        let Feature { task, slug, .. } = self.feature;
        let request = FreezeRequest {
            feature: slug.map_or_else(|| route::feature(&project, task.get()), Ok)?,
            native_provider: self.native_provider,
            profile: self.profile,
            verification_profile: self.verification_profile,
            overrides: self.overrides,
            slices: self.slices,
            refresh: self.refresh,
        };
        route::freeze(&project, &request)
    }
}

impl Present for Frozen {
    fn present(&self, printout: &mut Printout) {
        let (what, changes) = match &self.outcome {
            Outcome::Created => ("is now frozen", &[][..]),
            Outcome::Resumed => ("stands as it was frozen", &[][..]),
            Outcome::Refreshed { changes } if changes.is_empty() => ("is unchanged", &[][..]),
            Outcome::Refreshed { changes } => ("is replaced", &changes[..]),
        };
        describe(printout, &self.stored, what);
        printout.row("Changed", changes);
    }
}

impl Present for Shown {
    fn present(&self, printout: &mut Printout) {
        describe(printout, self, "is frozen");
    }
}

fn describe(printout: &mut Printout, route: &Shown, what: &str) {
    let Some(path) = &route.path else {
        return printout.line(PLAIN, format_args!("{}: no route is frozen.", route.feature));
    };
    printout.line(PLAIN, format_args!("{}: the route {what} in {path}.", route.feature));
    printout.row("Route", &route.summary);
    if !route.known && !route.snapshot.is_null() {
        printout.row("Stored", format!("{:#}", route.snapshot).lines());
    }
    printout.row("Settings", &route.differences);
}
