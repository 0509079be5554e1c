//! `wtk-handoff checkpoint`.

mod checks;

use std::fs::File;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser as _};
use strum::VariantNames as _;
use wtk_commands::{CheckpointRequest, Checkpointed, Complexity, Error, Input, Result, read_input};
use wtk_model::ErrorCode;

use self::checks::Checks;
use crate::args::{TaskArg, free_text};
use crate::context::Context;
use crate::exit::Exit;
use crate::help::everyday_flags_first;
use crate::printout::{Present, Printout};

const AFTER_HELP: &str = "\
Whatever you leave out carries forward. Every open approval and blocker holds the next action,
unless --independent-of names it. A call that only adds or drops items clears no other finding.

Examples:
  wtk-handoff checkpoint login --objective \"Users can log in\" --next \"Write the form\"
  wtk-handoff checkpoint --phase build --next \"Merge\" --needs C1,C2 --limit \"No deploy\"
  wtk-handoff checkpoint login --plan specs/001-login
  wtk-handoff checkpoint project --limit \"No push\" --guard \"git push\"
  wtk-handoff checkpoint --drop L1 --because \"The user lifted it\"";

#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP, mut_args = |arg| everyday_flags_first(free_text(arg)))]
pub(crate) struct Args {
    #[command(flatten)]
    task: TaskArg,
    /// The phase of the work, such as "build"
    #[arg(long, value_name = "TEXT")]
    phase: Option<String>,
    /// What the work is for, unless a planning file says so; with a new name, starts a private task
    #[arg(long, value_name = "TEXT")]
    objective: Option<String>,
    /// Follow a Spec Kit, OpenSpec, Kiro, GSD, superpowers or Markdown plan; with a new name, starts a private task
    #[arg(long, value_name = "PATH")]
    plan: Option<String>,
    /// The task is finished
    #[arg(long)]
    done: bool,
    /// On `project`: point to the active feature
    #[arg(long, value_name = "TASK")]
    active: Option<String>,
    /// Take the same fields from JSON or YAML; `-` is stdin
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Write only if the record is at this revision
    #[arg(long, value_name = "N")]
    if_revision: Option<u64>,
    /// Print the diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    next: NextFlags,
    #[command(flatten)]
    items: Items,
    #[command(flatten)]
    approach: ApproachFlags,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "What the next action waits for")]
struct NextFlags {
    /// The one next action; needed on a first checkpoint and when the phase changes
    #[arg(long = "next", value_name = "TEXT")]
    text: Option<String>,
    /// Checks that must be passed on the content as it then is
    #[arg(long, value_name = "C1,C2")]
    needs: Vec<String>,
    /// Checks that must pass once; later edits do not undo that
    #[arg(long, value_name = "C1,C2")]
    after: Vec<String>,
    /// Open approvals and blockers that do not concern it
    #[arg(long, value_name = "A1,B1")]
    independent_of: Vec<String>,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "More items (each flag of an item repeats)")]
struct Items {
    /// A binding architecture or construction rule (ids: K1, K2, …)
    #[arg(long, value_name = "TEXT")]
    constraint: Vec<String>,
    /// What the agent is not authorized to do (ids: L1, L2, …)
    #[arg(long, value_name = "TEXT")]
    limit: Vec<String>,
    /// What is settled; a cited AD-NNN is followed into STATE.md (ids: D1, D2, …)
    #[arg(long, value_name = "TEXT")]
    decision: Vec<String>,
    /// An approach that failed, and why (ids: T1, T2, …)
    #[arg(long, value_name = "TEXT")]
    tried: Vec<String>,
    /// An approval to wait for (ids: A1, A2, …)
    #[arg(long, value_name = "SCOPE")]
    ask: Vec<String>,
    /// Blocked work; each needs an --until (ids: B1, B2, …)
    #[arg(long, value_name = "TEXT")]
    blocker: Vec<String>,
    /// The condition that releases a --blocker
    #[arg(long, value_name = "TEXT")]
    until: Vec<String>,
    /// Stop the calls that fit while the item stands: a command such as "git push", or edit:GLOB
    #[arg(long, value_name = "[ID=]PATTERN")]
    guard: Vec<String>,
    /// A live server, job or process (ids: R1, R2, …)
    #[arg(long, value_name = "TEXT")]
    runtime: Vec<String>,
    /// A pr, artifact or boundary (ids: F1, F2, …)
    #[arg(long = "ref", value_name = "KIND=TEXT")]
    refs: Vec<String>,
    #[command(flatten)]
    checks: Checks,
    /// An MCP server that this task turned on and must turn off (ids: M1, M2, …)
    #[arg(long, value_name = "NAME")]
    enabled_mcp: Vec<String>,
    /// End these items; needs --because
    #[arg(long, value_name = "ID,…")]
    drop: Vec<String>,
    /// Go on in spite of work-elsewhere, check-weakened or tests-shrunk, once the user agrees; needs --because
    #[arg(long, value_name = "CODE")]
    accept: Vec<String>,
    /// The reason for --drop or --accept, or for --done with something unproven or owed
    #[arg(long, value_name = "TEXT")]
    because: Option<String>,
    /// The user's message that asks for the --drop; `latest` for this session's last
    #[arg(long, value_name = "REF")]
    witness: Option<String>,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "The approach")]
