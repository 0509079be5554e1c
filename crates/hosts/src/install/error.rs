//! Why settings cannot be changed.

use std::ops::Range;
use std::path::Path;

use miette::{Diagnostic, NamedSource, SourceSpan};
use wtk_model::{ErrorCode, HasCode};

/// A refusal to install or uninstall. The files are as they were.
#[derive(Debug, thiserror::Error, Diagnostic)]
pub enum Error {
    /// A settings file cannot be understood: bad input.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Settings(#[from] Box<Fault>),

    /// A file is in another encoding: bad input.
    #[error("{path} is {encoding}")]
    #[diagnostic(help("save it as UTF-8, then run the command again"))]
    Encoding {
        /// The file.
        path: String,
        /// What it is instead.
        encoding: &'static str,
    },

    /// Somebody saved a file between the plan and its application: a conflict.
    #[error("{0} changed while the command ran")]
    #[diagnostic(help("nothing was written; run the command again"))]
    Overtaken(String),

    /// The user's settings cannot be found.
    #[error("there is no home folder")]
    #[diagnostic(help("set HOME, or leave out `--user`"))]
    NoHome,

    /// A variable that moves the user's settings would make them depend on the working folder.
    #[error("{0} is not an absolute path")]
    #[diagnostic(help("give it the whole path; a shell does not expand a `~` in quotes"))]
    RelativeFolder(&'static str),

    /// A link among the user's settings leads nowhere.
    #[error("{0} is behind a link that leads to nothing")]
    #[diagnostic(help("create what the link points to, or remove the link"))]
    BrokenLink(String),

    /// A file cannot be read or written, or lies outside the project.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Store(#[from] wtk_store::Error),
}

impl HasCode for Error {
    fn error_code(&self) -> ErrorCode {
        match self {
            Self::Encoding { .. } => ErrorCode::UnsupportedEncoding,
            Self::NoHome | Self::RelativeFolder(..) | Self::BrokenLink(..) => ErrorCode::NoFolder,
            Self::Overtaken(..) => ErrorCode::SettingsChanged,
            Self::Settings(..) => ErrorCode::SettingsInvalid,
            Self::Store(error) => error.error_code(),
        }
    }

    fn path(&self) -> Option<&Path> {
        match self {
            Self::Store(error) => error.path(),
            _ => None,
        }
    }
}

/// What is wrong in some text, before the text is known by a file's name.
#[derive(Debug)]
pub(super) struct Problem {
    pub(super) message: String,
    pub(super) span: Range<usize>,
}

/// A fault in a settings file, underlined.
#[derive(Debug, thiserror::Error, Diagnostic)]
#[error("{}:{line}: {message}", file.name())]
#[diagnostic(help("correct the file, then run the command again; nothing was written"))]
pub struct Fault {
    message: String,
    line: usize,
    #[source_code]
    file: NamedSource<String>,
    #[label("here")]
    span: SourceSpan,
}

impl Problem {
    pub(super) fn in_file(self, path: &str, text: &str) -> Error {
        let Self { message, span } = self;
        let line = text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1;
        Box::new(Fault {
            message,
            line,
            file: NamedSource::new(path, text.to_owned()),
            span: span.into(),
        })
        .into()
    }
}
