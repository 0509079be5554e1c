//! A recovery as programs receive it. Keys may be added here; none may go or change its meaning.
//!
//! Paths are relative to the project, and a `source` is `path:line`.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::recap::{PastSession, Recap};
use crate::{
    Approach, CheckId, CheckStatus, Counts, Dispatch, Finding, Layout, Repair, Selection,
    StepCount, Task, Timestamp, Verdict, Witness, Workflow,
};

/// The id of the contract's own approval receipt.
pub const RECEIPT: &str = "receipt";

/// What a task is, what binds it, what moved, and whether its next action may start.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Recovery {
    /// Whether the next action may start.
    pub verdict: Verdict,
    /// The number of the record's revision.
    pub revision: Option<u64>,
    /// The phase of the work.
    pub phase: Option<String>,
    /// When the last checkpoint was made.
    #[schemars(with = "Option<String>")]
    pub checkpointed_at: Option<Timestamp>,
    /// The task, unless none could be chosen.
    pub task: Option<TaskRef>,
    /// The tasks that could be meant, when none could be chosen.
    pub candidates: Vec<TaskRef>,
    /// With no task here, the folders below that are projects of their own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub projects_below: Vec<String>,
    /// With no task here, the project's latest agent sessions, newest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sessions: Vec<PastSession>,
    /// With no task here, the plans with open steps that no task follows, the latest changed first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plans: Option<Vec<OpenPlan>>,
    /// With `--session`, what that session's log says. It is history, and never evidence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<Recap>,
    /// What the work is for.
    pub objective: Option<Cited>,
    /// The one next action.
    pub next: Option<Next>,
    /// The plan that the task follows; with no task, the one that the session has edited.
    pub plan: Option<PlanReport>,
    /// Why the task counts as finished.
    pub finished: Option<String>,
    /// Set once the work of the recorded branch is on the default branch.
    pub landed: Option<Landed>,
    /// Binding rules.
    pub constraints: Vec<ItemReport>,
    /// What the agent is not authorized to do.
    pub limits: Vec<ItemReport>,
    /// What is settled, and not to be asked again.
    pub decisions: Vec<ItemReport>,
    /// Approaches that failed, and why.
    pub tried: Vec<ItemReport>,
    /// What was dropped and why, oldest first.
    pub ended: Vec<Ended>,
    /// Servers, jobs and processes as last seen.
    pub runtime: Vec<Runtime>,
    /// Pull requests, artifacts and boundaries of ownership.
    pub refs: Vec<Ref>,
    /// Every request for approval and its answer.
    pub approvals: Vec<Approval>,
    /// Blocked work.
    pub blockers: Vec<Blocker>,
    /// The contract's open questions that stop a release, and not the build.
    pub release_questions: Vec<Cited>,
    /// The contract's checks.
    pub checks: Vec<Check>,
    /// The commands of its `Build:` line.
    pub build: Vec<Build>,
    /// The first entry of its task list that has an open box.
    pub open_step: Option<Cited>,
    /// What hand-written notes say was verified. None of it is evidence.
    pub claims: Vec<Claim>,
    /// What the contract itself makes binding, by reference.
    pub binding: Vec<Binding>,
    /// The checkout then and now.
    pub git: Git,
    /// The frozen route.
    pub route: Option<FrozenRoute>,
    /// Who owns the task.
    pub ownership: Option<OwnershipReport>,
    /// The dispatches that are live.
    pub dispatches: Vec<Dispatch>,
    /// The complexity, risk, topology and review that the agent stated.
    pub approach: Approach,
    /// Earlier choices to make afresh. None of them is active.
    pub reselect: Vec<Selection>,
    /// MCP servers that the task turned on and must turn off.
    pub cleanup: Vec<Cleanup>,
    /// The hand-written notes.
    pub notes: String,
    /// The next step that those notes give.
    pub noted_next: Option<Cited>,
    /// The blockers that those notes give.
    pub noted_blockers: Option<Cited>,
    /// The files to read again.
    pub reload: Vec<String>,
    /// The differences between the record and the world, the weightiest first.
    pub findings: Vec<Finding>,
}

/// A task.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct TaskRef {
    /// Its name.
    pub name: String,
    /// Its layout.
    #[serde(rename = "route")]
    pub layout: Layout,
    /// The file that holds its block.
    pub handoff: String,
    /// The rule that chose it.
    pub chosen_by: Option<ChosenBy>,
    /// What to type for it in a shell: its name, or `layout:name` where the name is not enough.
    pub argument: String,
    /// The worktree that has it: in `status`, and elsewhere if that is another one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkout: Option<String>,
    /// The folder of its project, from the top of that worktree: likewise, or if it is another project.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
}

