//! How a repair is spelled for a POSIX shell.

use std::fmt::{self, Display, Formatter};

use serde::{Serialize, Serializer};

use super::{GitCommand, Repair, Taker, TaskCommand};
use crate::words::{joined, shell_word};
use crate::{Operation, Placeholder};

/// The user's editor, which only they can name.
const EDITOR: &str = "$EDITOR";

impl Serialize for Repair {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Display for Repair {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line(None))
    }
}

impl Repair {
    /// The texts in the printed repair that stand for something to fill in.
    pub fn placeholders(&self) -> Vec<String> {
        match self {
            Self::Task { command, .. } => {
                let to_fill = command.words().1.into_iter().filter_map(|flag| match flag {
                    Flag::ToFill(_, placeholder) => Some(placeholder.to_string()),
                    Flag::Switch(_) | Flag::Given(..) => None,
                });
                to_fill.collect()
            }
            Self::AfterInit(repair) | Self::In(_, repair) => repair.placeholders(),
            Self::Edit(_) => vec![EDITOR.into()],
            _ => Vec::new(),
        }
    }

    /// The command line, to be run outside `folder` if one is given.
    fn line(&self, folder: Option<&str>) -> String {
        let program = |name: &str| match folder {
            Some(folder) => format!("{name} -C {}", path_word(folder)),
            None => name.to_owned(),
        };
        let file = |path: &String| match folder {
            Some(folder) => path_word(&format!("{folder}/{path}")),
            None => path_word(path),
        };
        match self {
            Self::Task { argument, command } => {
                let (verb, flags) = command.words();
                let start = format!("{} {verb} {argument}", program("wtk-handoff"));
                joined([start].into_iter().chain(flags.iter().map(Flag::to_string)), " ")
            }
            Self::Git(command) => format!("{} {}", program("git"), command.words()),
            Self::AfterInit(repair) => {
                format!("{} init && {}", program("git"), repair.line(folder))
            }
            Self::ListJjWorkspaces => match folder {
                Some(folder) => format!("jj -R {} workspace list", path_word(folder)),
                None => "jj workspace list".to_owned(),
            },
            Self::Edit(path) => format!("\"{EDITOR}\" {}", file(path)),
            Self::AllowReading(path) => format!("chmod u+r {}", file(path)),
            Self::Read(path) => format!("cat {}", file(path)),
            Self::ReadLogs(logs) => format!("tail -n 60 {}", joined(logs.iter().map(file), " ")),
            Self::Show(reference) => {
                format!("{} show {}", program("wtk-handoff"), shell_word(reference))
            }
            Self::In(folder, repair) => repair.line(Some(folder)),
        }
    }
}

/// `path` as an argument that no program takes for a flag.
fn path_word(path: &str) -> String {
    if path.starts_with('-') { shell_word(&format!("./{path}")) } else { shell_word(path) }
}

