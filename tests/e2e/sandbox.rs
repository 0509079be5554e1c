//! A scratch folder in which programs see nothing of the machine around them.
//!
//! ```ignore
//! let project = Sandbox::lean();
//! project.ok("checkpoint --next 'Add the cancellation case'");
//! project.append(SOURCE, "jitter=on\n");
//! project.recover().verdict("ready").finds(&["worktree-changed"]);
//! ```
//!
//! Arguments are one text, split into words as a shell would with no expansion, or a list of words.

mod files;
mod fixtures;
mod git;
mod output;
mod restricted;

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::{env, fs};

use tempfile::TempDir;

pub(crate) use self::files::only_inserts;
pub(crate) use self::fixtures::*;
pub(crate) use self::output::{Output, Running, texts};
pub(crate) use self::restricted::Restricted;

/// The binary under test.
pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_wtk-handoff");

/// A working folder and an environment. Copies, clones and worktrees share one scratch folder,
/// which is removed with the last of them.
#[derive(Clone)]
pub(crate) struct Sandbox {
    scratch: Arc<TempDir>,
    dir: PathBuf,
    env: Vec<(OsString, OsString)>,
}

impl Sandbox {
    /// An empty folder named `app`, in no Git repository.
    pub(crate) fn without_git() -> Self {
        // Programs report resolved paths, and the temporary folder may be behind a link.
        let scratch = TempDir::new_in(env::temp_dir().canonicalize().unwrap()).unwrap();
        let sandbox = Self { dir: PathBuf::new(), scratch: Arc::new(scratch), env: Vec::new() };
        fs::create_dir(sandbox.home()).unwrap();
        sandbox.beside("app")
    }

    /// The folder that holds the project, the home folder and all clones.
    pub(crate) fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// What `$HOME` is.
    pub(crate) fn home(&self) -> PathBuf {
        self.scratch().join("home")
    }

    /// The working folder.
    pub(crate) fn dir(&self) -> &Path {
        &self.dir
    }

    /// This sandbox, working in `folder`, which is created if need be.
    pub(crate) fn inside(&self, folder: impl AsRef<Path>) -> Self {
        let dir = self.path(folder);
        fs::create_dir_all(&dir).unwrap();
        Self { dir, ..self.clone() }
    }

    /// This sandbox, working in the folder `name` beside the project.
    pub(crate) fn beside(&self, name: &str) -> Self {
        self.inside(self.scratch().join(name))
    }

    /// This sandbox with one more environment variable.
    pub(crate) fn with_env(&self, name: &str, value: impl AsRef<OsStr>) -> Self {
        let mut sandbox = self.clone();
        sandbox.env.push((name.into(), value.as_ref().into()));
        sandbox
    }

    /// Any program, ready to start here with no input and its output captured.
    pub(crate) fn command(&self, program: &str, args: impl Args) -> Command {
        let own = Path::new(BINARY).parent().unwrap().to_owned();
        let others = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([own].into_iter().chain(env::split_paths(&others))).unwrap();
        let mut command = Command::new(program);
        command.args(args.words()).current_dir(&self.dir).env_clear();
        command.env("PATH", path).env("HOME", self.home());
        command.env("GIT_CEILING_DIRECTORIES", self.scratch()).envs(git::ENVIRONMENT);
        command.envs(self.env.iter().cloned());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Starts the binary and does not wait for it.
    pub(crate) fn spawn(&self, args: impl Args) -> Running {
        Running::start(&mut self.command(BINARY, args))
    }

    /// Runs the binary, whatever its exit code.
    pub(crate) fn run(&self, args: impl Args) -> Output {
        self.spawn(args).wait()
    }

    /// Runs the binary, which must exit 0.
    #[track_caller]
    pub(crate) fn ok(&self, args: impl Args) -> Output {
        self.run(args).exits(0)
    }

    /// Runs the binary with `--json`, whatever its exit code.
    pub(crate) fn json(&self, args: impl Args) -> Output {
        self.run([vec!["--json".to_owned()], args.words()].concat())
    }

    /// Runs `recover --json`, whatever its verdict.
    pub(crate) fn recover(&self) -> Output {
        self.json("recover")
    }

    /// Runs the binary with `input` on stdin, whatever its exit code.
    pub(crate) fn feed(&self, args: impl Args, input: impl AsRef<[u8]>) -> Output {
        let mut running = Running::start(self.command(BINARY, args).stdin(Stdio::piped()));
        let (mut stdin, input) = (running.child.stdin.take().unwrap(), input.as_ref());
        std::thread::scope(|scope| {
            // The binary may refuse the input before it has read all of it.
            scope.spawn(move || stdin.write_all(input).ok());
            running.wait()
        })
    }

    /// Runs the binary with `--json`. It must give this exit and error code, and change no byte.
    #[track_caller]
    pub(crate) fn refuses(&self, args: impl Args, exit: i32, code: &str) -> Output {
        let before = self.snapshot();
        let output = self.json(args).exits(exit).has("/error/code", code);
        before.assert_unchanged();
        output
    }

    /// Runs `script` with `sh`, whatever its exit code. The binary is on the path.
    pub(crate) fn sh(&self, script: &str) -> Output {
        Running::start(&mut self.command("sh", ["-c", script])).wait()
    }

    /// Runs the repair that `output` gives for the finding `code`, with each placeholder in lower
    /// case. It must exit 0.
    #[track_caller]
    pub(crate) fn repair(&self, output: &Output, code: &str) -> Output {
        let finding = output.finding(code);
        let mut repair = finding["repair"].as_str().unwrap().to_owned();
        for placeholder in texts(&finding["placeholders"]).into_iter().filter(|it| *it != "$EDITOR")
        {
            assert!(repair.contains(placeholder), "{finding}");
            repair = repair.replace(placeholder, &placeholder.to_lowercase());
        }
        self.sh(&repair).exits(0)
    }
}

/// A program's arguments.
pub(crate) trait Args {
    fn words(self) -> Vec<String>;
}

impl Args for &str {
    fn words(self) -> Vec<String> {
        shlex::split(self).unwrap_or_else(|| panic!("unbalanced quotes in: {self}"))
    }
}

impl Args for String {
    fn words(self) -> Vec<String> {
        self.as_str().words()
    }
}

impl<T: AsRef<str>> Args for &[T] {
    fn words(self) -> Vec<String> {
        self.iter().map(|word| word.as_ref().to_owned()).collect()
    }
}

impl<T: AsRef<str>, const N: usize> Args for [T; N] {
    fn words(self) -> Vec<String> {
        self[..].words()
    }
}

impl<T: AsRef<str>> Args for Vec<T> {
    fn words(self) -> Vec<String> {
        self[..].words()
    }
}
