//! A throwaway Git project, in which commands see nothing of the user's own settings or home.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result};
use serde_json::Value;

use crate::files;
use crate::process::Run as _;

/// Git's upkeep is off because it would go on in the background, under a benchmark or a clean-up.
const GIT_CONFIG: &str = "\
[user]
name = wtk-handoff
email = wtk-handoff@example.com
[init]
defaultBranch = main
[gc]
auto = 0
[maintenance]
auto = false
";

#[derive(Clone)]
pub(crate) struct Project {
    pub(crate) root: PathBuf,
    pub(crate) home: PathBuf,
    pub(crate) binary: PathBuf,
    /// The `PATH` of its commands.
    pub(crate) path: OsString,
}

impl Project {
    /// The project that [`Project::create`] makes, or made, in `folder`.
    pub(crate) fn at(folder: &Path, binary: &Path) -> Self {
        Self {
            root: folder.join("app"),
            home: folder.join("home"),
            binary: binary.to_owned(),
            path: env::var_os("PATH").unwrap_or_default(),
        }
    }

    /// Makes an empty repository and a home for it in `folder`.
    pub(crate) fn create(folder: &Path, binary: &Path) -> Result<Self> {
        let project = Self::at(folder, binary);
        files::write(&project.home.join(".gitconfig"), GIT_CONFIG)?;
        fs::create_dir(&project.root)?;
        project.git("init")?.read()?;
        Ok(project)
    }

    /// Any program, with arguments quoted as in a shell.
    pub(crate) fn command(&self, program: impl AsRef<OsStr>, arguments: &str) -> Result<Command> {
        let words = shlex::split(arguments).with_context(|| format!("bad quotes: {arguments}"))?;
        let mut command = Command::new(program);
        command.args(words).current_dir(&self.root).stdin(Stdio::null());
        command
            .env_clear()
            .env("HOME", &self.home)
            .env("PATH", &self.path)
            .env("GIT_CONFIG_NOSYSTEM", "1");
        for name in ["TERM", "NO_COLOR"] {
            command.envs(env::var_os(name).map(|value| (name, value)));
        }
        Ok(command)
    }

    pub(crate) fn git(&self, arguments: &str) -> Result<Command> {
        self.command("git", arguments)
    }

    pub(crate) fn handoff(&self, arguments: &str) -> Result<Command> {
        self.command(&self.binary, arguments)
    }

    /// The result of a `wtk-handoff` command that must exit with `code`.
    pub(crate) fn json(&self, arguments: &str, code: i32) -> Result<Value> {
        let text = self.handoff(arguments)?.arg("--json").read_with_exit(code)?;
        serde_json::from_str(&text).with_context(|| format!("`{arguments}` printed no JSON"))
    }

    pub(crate) fn write(&self, path: &str, text: impl AsRef<[u8]>) -> Result<()> {
        files::write(&self.root.join(path), text)
    }

    pub(crate) fn commit(&self, message: &str) -> Result<()> {
        self.git("add --all")?.read()?;
        self.git("commit --message")?.arg(message).read().map(drop)
    }
}