/// A flag of one of our commands.
enum Flag {
    /// One that takes no value.
    Switch(&'static str),
    /// One whose value is known, and is spelled for a shell.
    Given(&'static str, String),
    /// One whose value only the reader can give.
    ToFill(&'static str, Placeholder),
}

impl Display for Flag {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(name) => write!(f, "--{name}"),
            Self::Given(name, value) if value.trim_start_matches('\'').starts_with('-') => {
                write!(f, "--{name}={value}")
            }
            Self::Given(name, value) => write!(f, "--{name} {value}"),
            Self::ToFill("as", placeholder) => write!(f, "--as {placeholder}"),
            Self::ToFill(name, placeholder) => write!(f, "--{name} \"{placeholder}\""),
        }
    }
}

impl Taker {
    /// `flags`, and then those that say who takes the step and where.
    fn after(&self, mut flags: Vec<Flag>) -> Vec<Flag> {
        flags.extend(self.remote.iter().map(|remote| Flag::Given("remote", shell_word(remote))));
        flags.push(match &self.name {
            Some(name) => Flag::Given("as", shell_word(name)),
            None => Flag::ToFill("as", Placeholder::YourName),
        });
        flags
    }
}

impl TaskCommand {
    /// The subcommand, and the flags that follow the task.
    fn words(&self) -> (&'static str, Vec<Flag>) {
        use Flag::{Given, Switch, ToFill};

        let next = ToFill("next", Placeholder::NextAction);
        let other_work = ToFill("next", Placeholder::OtherWork);
        let objective = ToFill("objective", Placeholder::Objective);
        let because = |placeholder| ToFill("because", placeholder);
        let drop = |id: &dyn ToString| Given("drop", id.to_string());
        let independent_of = |ids| Given("independent-of", joined(ids, ","));
        let checkpoint = |flags| ("checkpoint", flags);

        match self {
            Self::Checkpoint => checkpoint(vec![]),
            Self::Follow(path) => checkpoint(vec![Given("plan", path_word(path))]),
            Self::SetNext => checkpoint(vec![next]),
            Self::SetObjective => checkpoint(vec![objective]),
            Self::Start => checkpoint(vec![objective, next]),
            Self::Review => checkpoint(vec![ToFill("review", Placeholder::Review)]),
            Self::Finish => checkpoint(vec![Switch("done")]),
            Self::GoOnDespite(code) => {
                checkpoint(vec![Given("accept", code.to_string()), because(Placeholder::Why)])
            }
            Self::GiveUp => checkpoint(vec![Switch("done"), because(Placeholder::Why)]),
            Self::SetIndependent(ids) => checkpoint(vec![independent_of(ids)]),
            Self::DoOtherWork(ids) => checkpoint(vec![other_work, independent_of(ids)]),
            Self::HeedDenial(id) => {
                checkpoint(vec![drop(id), Given("because", "\"Denied\"".into()), other_work])
            }
            Self::Forget(id) => checkpoint(vec![drop(&id.to_string()), because(Placeholder::Why)]),
            Self::Release(id) => checkpoint(vec![drop(id), because(Placeholder::HowReleased)]),
            Self::CleanUp(id) => checkpoint(vec![drop(id), because(Placeholder::HowTurnedOff)]),
            Self::Replace { id, because } => checkpoint(vec![
                drop(id),
                Given("because", format!("\"{because}\"")),
                ToFill(id.kind.flag(), Placeholder::WhatHolds),
            ]),
            Self::Approve { id, covers } => {
                let source = ToFill("source", Placeholder::WhereApproved);
                let mut flags = vec![Given("id", id.clone()), source];
                flags.extend(covers.iter().map(|path| Given("covers", shell_word(path))));
                ("approve", flags)
            }
            Self::Prove(checks) => ("prove", vec![Given("check", joined(checks, ","))]),
            Self::ProveAll => ("prove", vec![]),
            Self::ProveSlices(slices) => ("prove", vec![Given("slice", joined(slices, ","))]),
            Self::Observe(check) => {
                let seen = Given("observed", "pass".into());
                let note = ToFill("note", Placeholder::WhatYouSaw);
                ("prove", vec![Given("check", check.to_string()), seen, note])
            }
            Self::Recover => ("recover", vec![]),
            Self::RecoverAsSuccessor => ("recover", vec![ToFill("as", Placeholder::NewName)]),
            Self::Restore(revision) => {
                ("restore", Vec::from_iter(revision.map(|it| Given("revision", it.to_string()))))
            }
            Self::RestoreWork(remote) => {
                let remote = remote.iter().map(|remote| Given("remote", shell_word(remote)));
                ("restore", [Switch("work")].into_iter().chain(remote).collect())
            }
            Self::ShowRoute => ("route show", vec![]),
            Self::EndDispatch(id, taker) => {
                let flags = vec![Given("id", id.clone()), Given("state", "returned".into())];
                ("dispatch update", taker.after(flags))
            }
            Self::Accept(token, taker) => {
                ("transfer accept", taker.after(vec![Given("token", token.clone())]))
            }
            Self::Abort(taker) => {
                ("transfer abort", taker.after(vec![ToFill("reason", Placeholder::Why)]))
            }
            Self::Take(taker) => {
                ("transfer take", taker.after(vec![ToFill("source", Placeholder::WhereSaid)]))
            }
        }
    }
}

impl GitCommand {
    /// What follows `git`.
    fn words(&self) -> String {
        match self {
            Self::Init => "init".into(),
            Self::Status => "status --short".into(),
            Self::Pull => "pull".into(),
            Self::Switch(branch) => format!("switch {}", shell_word(branch)),
            Self::Merge(commit) => format!("merge --no-edit {}", commit.short()),
            Self::ApplyStash(stash) => format!("stash apply {}", shell_word(stash)),
            Self::Finish(Operation::Bisect) => "bisect reset".into(),
            Self::Finish(operation) => format!("{operation} --continue"),
            Self::Restore { commit, paths } => {
                let paths = joined(paths.iter().map(|path| shell_word(path)), " ");
                format!("restore --source={} -- {paths}", commit.short())
            }
            Self::WidenCheckout(folder) => format!("sparse-checkout add {}", path_word(folder)),
            Self::Untrack(folder) => format!("rm -r --cached {}", path_word(folder)),
        }
    }
}
