//! Why a project's files cannot be read.

use std::io;

use miette::{Diagnostic, NamedSource, SourceSpan};
use wtk_markdown::UnknownEncoding;
use wtk_model::limits::FILE_BYTES;
use wtk_model::{ErrorCode, HasCode};

use crate::Misnamed;

/// A file that cannot be read. A fault within a readable file is one of the contract's problems.
#[derive(Debug, thiserror::Error, Diagnostic)]
pub enum Error {
    /// The disk failed.
    #[error("cannot read {path}: {source}")]
    #[diagnostic(help("check that you may read it, then try again"))]
    Io {
        /// The file or folder.
        path: String,
        /// What the system said.
        source: io::Error,
    },
    /// A file is past the size limit.
    #[error("{path} is larger than the limit of {} MiB", FILE_BYTES >> 20)]
    #[diagnostic(help("move its history to another file"))]
    TooLarge {
        /// The file.
        path: String,
    },
    /// A folder, pipe or device stands where a file belongs.
    #[error("{path} is not a regular file")]
    #[diagnostic(help("put a Markdown file in its place"))]
    NotAFile {
        /// Its path.
        path: String,
    },
    /// A file is in an encoding that we would garble.
    #[error("cannot read {path}: {encoding}")]
    #[diagnostic(forward(encoding))]
    Encoding {
        /// The file.
        path: String,
        /// What it seems to be.
        encoding: UnknownEncoding,
    },
    /// A file or folder has a name under which it is not read.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Misnamed(#[from] Misnamed),
    /// A path that was given as a plan is none.
    #[error("there is no plan at {path}: {why}")]
    #[diagnostic(help("{help}"))]
    NoPlan {
        /// The path.
        path: String,
        /// What is there instead.
        why: &'static str,
        /// What was looked for, or what to give instead.
        help: String,
    },
    /// The settings are wrong.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Settings(Box<BadSetting>),
}

impl HasCode for Error {
    fn error_code(&self) -> ErrorCode {
        match self {
            Self::Io { .. } => ErrorCode::ReadFailed,
            Self::TooLarge { .. } => ErrorCode::FileTooLarge,
            Self::NotAFile { .. } => ErrorCode::NotAFile,
            Self::Encoding { .. } => ErrorCode::UnknownEncoding,
            Self::Misnamed(..) => ErrorCode::Misnamed,
            Self::NoPlan { .. } => ErrorCode::NoPlan,
            Self::Settings(..) => ErrorCode::BadSetting,
        }
    }

    fn planning_file(&self) -> Option<&str> {
        match self {
            Self::Io { path, .. }
            | Self::TooLarge { path }
            | Self::NotAFile { path }
            | Self::Encoding { path, .. } => Some(path),
            Self::Misnamed(misnamed) => Some(misnamed.path()),
            Self::NoPlan { .. } | Self::Settings(_) => None,
        }
    }
}

impl Error {
    /// What `source`, from [`Files::read`](crate::Files::read), means for the file at `path`.
    pub fn reading(path: &str, source: io::Error) -> Self {
        let path = path.to_owned();
        match source.kind() {
            io::ErrorKind::FileTooLarge => Self::TooLarge { path },
            io::ErrorKind::InvalidInput => Self::NotAFile { path },
            _ => Self::Io { path, source },
        }
    }
}

/// A fault in the settings file.
#[derive(Debug, thiserror::Error, Diagnostic)]
#[error("{}: {problem}", file.name())]
#[diagnostic(help(
    "the one setting is `state_file = \"docs/STATE.md\"`, a Markdown file in the project"
))]
pub struct BadSetting {
    pub(crate) problem: String,
    #[source_code]
    pub(crate) file: NamedSource<String>,
    #[label("here")]
    pub(crate) place: Option<SourceSpan>,
}
