//! The commands that we tell somebody to run. They are values until [`Repair`] prints them.

mod spelling;

use crate::{CheckId, FindingCode, ItemId, ObjectId, Operation};

/// A command line that deals with a finding or a refusal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Repair {
    /// One of our commands on a task.
    Task {
        /// What names the task in a shell.
        argument: String,
        /// What to do with it.
        command: TaskCommand,
    },
    /// A Git command.
    Git(GitCommand),
    /// Make a repository, and then run the other repair.
    AfterInit(Box<Repair>),
    /// List the workspaces of the jj repository.
    ListJjWorkspaces,
    /// Open this file in an editor.
    Edit(String),
    /// Make this file readable.
    AllowReading(String),
    /// Print this file, which says what to mend.
    Read(String),
    /// Print the end of these logs, which say what to mend.
    ReadLogs(Vec<String>),
    /// Read the message of an agent session that has this ref.
    Show(String),
    /// Run the other repair in the project's folder, which has this path from the caller's.
    In(String, Box<Repair>),
}

/// Where a caller stands, as far as the commands that it is told to run depend on that.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Standpoint {
    /// The project's folder, from the caller's; empty if they are the same.
    pub to_project: String,
    /// Whether a command must name that folder to find the project at all.
    pub is_outside: bool,
}

/// Who takes a step of ownership, and where else it must be recorded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Taker {
    /// The agent's name, where the caller's own will do.
    pub name: Option<String>,
    /// The remote that the task is shared on.
    pub remote: Option<String>,
}

/// What one of our commands is to do with a task.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TaskCommand {
    /// Accept the world as it is now.
    Checkpoint,
    /// State the next action.
    SetNext,
    /// State the objective.
    SetObjective,
    /// State the objective and the next action.
    Start,
    /// Follow the plan at this path.
    Follow(String),
    /// Record a new review.
    Review,
    /// End the task.
    Finish,
    /// Go on in spite of the finding with this code.
    GoOnDespite(FindingCode),
    /// End the task unfinished.
    GiveUp,
    /// Say that the next action does not wait for these approvals and blockers.
    SetIndependent(Vec<String>),
    /// Turn to work that does not wait for these approvals and blockers.
    DoOtherWork(Vec<String>),
    /// Withdraw this denied request, and turn to other work.
    HeedDenial(String),
    /// End this blocker.
    Release(String),
    /// End this item, which says nothing that binds.
    Forget(ItemId),
    /// End the cleanup with this id.
    CleanUp(String),
    /// End an item, and add what holds in its place.
    Replace {
        /// The item.
        id: ItemId,
        /// Why it no longer holds.
        because: String,
    },
    /// Record a person's yes.
    Approve {
        /// The request.
        id: String,
        /// The paths that the yes is given for.
        covers: Vec<String>,
    },
    /// Run the proofs of these checks.
    Prove(Vec<CheckId>),
    /// Run every proof that is due, and the build.
    ProveAll,
    /// Run the proofs of these slices.
    ProveSlices(Vec<String>),
    /// Say what was seen of a proof in prose.
    Observe(CheckId),
    /// Read the brief.
    Recover,
    /// Read the brief as a successor, which gives the offer's token.
    RecoverAsSuccessor,
    /// Write the record that stands, or the one of this revision.
    Restore(Option<u64>),
    /// Bring back saved work, or that which was sent to this remote.
    RestoreWork(Option<String>),
    /// Show the frozen route.
    ShowRoute,
    /// Record that this dispatch has come back.
    EndDispatch(String, Taker),
    /// Accept the offer that has this token.
    Accept(String, Taker),
    /// Take back the offer that is out.
    Abort(Taker),
    /// Become the owner on a person's word.
    Take(Taker),
}

/// What Git is to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GitCommand {
    /// Make a repository.
    Init,
    /// Show what is staged, and what is not.
    Status,
    /// Fetch and merge.
    Pull,
    /// Check this branch out.
    Switch(String),
    /// Merge this commit.
    Merge(ObjectId),
    /// Apply this stash.
    ApplyStash(String),
    /// Bring an open operation to its end.
    Finish(Operation),
    /// Bring files back from a commit.
    Restore {
        /// The commit that has them.
        commit: ObjectId,
        /// The files.
        paths: Vec<String>,
    },
    /// Add this folder to a sparse checkout.
    WidenCheckout(String),
    /// Stop tracking this folder.
    Untrack(String),
}

impl Repair {
    /// `command` on the task that `argument` names.
    pub fn on_task(argument: &str, command: TaskCommand) -> Self {
        Self::Task { argument: argument.to_owned(), command }
    }

    /// The same repair for a caller at `standpoint`. Its paths are from the project's folder.
    pub fn seen_from(self, standpoint: &Standpoint) -> Self {
        let needs_folder = standpoint.is_outside || self.has_paths();
        if !needs_folder || standpoint.to_project.is_empty() || matches!(self, Self::In(..)) {
            return self;
        }
        Self::In(standpoint.to_project.clone(), self.into())
    }

    fn has_paths(&self) -> bool {
        use GitCommand::{Init, Restore, Untrack, WidenCheckout};
        match self {
            Self::Task { command: TaskCommand::Approve { covers, .. }, .. } => !covers.is_empty(),
            Self::Git(git) => matches!(git, Init | Restore { .. } | Untrack(_) | WidenCheckout(_)),
            Self::Task { command, .. } => matches!(command, TaskCommand::Follow(_)),
            Self::Show(_) | Self::In(..) => false,
            Self::AfterInit(_)
            | Self::ListJjWorkspaces
            | Self::Edit(_)
            | Self::AllowReading(_)
            | Self::Read(_)
            | Self::ReadLogs(_) => true,
        }
    }

    /// Whether Git is the first program that it runs.
    pub fn starts_with_git(&self) -> bool {
        match self {
            Self::In(_, repair) => repair.starts_with_git(),
            repair => matches!(repair, Self::Git(_) | Self::AfterInit(_)),
        }
    }

    /// The command of ours that it runs, if any.
    pub fn task_command(&self) -> Option<&TaskCommand> {
        match self {
            Self::Task { command, .. } => Some(command),
            Self::AfterInit(repair) | Self::In(_, repair) => repair.task_command(),
            _ => None,
        }
    }

    /// The checks whose proofs it runs, for a caller that adds more.
    pub fn proven_checks(&mut self) -> Option<&mut Vec<CheckId>> {
        match self {
            Self::Task { command: TaskCommand::Prove(checks), .. } => Some(checks),
            Self::AfterInit(repair) | Self::In(_, repair) => repair.proven_checks(),
            _ => None,
        }
    }
}

impl From<GitCommand> for Repair {
    fn from(command: GitCommand) -> Self {
        Self::Git(command)
    }
}
