//! What can go wrong with stored bytes.

use std::io;
use std::path::{Path, PathBuf};

use miette::Diagnostic;
use wtk_model::{ErrorCode, HasCode};

/// A read or write that did not happen. Whatever was stored before is intact.
#[derive(Debug, thiserror::Error, Diagnostic)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    #[diagnostic(help(
        "nothing was lost; check the permissions and the free space, then run it again"
    ))]
    Io { action: &'static str, path: PathBuf, cause: io::Error },

    #[error("{} is read-only", .0.display())]
    #[diagnostic(help("make it writable with `chmod u+w`, then run it again"))]
    ReadOnly(PathBuf),

    #[error("another writer has held {} for too long", .0.display())]
    #[diagnostic(help(
        "run it again; the lock ends with the process that holds it, so delete nothing"
    ))]
    Busy(PathBuf),

    #[error("{} has a link that leads outside the project or its private folder, or to nothing", .0.display())]
    #[diagnostic(help("replace the link with the real file or folder"))]
    Escapes(PathBuf),

    #[error("{} is larger than the limit of 16 MiB", .0.display())]
    #[diagnostic(help("move what is finished into another file"))]
    TooLarge(PathBuf),

    #[error("{} is not a regular file", .0.display())]
    #[diagnostic(help("move it out of the way"))]
    NotAFile(PathBuf),

    #[error("{} has format version {version}, which is newer than this program", path.display())]
    #[diagnostic(help("upgrade wtk-handoff; the file was left as it is"))]
    Newer { path: PathBuf, version: u64 },
}

impl HasCode for Error {
    fn error_code(&self) -> ErrorCode {
        match self {
            Self::Io { .. } => ErrorCode::Io,
            Self::ReadOnly(..) => ErrorCode::ReadOnly,
            Self::Busy(..) => ErrorCode::Locked,
            Self::Escapes(..) => ErrorCode::OutsideProject,
            Self::TooLarge(..) => ErrorCode::TooLarge,
            Self::NotAFile(..) => ErrorCode::NotAFile,
            Self::Newer { .. } => ErrorCode::NewerFormat,
        }
    }

    fn path(&self) -> Option<&Path> {
        use Error::{Busy, Escapes, Io, Newer, NotAFile, ReadOnly, TooLarge};
        let (Io { path, .. }
        | Newer { path, .. }
        | ReadOnly(path)
        | Busy(path)
        | Escapes(path)
        | TooLarge(path)
        | NotAFile(path)) = self;
        Some(path)
    }
}

impl Error {
    /// Wraps the failure to do `action` to `path`, for `map_err`.
    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }
}

/// Turns "there is no such file" from an error into an answer.
pub(crate) fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match result {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}