struct ApproachFlags {
    /// A pack, skill, tool, reference, worker or mcp that was chosen; recovered as history
    #[arg(long, value_name = "KIND=NAME")]
    used: Vec<String>,
    /// How large the work is
    #[arg(long, value_name = "LEVEL", value_parser = complexity())]
    complexity: Option<Complexity>,
    /// What could go wrong
    #[arg(long, value_name = "TEXT")]
    risk: Option<String>,
    /// How the work is split among agents
    #[arg(long, value_name = "TEXT")]
    topology: Option<String>,
    /// The outcome of a review of the decisions and the approach
    #[arg(long, value_name = "TEXT")]
    review: Option<String>,
}

fn complexity() -> impl clap::builder::TypedValueParser<Value = Complexity> {
    PossibleValuesParser::new(Complexity::VARIANTS).try_map(|name| name.parse::<Complexity>())
}

pub(super) fn run(args: Args, context: &Context) -> Result<Exit> {
    let Args { next, items, approach, .. } = args;
    let flags = CheckpointRequest {
        phase: args.phase,
        objective: args.objective,
        plan: args.plan,
        next: next.text,
        needs: next.needs.into(),
        after: next.after.into(),
        independent_of: next.independent_of.into(),
        constraints: items.constraint.into(),
        limits: items.limit.into(),
        decisions: items.decision.into(),
        tried: items.tried.into(),
        asks: items.ask.into(),
        blockers: items.blocker.into(),
        until: items.until.into(),
        runtime: items.runtime.into(),
        refs: items.refs.into(),
        checks: items.checks.claims.into(),
        proof: items.checks.proofs.into(),
        inputs: items.checks.inputs.into(),
        enabled_mcp: items.enabled_mcp.into(),
        drop: items.drop.into(),
        accept: items.accept.into(),
        because: items.because,
        witness: items.witness,
        guards: items.guard.into(),
        used: approach.used.into(),
        complexity: approach.complexity,
        risk: approach.risk,
        topology: approach.topology,
        review: approach.review,
        active: args.active,
        done: args.done,
        if_revision: args.if_revision,
        dry_run: args.dry_run,
    };
    let given = args.input.map(|path| input(&path, context)).transpose()?;
    let Input { request, notices } = given.unwrap_or_default();
    let request = request.overlaid_with(flags);
    let mut done = wtk_commands::checkpoint(&context.project()?, args.task.get(), &request)?;
    done.written.notices.extend(notices);
    context.output.print(&done)?;
    Ok(Exit::Success)
}

fn input(path: &Path, context: &Context) -> Result<Input> {
    if path == Path::new("-") {
        return read_input("stdin", std::io::stdin().lock());
    }
    let name = path.display().to_string();
    let file = File::open(context.dir().join(path)).map_err(|cause| {
        let help = "name a JSON or YAML file, or `-` for stdin";
        Error::new(ErrorCode::BadInput, format!("cannot read {name}: {cause}"), help)
    })?;
    read_input(&name, file)
}

impl Present for Checkpointed {
    fn present(&self, printout: &mut Printout) {
        self.written.present(printout);
    }
}
