//! The commands that we tell somebody to run. They are values until [`Repair`] prints them.

use std::fmt::{self, Display, Formatter};

use serde::{Serialize, Serializer};

use crate::words::{joined, shell_word};
use crate::{CheckId, ItemId, ObjectId, Operation};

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
    /// Open this file in an editor.
    Edit(String),
    /// Read the message of an agent session that has this ref.
    Show(String),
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
    /// Record a new review.
    Review,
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
    /// Show the frozen route.
    ShowRoute,
    /// Record that this dispatch has come back.
    EndDispatch(String),
    /// Accept the offer that is out.
    Accept {
        /// The offer's token.
        token: String,
        /// The remote that the task is shared on.
        remote: Option<String>,
        /// The successor's name, where the caller's own will do.
        name: Option<String>,
    },
    /// Become the owner on a person's word.
    Take {
        /// The remote that the task is shared on.
        remote: Option<String>,
    },
}

/// What Git is to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GitCommand {
    /// Make a repository.
    Init,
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
    /// Mark this file as resolved.
    Add(String),
    /// Bring a file back from a commit.
    Restore {
        /// The commit that has it.
        commit: ObjectId,
        /// The file.
        path: String,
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

    /// Whether Git is the first program that it runs.
    pub fn starts_with_git(&self) -> bool {
        matches!(self, Self::Git(_) | Self::AfterInit(_))
    }

    /// The command of ours that it runs, if any.
    pub fn task_command(&self) -> Option<&TaskCommand> {
        match self {
            Self::Task { command, .. } => Some(command),
            Self::AfterInit(repair) => repair.task_command(),
            Self::Git(_) | Self::Edit(_) | Self::Show(_) => None,
        }
    }

    /// The checks whose proofs it runs, for a caller that adds more.
    pub fn proven_checks(&mut self) -> Option<&mut Vec<CheckId>> {
        match self {
            Self::Task { command: TaskCommand::Prove(checks), .. } => Some(checks),
            Self::AfterInit(repair) => repair.proven_checks(),
            _ => None,
        }
    }
}

impl From<GitCommand> for Repair {
    fn from(command: GitCommand) -> Self {
        Self::Git(command)
    }
}

impl Serialize for Repair {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Display for Repair {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Task { argument, command } => {
                let (verb, flags) = command.words();
                write!(f, "wtk-handoff {verb} {argument}")?;
                flags.iter().try_for_each(|flag| write!(f, " {flag}"))
            }
            Self::Git(command) => write!(f, "git {}", command.words()),
            Self::AfterInit(repair) => write!(f, "git init && {repair}"),
            Self::Edit(path) => write!(f, "\"$EDITOR\" {}", shell_word(path)),
            Self::Show(reference) => write!(f, "wtk-handoff show {}", shell_word(reference)),
        }
    }
}

/// A flag of one of our commands.
enum Flag {
    /// One that takes no value.
    Switch(&'static str),
    /// One whose value is known.
    Given(&'static str, String),
    /// One whose value, in capitals, stands for a text that only the reader can give.
    ToFill(&'static str, &'static str),
}

impl Display for Flag {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(name) => write!(f, "--{name}"),
            Self::Given(name, value) => write!(f, "--{name} {value}"),
            Self::ToFill(name, placeholder) => write!(f, "--{name} {placeholder}"),
        }
    }
}

