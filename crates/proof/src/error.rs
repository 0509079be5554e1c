//! What can go wrong around a command.

use std::io;
use std::path::{Path, PathBuf};

use wtk_model::{ErrorCode, HasCode};

/// A failure of the system, never of the input: whatever a command does is a
/// [`JobResult`](crate::JobResult).
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum Error {
    /// The log could not be made or written.
    #[error("cannot write the log {}: {source}", path.display())]
    #[diagnostic(help("check the folder's permissions and the free space"))]
    Log {
        /// The log's path.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// The shell did not start.
    #[error("cannot start /bin/sh in {}: {source}", dir.display())]
    #[diagnostic(help("check that the folder exists and can be entered"))]
    Start {
        /// The working directory.
        dir: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// Reading the output or waiting for the command failed.
    #[error("lost track of the running command: {0}")]
    #[diagnostic(help("the command was ended; run it again"))]
    Watch(#[source] io::Error),
    /// A signal handler could not be installed.
    #[error("cannot listen for Ctrl-C: {0}")]
    #[diagnostic(help("run it where a program may handle signals"))]
    Signals(#[source] io::Error),
}

impl HasCode for Error {
    fn error_code(&self) -> ErrorCode {
        match self {
            Self::Log { .. } => ErrorCode::ProofLog,
            Self::Start { .. } => ErrorCode::ProofStart,
            Self::Watch(..) => ErrorCode::ProofWatch,
            Self::Signals(..) => ErrorCode::ProofSignals,
        }
    }

    fn path(&self) -> Option<&Path> {
        match self {
            Self::Log { path, .. } | Self::Start { dir: path, .. } => Some(path),
            Self::Watch(_) | Self::Signals(_) => None,
        }
    }
}
