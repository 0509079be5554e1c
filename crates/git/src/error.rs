//! What can go wrong.

use std::io;
use std::path::{Path, PathBuf};

use wtk_model::{ErrorCode, HasCode, ObjectId};

/// A failure of Git, the disk or a remote. Only [`Error::UnknownRemote`] is bad input.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum Error {
    /// There is no `git` program.
    #[error("the `git` program was not found")]
    #[diagnostic(help("install Git, or add its folder to PATH"))]
    GitMissing,

    /// Git failed, or answered in a way that we cannot read.
    #[error("`git {command}` failed: {reason}")]
    #[diagnostic(help("mend what Git reports, then run the command again"))]
    Git {
        /// Git's subcommand.
        command: &'static str,
        /// What Git said.
        reason: String,
    },

    /// A file could not be read or made.
    #[error("cannot use {}: {source}", path.display())]
    #[diagnostic(help("check that it exists and that you may use it"))]
    Io {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },

    /// A `.git` file leads nowhere.
    #[error("{} does not lead to a Git repository", .0.display())]
    #[diagnostic(help("if the repository was moved, run `git worktree repair` in it"))]
    BrokenLink(PathBuf),

    /// An object is absent or damaged.
    #[error("this clone cannot read the Git object {0}")]
    #[diagnostic(help("fetch it if the clone is partial or shallow; otherwise run `git fsck`"))]
    MissingObject(ObjectId),

    /// The repository has no remote of that name.
    #[error("this repository has no remote named `{0}`")]
    #[diagnostic(help("`git remote` lists the names"))]
    UnknownRemote(String),

    /// A remote is out of reach, or refused.
    #[error("the remote `{remote}` is out of reach or refused: {reason}")]
    #[diagnostic(help(
        "check that `git push` reaches it without a prompt, then run the command again"
    ))]
    Remote {
        /// The remote's name.
        remote: String,
        /// What Git said.
        reason: String,
    },

    /// A remote was reached, and would not store our ref.
    #[error("the remote `{remote}` refuses to store a ref under refs/wtk-handoff/: {reason}")]
    #[diagnostic(help(
        "some servers accept only branches and tags; have this one allow refs/wtk-handoff/*, or \
         name another remote"
    ))]
    RefRefused {
        /// The remote's name.
        remote: String,
        /// What Git said.
        reason: String,
    },
}

impl HasCode for Error {
    fn error_code(&self) -> ErrorCode {
        match self {
            Self::GitMissing => ErrorCode::GitMissing,
            Self::Git { .. } => ErrorCode::GitFailed,
            Self::Io { .. } => ErrorCode::GitIo,
            Self::BrokenLink(..) => ErrorCode::GitLinkBroken,
            Self::MissingObject(..) => ErrorCode::GitObjectMissing,
            Self::UnknownRemote(..) => ErrorCode::UnknownRemote,
            Self::Remote { .. } | Self::RefRefused { .. } => ErrorCode::RemoteFailed,
        }
    }

    fn path(&self) -> Option<&Path> {
        match self {
            Self::Io { path, .. } => Some(path),
            _ => None,
        }
    }
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }

    pub(crate) fn garbled(command: &'static str) -> Self {
        Self::Git { command, reason: "its output has an unknown form".to_owned() }
    }
}

/// Turns an object that this clone lacks into an unknown answer.
pub(crate) fn if_present<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::MissingObject(_)) => Ok(None),
        other => other.map(Some),
    }
}