impl TaskCommand {
    /// The subcommand, and the flags that follow the task.
    fn words(&self) -> (&'static str, Vec<Flag>) {
        use Flag::{Given, Switch, ToFill};

        let next = ToFill("next", "\"NEXT ACTION\"");
        let other_work = ToFill("next", "\"OTHER WORK\"");
        let objective = ToFill("objective", "\"OBJECTIVE\"");
        let your_name = ToFill("as", "YOUR-NAME");
        let drop = |id: &dyn ToString| Given("drop", id.to_string());
        let independent_of = |ids| Given("independent-of", joined(ids, ","));
        let on =
            |remote: &Option<String>| remote.as_ref().map(|it| Given("remote", shell_word(it)));
        let checkpoint = |flags| ("checkpoint", flags);

        match self {
            Self::Checkpoint => checkpoint(vec![]),
            Self::SetNext => checkpoint(vec![next]),
            Self::SetObjective => checkpoint(vec![objective]),
            Self::Start => checkpoint(vec![objective, next]),
            Self::Review => {
                checkpoint(vec![ToFill("review", "\"WHO REVIEWED IT, AND THEIR VERDICT\"")])
            }
            Self::GiveUp => checkpoint(vec![Switch("done"), ToFill("because", "\"WHY\"")]),
            Self::SetIndependent(ids) => checkpoint(vec![independent_of(ids)]),
            Self::DoOtherWork(ids) => checkpoint(vec![other_work, independent_of(ids)]),
            Self::HeedDenial(id) => {
                checkpoint(vec![drop(id), Given("because", "\"Denied\"".into()), other_work])
            }
            Self::Release(id) => {
                checkpoint(vec![drop(id), ToFill("because", "\"HOW IT WAS RELEASED\"")])
            }
            Self::CleanUp(id) => checkpoint(vec![drop(id), ToFill("because", "\"HOW\"")]),
            Self::Replace { id, because } => checkpoint(vec![
                drop(id),
                Given("because", format!("\"{because}\"")),
                ToFill(id.kind.flag(), "\"WHAT HOLDS NOW\""),
            ]),
            Self::Approve { id, covers } => {
                let source = ToFill("source", "\"WHERE THE USER SAID YES\"");
                let mut flags = vec![Given("id", id.clone()), source];
                flags.extend(covers.iter().map(|path| Given("covers", shell_word(path))));
                ("approve", flags)
            }
            Self::Prove(checks) => ("prove", vec![Given("check", joined(checks, ","))]),
            Self::ProveSlices(slices) => ("prove", vec![Given("slice", joined(slices, ","))]),
            Self::Observe(check) => {
                let (seen, note) = (Given("observed", "pass".into()), "\"WHAT YOU SAW\"");
                ("prove", vec![Given("check", check.to_string()), seen, ToFill("note", note)])
            }
            Self::Recover => ("recover", vec![]),
            Self::RecoverAsSuccessor => ("recover", vec![ToFill("as", "NEW-NAME")]),
            Self::Restore(revision) => {
                ("restore", Vec::from_iter(revision.map(|it| Given("revision", it.to_string()))))
            }
            Self::ShowRoute => ("route show", vec![]),
            Self::EndDispatch(id) => (
                "dispatch update",
                vec![Given("id", id.clone()), Given("state", "returned".into())],
            ),
            Self::Accept { token, remote, name } => {
                let mut flags = vec![Given("token", token.clone())];
                flags.extend(on(remote));
                flags.push(name.as_ref().map_or(your_name, |name| Given("as", shell_word(name))));
                ("transfer accept", flags)
            }
            Self::Take { remote } => {
                let mut flags = vec![ToFill("source", "\"WHERE THE USER SAID SO\"")];
                flags.extend(on(remote));
                flags.push(your_name);
                ("transfer take", flags)
            }
        }
    }
}

impl GitCommand {
    /// What follows `git`.
    fn words(&self) -> String {
        match self {
            Self::Init => "init".into(),
            Self::Pull => "pull".into(),
            Self::Switch(branch) => format!("switch {}", shell_word(branch)),
            Self::Merge(commit) => format!("merge {}", commit.short()),
            Self::ApplyStash(stash) => format!("stash apply {}", shell_word(stash)),
            Self::Finish(Operation::Bisect) => "bisect reset".into(),
            Self::Finish(operation) => format!("{operation} --continue"),
            Self::Add(path) => format!("add {}", shell_word(path)),
            Self::Restore { commit, path } => {
                format!("restore --source={} -- {}", commit.short(), shell_word(path))
            }
            Self::WidenCheckout(folder) => format!("sparse-checkout add {}", shell_word(folder)),
            Self::Untrack(folder) => format!("rm -r --cached {}", shell_word(folder)),
        }
    }
}