impl TaskRef {
    /// Refers to `task`, which `argument` names.
    pub fn new(task: &Task, argument: String, chosen_by: Option<ChosenBy>) -> Self {
        let (name, layout) = (task.id.name.clone(), task.id.layout);
        Self {
            name,
            layout,
            handoff: task.handoff.clone(),
            chosen_by,
            argument,
            checkout: None,
            project: None,
        }
    }
}

/// The rule by which a task was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ChosenBy {
    /// The caller named it.
    Name,
    /// This agent session last checkpointed it.
    Session,
    /// It is the one unfinished task checkpointed on this branch.
    Branch,
    /// The project's handoff points to it.
    Pointer,
    /// It is the only unfinished task.
    Only,
    /// It is the project's own handoff.
    Project,
}

/// A text and where it stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Cited {
    /// The text.
    pub text: String,
    /// Where.
    pub source: String,
}

/// How far a plan says that it is. A tick is a claim, and never evidence.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Plan")]
pub struct PlanReport {
    /// Its file or folder.
    pub path: String,
    /// The workflow that it was written for.
    pub workflow: Workflow,
    /// Its steps.
    pub steps: StepCount,
    /// Its first open step.
    pub next_step: Option<Cited>,
    /// How many steps after that one are ticked.
    #[serde(skip)]
    pub ticked_later: usize,
    /// The steps that were ticked after the checkpoint.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ticked_since: Vec<Cited>,
    /// What the workflow's own progress file says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub progress: Option<Cited>,
    /// The command that follows it, where no task does.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub follow: Option<Repair>,
}

/// A plan with open steps that no task follows.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct OpenPlan {
    /// Its file or folder.
    pub path: String,
    /// The workflow that it was written for.
    pub workflow: Workflow,
    /// Its steps.
    pub steps: StepCount,
    /// What names it as the current one, if its workflow does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub named_by: Option<String>,
    /// The command that follows it.
    #[schemars(with = "String")]
    pub follow: Repair,
}

/// Work that was merged or squashed into the default branch.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Landed {
    /// The default branch.
    pub on: String,
    /// Whether no approval, blocker or open check is left.
    pub is_settled: bool,
}

/// The one next action.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Next {
    /// What to do.
    pub text: String,
    /// Checks that must be passed on the content as it is now.
    pub needs: Vec<CheckId>,
    /// Checks that must have passed once.
    pub after: Vec<CheckId>,
    /// Approvals and blockers that do not concern it.
    pub independent_of: Vec<String>,
    /// The checks, approvals and blockers that hold it now.
    pub held_by: Vec<String>,
}

/// A constraint, limit or decision.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Entry")]
pub struct ItemReport {
    /// Its id; none for one that the user's own sections state.
    pub id: Option<String>,
    /// What it says.
    pub text: String,
    /// The project decision that it cites, or else where it stands.
    pub source: String,
    /// What the cited project decisions say.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cites: Vec<Cited>,
    /// The patterns of the calls that it stops.
    pub guards: Vec<String>,
}

/// An item that was dropped.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Ended {
    /// The id that it had.
    pub id: String,
    /// The start of its text.
    pub text: String,
    /// Why it was dropped.
    pub because: String,
}

/// A server, job or process. It may have ended since.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Runtime {
    /// Its id.
    pub id: String,
    /// What it is.
    pub text: String,
    /// When it was last said to be running.
    #[schemars(with = "Option<String>")]
    pub last_seen: Option<Timestamp>,
}

/// A pull request, artifact or boundary of ownership.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Ref {
    /// Its id.
    pub id: String,
    /// `pr`, `artifact` or `boundary`.
    pub kind: String,
    /// What it is.
    pub text: String,
}

/// A request for approval.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Approval {
    /// Its id; `receipt` for the contract's own.
    pub id: String,
    /// What is asked.
    pub scope: String,
    /// Where it stands.
    pub status: ApprovalStatus,
    /// Where the answer was given.
    pub source: Option<String>,
    /// The files that it was granted for.
    pub covers: Vec<String>,
    /// Why it is outdated or unsupported, or was withdrawn.
    pub reason: Option<String>,
    /// Whether the first guarded call spends the grant.
    pub once: bool,
    /// What shows that a person answered; null where that is the word of whoever recorded it.
    pub witness: Option<Witness>,
    /// The start of the message that is the witness, where its log is at hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    /// The patterns of the calls that it stops until it is granted.
    pub guards: Vec<String>,
}

/// Where a request for approval stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ApprovalStatus {
    /// Nobody has answered.
    Pending,
    /// A person said yes.
    Granted,
    /// A person said no.
    Denied,
    /// What it was granted for has changed.
    Outdated,
    /// It was typed as granted, or its grant lacks the witness that the settings ask for.
    Unsupported,
    /// It was granted for one call, and that was made. It holds nothing and authorizes nothing.
    Spent,
    /// The request was dropped. It holds nothing and authorizes nothing.
    Withdrawn,
}

