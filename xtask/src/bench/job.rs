//! A command to be timed, and what it must do for its time to count.

use std::cell::Cell;
use std::fs::File;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use serde_json::Value;

use crate::files;
use crate::process::{Run as _, line};
use crate::project::Project;

pub(super) struct Job {
    pub(super) project: Project,
    /// The product, when absent.
    program: Option<&'static str>,
    arguments: String,
    input: Option<PathBuf>,
    cache: Option<PathBuf>,
    expected: Vec<Expect>,
    runs: Cell<u32>,
}

/// A fact about a command's output.
pub(super) enum Expect {
    /// With `--json`, this JSON pointer leads to this value.
    Value(&'static str, Value),
    /// With `--json`, this JSON pointer leads to an array of this length.
    Length(&'static str, usize),
    /// With `--json`, every object of this array has this value under this key, and there is one.
    Every(&'static str, &'static str, &'static str),
    /// With `--json`, some object of this array has this value under this key.
    Any(&'static str, &'static str, &'static str),
    Lines(usize),
    Contains(&'static str),
    Exactly(&'static str),
}

impl Job {
    /// A run of the product. `{run}` in `arguments` is different each time.
    pub(super) fn handoff(project: &Project, arguments: &str) -> Self {
        Self {
            project: project.clone(),
            program: None,
            arguments: arguments.to_owned(),
            input: None,
            cache: None,
            expected: Vec::new(),
            runs: Cell::new(0),
        }
    }

    pub(super) fn other(project: &Project, program: &'static str, arguments: &str) -> Self {
        Self { program: Some(program), ..Self::handoff(project, arguments) }
    }

    pub(super) fn expect(mut self, fact: Expect) -> Self {
        self.expected.push(fact);
        self
    }

    /// Gives the command `input` on every run.
    pub(super) fn with_input(self, input: &Value) -> Result<Self> {
        let path = self.project.home.join("input.json");
        files::write(&path, input.to_string())?;
        Ok(Self { input: Some(path), ..self })
    }

    /// Removes the product's private state before every run, and with it any cache.
    pub(super) fn without_state(self) -> Self {
        Self { cache: Some(self.project.root.join(".wtk-handoff")), ..self }
    }

    /// Removes, before every run, the cache of a checkout that has no private state.
    pub(super) fn without_cache(self) -> Self {
        Self { cache: Some(self.project.root.join(".git/wtk-handoff/cache")), ..self }
    }

    /// Removes the saved work before every run, so that each changed file is new to it.
    pub(super) fn without_saved_work(self) -> Self {
        Self { cache: Some(self.project.root.join(".git/wtk-handoff/work")), ..self }
    }

    /// Readies one more run.
    pub(super) fn command(&self) -> Result<Command> {
        let run = self.runs.replace(self.runs.get() + 1);
        let arguments = self.arguments.replace("{run}", &format!("{}.{run}", std::process::id()));
        let mut command = match self.program {
            Some(program) => self.project.command(program, &arguments)?,
            None => self.project.handoff(&arguments)?,
        };
        if let Some(input) = &self.input {
            command.stdin(File::open(input)?);
        }
        if let Some(cache) = &self.cache {
            files::remove_folder(cache)?;
        }
        Ok(command)
    }

    /// Runs the command once, and fails unless it did all that is expected.
    pub(super) fn verify(&self) -> Result<()> {
        let mut command = self.command()?;
        if self.expected.iter().any(Expect::is_about_json) {
            command.arg("--json");
        }
        let output = command.read()?;
        let checked = self.expected.iter().try_for_each(|fact| fact.check(&output));
        checked.with_context(|| format!("`{}` printed\n{output:.2000}\n", line(&command)))
    }
}

impl Expect {
    fn is_about_json(&self) -> bool {
        !matches!(self, Self::Lines(_) | Self::Contains(_) | Self::Exactly(_))
    }

    fn check(&self, output: &str) -> Result<()> {
        let at = |pointer| {
            let found =
                serde_json::from_str::<Value>(output)?.pointer_mut(pointer).map(Value::take);
            found.with_context(|| format!("expected something at {pointer}"))
        };
        let array = |pointer| anyhow::Ok(serde_json::from_value::<Vec<Value>>(at(pointer)?)?);
        match *self {
            Self::Value(pointer, ref value) => {
                ensure!(at(pointer)? == *value, "expected {value} at {pointer}");
            }
            Self::Length(pointer, length) => {
                ensure!(array(pointer)?.len() == length, "expected {length} entries at {pointer}");
            }
            Self::Every(pointer, key, value) => {
                let entries = array(pointer)?;
                let holds = !entries.is_empty() && entries.iter().all(|it| it[key] == value);
                ensure!(holds, "expected every {key} in {pointer} to be {value}");
            }
            Self::Any(pointer, key, value) => {
                let holds = array(pointer)?.iter().any(|it| it[key] == value);
                ensure!(holds, "expected some {key} in {pointer} to be {value}");
            }
            Self::Lines(count) => {
                ensure!(output.lines().count() == count, "expected {count} lines");
            }
            Self::Contains(text) => ensure!(output.contains(text), "expected `{text}`"),
            Self::Exactly(text) => ensure!(output.trim() == text, "expected just `{text}`"),
        }
        Ok(())
    }
}
