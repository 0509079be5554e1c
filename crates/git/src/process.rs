//! Runs the user's `git`, aimed at one checkout whatever the environment says.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write as _};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::{env, thread};

use wtk_platform::path;

use crate::{Error, Result};

/// Variables that aim Git elsewhere or change how it reads arguments. Git's hooks set several.
const INHERITED: [&str; 15] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_ATTR_SOURCE",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GLOB_PATHSPECS",
    "GIT_GRAFT_FILE",
    "GIT_ICASE_PATHSPECS",
    "GIT_INDEX_FILE",
    "GIT_LITERAL_PATHSPECS",
    "GIT_NAMESPACE",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
];

/// Settings under which Git looks at the files themselves, and runs no hook.
const SETTINGS: [&str; 8] = [
    "core.checkStat=default",
    // Empty, because Git before 2.35 would run a program named `false`.
    "core.fsmonitor=",
    "core.hooksPath=/dev/null",
    "core.ignoreStat=false",
    "core.safecrlf=false",
    "core.splitIndex=false",
    "core.trustctime=true",
    "sparse.expectFilesOutsideOfPatterns=false",
];

/// Input up to this size fits in any pipe, so writing it cannot wait for the reader.
const PIPE_BYTES: usize = 4096;

/// A Git command that is being put together.
pub(crate) struct Git {
    command: Command,
    name: &'static str,
}

impl Git {
    /// A command that stays on this machine: a partial clone fetches nothing for it.
    pub(crate) fn local(root: &Path, name: &'static str) -> Self {
        // We set the time of our copy of the index, and an untracked cache in it would trust that.
        Self::new(root, name, &["core.untrackedCache=false".into()]).offline()
    }

    /// `git status`, with the user's untracked cache, and with the built-in monitor if one runs.
    pub(crate) fn status(root: &Path, has_monitor: bool) -> Self {
        let settings = Vec::from_iter(has_monitor.then(|| "core.fsmonitor=true".into()));
        Self::new(root, "status", &settings).offline()
    }

    fn offline(self) -> Self {
        self.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "")
    }

    /// A command that may reach a remote, and fails where it would ask at the terminal. A program
    /// that the user has named to answer for them is still run.
    pub(crate) fn remote(root: &Path, name: &'static str, settings: &[OsString]) -> Self {
        let askpass = env::var_os("SSH_ASKPASS").filter(|program| !program.is_empty());
        Self::new(root, name, settings)
            .env("GIT_TERMINAL_PROMPT", "0")
            .env("GCM_INTERACTIVE", "never")
            .env("SSH_ASKPASS", askpass.unwrap_or_else(|| "false".into()))
            .env("SSH_ASKPASS_REQUIRE", "force")
    }

    fn new(root: &Path, name: &'static str, settings: &[OsString]) -> Self {
        let mut command = Command::new("git");
        for variable in INHERITED {
            command.env_remove(variable);
        }
        #[cfg(test)]
        crate::tests::isolate(&mut command);
        // Naming the Git directory as well would switch off Git's check of who owns it.
        command.env("GIT_WORK_TREE", root).arg("-C").arg(root);
        command.args(["--no-optional-locks", "--no-replace-objects"]);
        for setting in SETTINGS.iter().map(OsStr::new).chain(settings.iter().map(AsRef::as_ref)) {
            command.arg("-c").arg(setting);
        }
        command.arg(name);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self { command, name }
    }

    pub(crate) fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub(crate) fn args(mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    /// Limits the command to these paths, which are no patterns.
    pub(crate) fn paths(self, paths: impl IntoIterator<Item: AsRef<[u8]>>) -> Self {
        let literal = |path: &[u8]| path::from_bytes(&[b":(literal)", path].concat()).to_owned();
        self.arg("--").args(paths.into_iter().map(|path| literal(path.as_ref())))
    }

    pub(crate) fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// For a command that runs long, with nobody to drain its warnings.
    pub(crate) fn without_warnings(mut self) -> Self {
        self.command.stderr(Stdio::null());
        self
    }

    pub(crate) fn spawn(mut self) -> Result<Running> {
        match self.command.spawn() {
            Ok(child) => Ok(Running { child: Some(child), name: self.name }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(Error::GitMissing),
            Err(error) => Err(Error::Git { command: self.name, reason: error.to_string() }),
        }
    }

    /// Runs the command and gives its output.
    pub(crate) fn run(self) -> Result<Vec<u8>> {
        self.spawn()?.finish(b"")
    }

    /// Runs a command whose exit code 1 means "no".
    pub(crate) fn ask(self) -> Result<Option<Vec<u8>>> {
        self.spawn()?.answer(b"")
    }
}

/// A Git process, which ends with this value at the latest.
#[derive(Debug)]
pub(crate) struct Running {
    child: Option<Child>,
    name: &'static str,
}

impl Running {
    /// Gives the process its input, and waits for its output.
    pub(crate) fn finish(self, input: &[u8]) -> Result<Vec<u8>> {
        let command = self.name;
        self.answer(input)?
            .ok_or_else(|| Error::Git { command, reason: "it gave no reason".to_owned() })
    }

    /// As [`Running::finish`], but a silent exit with code 1 is the answer "no".
    pub(crate) fn answer(mut self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let command = self.name;
        let failed = |reason| Error::Git { command, reason };
        let mut child = self.child.take().ok_or_else(|| Error::garbled(command))?;
        let stdin = child.stdin.take();
        // A write fails only if Git has quit, and then its exit code tells why.
        let feed = move || drop(stdin.map(|mut stdin| stdin.write_all(input)));
        let output = thread::scope(|scope| {
            if input.len() <= PIPE_BYTES {
                feed();
            } else {
                scope.spawn(feed);
            }
            child.wait_with_output()
        })
        .map_err(|error| failed(error.to_string()))?;

        match (output.status.code(), String::from_utf8_lossy(&output.stderr).trim()) {
            (Some(0), _) => Ok(Some(output.stdout)),
            (Some(1), said) if said.lines().all(is_advice) => Ok(None),
            (_, "") => Err(failed(output.status.to_string())),
            (_, said) => Err(failed(said.to_owned())),
        }
    }

    /// The process's own pipes, for a conversation.
    pub(crate) fn pipes(&mut self) -> Option<(ChildStdin, ChildStdout)> {
        let child = self.child.as_mut()?;
        child.stdin.take().zip(child.stdout.take())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

fn is_advice(line: &str) -> bool {
    line.starts_with("warning:") || line.starts_with("hint:")
}

/// The records of an output in which each ends with `terminator`.
pub(crate) fn records(output: &[u8], terminator: u8) -> impl Iterator<Item = &[u8]> {
    output.split(move |&byte| byte == terminator).filter(|record| !record.is_empty())
}

pub(crate) fn split_once(bytes: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    memchr::memchr(separator, bytes).map(|at| (&bytes[..at], &bytes[at + 1..]))
}

/// Quotes a path in the way that Git reads from a line of text.
pub(crate) fn quoted(path: &[u8]) -> Vec<u8> {
    let mut line = vec![b'"'];
    for &byte in path {
        if byte.is_ascii_control() || matches!(byte, b'"' | b'\\') {
            line.extend(format!("\\{byte:03o}").bytes());
        } else {
            line.push(byte);
        }
    }
    line.push(b'"');
    line
}