impl ApprovalStatus {
    /// Whether it holds the actions that depend on it.
    pub fn is_open(self) -> bool {
        !matches!(self, Self::Granted | Self::Spent | Self::Withdrawn)
    }
}

impl fmt::Display for ApprovalStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Blocked work.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Blocker {
    /// Its id; `Q1` and so on for the contract's open questions.
    pub id: String,
    /// What is blocked.
    pub text: String,
    /// What releases it.
    pub until: String,
    /// The patterns of the calls that it stops, if it has any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub guards: Vec<String>,
}

/// A check, as it stands for the content as it is now.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Check {
    /// Its id.
    pub id: CheckId,
    /// What it claims.
    pub claim: String,
    /// What is known of it.
    pub status: CheckStatus,
    /// The criteria that it cites.
    pub criteria: Vec<String>,
    /// Where it stands.
    pub source: String,
    /// The globs of the files whose change makes it stale; with none, that is any file.
    pub inputs: Vec<String>,
    /// What the status rests on.
    pub evidence: Option<Evidence>,
    /// Why it is not passed.
    pub reason: Option<String>,
}

/// One command of the build, as it stands for the content as it is now.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Build {
    /// The command.
    pub command: String,
    /// What is known of it.
    pub status: CheckStatus,
    /// Why it is not passed.
    pub reason: Option<String>,
}

/// What a check's status rests on.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Evidence {
    /// Where the result came from.
    pub kind: EvidenceKind,
    /// How it was judged.
    pub basis: EvidenceBasis,
    /// The runners' own count, where that is the basis.
    pub counts: Option<Counts>,
    /// When it was earned.
    #[schemars(with = "Option<String>")]
    pub at: Option<Timestamp>,
    /// The paths that have changed since; null where that cannot be known.
    pub changed: Option<Arc<[String]>>,
    /// What was observed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The row of the report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

/// How a result was judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum EvidenceBasis {
    /// A runner's own count was read.
    Tests,
    /// Only exit codes were seen.
    ExitCode,
    /// The workflow's own report says so.
    Report,
    /// Somebody says so.
    Manual,
}

/// Where a result came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EvidenceKind {
    /// `prove` ran the commands.
    Run,
    /// Somebody observed it and said so with `prove --observed`.
    Manual,
    /// The workflow's own report, at a commit that it names.
    Report,
}

/// A hand-written claim that something was verified.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Claim {
    /// The claim and where it stands.
    #[serde(flatten)]
    pub cited: Cited,
    /// Always `unsupported`.
    pub status: CheckStatus,
}

/// A section or project decision that binds the work.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Binding {
    /// Its heading or id.
    pub title: String,
    /// Where it stands.
    pub source: String,
    /// What it is.
    pub kind: BindingKind,
    /// The patterns of the calls that an item of the project stops.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub guards: Vec<String>,
}

/// What binds the work by reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum BindingKind {
    /// A section of the contract.
    Section,
    /// An item of the project's own record.
    ProjectItem,
    /// An entry of the project's decision log.
    Decision,
}

/// The checkout then and now.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Git {
    /// At the last checkpoint.
    pub recorded: Option<GitState>,
    /// Now.
    pub current: Option<GitState>,
}

/// A checkout at one moment.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct GitState {
    /// The branch; null when HEAD is detached.
    pub branch: Option<String>,
    /// The commit; null before the first.
    pub head: Option<String>,
    /// The code files with uncommitted work. Planning files are not listed.
    pub uncommitted: Vec<String>,
    /// The contract's files that are uncommitted, but for the one that holds the block.
    pub uncommitted_plans: Vec<String>,
    /// How many more code files there were than the block could list.
    pub unlisted: usize,
    /// The fingerprint of the code.
    pub fingerprint: String,
    /// The name of the checkout's folder.
    pub checkout: String,
}

/// The providers and models that a feature started with.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FrozenRoute {
    /// The snapshot as stored.
    pub snapshot: serde_json::Value,
    /// How today's settings would resolve otherwise.
    pub differences: Vec<String>,
    /// The snapshot in a few lines.
    pub summary: Vec<String>,
}

/// Who owns a task.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Ownership")]
pub struct OwnershipReport {
    /// The owner's name.
    pub owner: String,
    /// Whether an offer is out.
    pub state: OwnershipState,
    /// Rises with every change of ownership.
    pub epoch: u64,
    /// What a successor gives to `transfer accept`. Only `recover` tells it.
    pub token: Option<String>,
    /// The command by which a successor goes on.
    #[schemars(with = "Option<String>")]
    pub resume: Option<Repair>,
}

/// Whether an offer is out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OwnershipState {
    /// The owner has the task.
    Held,
    /// The task is frozen until the offer is accepted or aborted.
    Offered,
}

/// An MCP server that is owed a turning off.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Cleanup {
    /// Its id.
    pub id: String,
    /// The server's name.
    pub name: String,
}
