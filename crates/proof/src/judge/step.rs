//! One pipeline of the line as it runs: what it started, and what it printed.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::commands::Command;
use super::fault::Fault;
use super::summary::{Reading, SummaryReader};
use crate::programs::Program;
use crate::runners::{ADVICE, Role, Seen, Summary};
use crate::script::{Destination, Unwatched};

/// How many lines at the start of the output are searched for the command that a script runs.
const OPENING: usize = 8;
const LONGEST_OPENING_LINE: usize = 1000;
/// A loop can start any number of commands, and name any number of files.
pub(super) const MOST: usize = 10_000;

/// A count of passed tests that a command has to show.
pub(super) struct Due {
    /// The fault if it shows none.
    pub(super) fault: Fault,
    pub(super) is_background: bool,
    /// For `npm test` and its kin, where their output goes.
    script_output: Option<Destination>,
}

#[derive(Default)]
pub(super) struct Step {
    reader: SummaryReader,
    opening: Vec<String>,
    dues: Vec<Due>,
    named_files: BTreeSet<PathBuf>,
    /// The last role among its commands that is neither a reader's nor a chore's.
    role: Option<Role>,
    has_fallback: bool,
    /// Whether it shows only some lines, so that a sound report may look broken.
    is_excerpt: bool,
}

/// A step that is over.
pub(super) struct EndedStep {
    pub(super) reading: Reading,
    pub(super) dues: Vec<Due>,
    pub(super) named_files: BTreeSet<PathBuf>,
    /// None if it only showed or tidied what was there.
    pub(super) role: Option<Role>,
}

impl Step {
    pub(super) fn start(&mut self, command: &Command<'_>, files: BTreeSet<PathBuf>) {
        // A file that is appended to may hold the results of an older run.
        if !command.program().appends() && self.named_files.len() < MOST {
            self.named_files.extend(files);
        }
        if !command.program().is_chore() && !self.role.is_some_and(Role::runs_tests) {
            self.role = Some(command.role);
        }
        self.is_excerpt |= command.program().picks_lines();
        if self.dues.len() < MOST {
            self.dues.extend(due(command));
        }
    }

    /// Its runner failed, and `||` has another that is to answer in its place.
    pub(super) fn fall_back(&mut self) {
        self.dues.pop();
        self.has_fallback = true;
    }

    /// Gives the results of the tests in a report that `line` ends.
    pub(super) fn read(&mut self, line: &str) -> Option<String> {
        if self.opening.len() < OPENING {
            self.opening.push(line.chars().take(LONGEST_OPENING_LINE).collect());
        }
        self.reader.read(line)
    }

    pub(super) fn end(self) -> EndedStep {
        let Self { reader, opening, mut dues, named_files, role, has_fallback, is_excerpt } = self;
        let mut reading = reader.finish();
        reading.has_broken_report &= !is_excerpt;
        let may_run_none = has_fallback || matches!(role, Some(Role::Build));
        let counts_nothing = may_run_none && reading.summary.passes == 0;
        if (counts_nothing || matches!(role, Some(Role::Preparation)))
            && !reading.summary.has_failure
        {
            reading.summary = Summary::default();
        }

        match reading.summary.seen {
            Seen::Nothing => {
                dues.retain(|due| !due.script_output.is_some_and(|it| ran_own_tests(&opening, it)));
            }
            Seen::Start if dues.is_empty() && role.is_some() => {
                let fault = Fault::NoCountAfterStart;
                dues.push(Due { fault, is_background: false, script_output: None });
            }
            Seen::Start | Seen::Result => {}
        }
        EndedStep { reading, dues, named_files, role }
    }
}

fn due(command: &Command<'_>) -> Option<Due> {
    let context = command.site.context;
    let (fault, script_output) = match command.role {
        // The line's own test of the output stands in for a count.
        _ if context.output >= Destination::Test => return None,
        Role::Runner(runner) => (Fault::NoCount(command.name(), runner.advice), None),
        Role::Script => (Fault::NoCount(command.name(), ADVICE), Some(context.output)),
        _ => match unwatched_script(command)? {
            Unwatched { may_hide_failure: true, .. } => (Fault::Unwatched(command.name()), None),
            Unwatched { has_runner: true, .. } => (Fault::NoCount(command.name(), ADVICE), None),
            _ => return None,
        },
    };
    Some(Due { fault, is_background: context.is_background, script_output })
}

/// A script in the command's words that has no marks, as in `docker run app sh -c SCRIPT`.
fn unwatched_script(command: &Command<'_>) -> Option<Unwatched> {
    if command.site.has_watched_script || command.program().is_reader() {
        return None;
    }
    let mut tails = (0..command.words.len()).map(|start| &command.words[start..]);
    Some(Unwatched::guess(&tails.find_map(wtk_shell::inline_script)?.text))
}

/// Whether `npm test` or `make test` ran a program that we do not know, whose exit code is then all
/// that there is. `opening` is the start of their output, where most say what they run.
fn ran_own_tests(opening: &[String], output: Destination) -> bool {
    let announced =
        |line: &str| line.strip_prefix("> ").or(line.strip_prefix("$ ")).map(str::to_owned);
    let commands = |line: &str| wtk_shell::started_commands(line).unwrap_or_default();
    let mut scripts = opening.iter().map(|line| announced(line).unwrap_or_else(|| line.clone()));
    if scripts.any(|it| commands(&it).iter().any(|it| matches!(Role::of(it), Role::Runner(_)))) {
        return false;
    }

    let does_work = |words: &Vec<String>| {
        !matches!(Program::of(words).name, ":" | "echo" | "exit" | "printf" | "true")
    };
    match opening.iter().filter_map(|line| announced(line)).next_back() {
        Some(script) => commands(&script).iter().any(does_work),
        // A pipe or a file may have taken the line that names a runner.
        None if output != Destination::Shown => false,
        None => opening.iter().any(|line| !line.starts_with("make") && !line.starts_with("echo ")),
    }
}
