//! The one error of every use case: what sort it is, and a diagnostic that says what to do.

use std::fmt;
use std::path::{Path, PathBuf};

use miette::{Diagnostic, MietteDiagnostic};
use schemars::JsonSchema;
use serde::Serialize;
use wtk_model::report::TaskRef;
use wtk_model::{Caller, ErrorClass, ErrorCode, HasCode, Source, Statement};

use crate::Project;

/// The result of a use case.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a use case did not happen.
#[derive(Debug)]
pub struct Error {
    code: ErrorCode,
    class: ErrorClass,
    diagnostic: Box<dyn Diagnostic + Send + Sync>,
    candidates: Vec<TaskRef>,
    /// The file that the message names, as the system was asked for it.
    path: Option<PathBuf>,
    /// The planning file that cannot be read.
    planning_file: Option<String>,
}

/// An error as programs receive it. Credentials in it are masked.
#[derive(Debug, Serialize, JsonSchema)]
pub struct ErrorReport {
    /// What went wrong.
    pub error: Described,
    /// The tasks that could be meant, when none could be chosen.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<TaskRef>,
}

/// What went wrong.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Described {
    /// A stable name for the cause.
    #[schemars(with = "String")]
    pub code: ErrorCode,
    /// The cause.
    pub message: String,
    /// What to do next.
    pub help: String,
}

impl Error {
    /// An error with the cause `message`. `help` says what to do.
    pub fn new(code: ErrorCode, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::explained(code, MietteDiagnostic::new(message).with_help(help))
    }

    /// An error that `diagnostic` explains.
    pub fn explained(code: ErrorCode, diagnostic: impl Diagnostic + Send + Sync + 'static) -> Self {
        let diagnostic = Box::new(diagnostic);
        Self {
            code,
            class: code.class(),
            diagnostic,
            candidates: Vec::new(),
            path: None,
            planning_file: None,
        }
    }

    /// The same error, for a command whose every error exits as bad input does.
    #[must_use]
    pub fn counted_as_invalid(self) -> Self {
        Self { class: ErrorClass::Invalid, candidates: Vec::new(), path: None, ..self }
    }

    /// What sort of error it is.
    pub fn class(&self) -> ErrorClass {
        self.class
    }

    /// The explanation, with the place in the user's file if there is one. It may quote a
    /// credential or a terminal escape.
    pub fn diagnostic(&self) -> &dyn Diagnostic {
        &*self.diagnostic
    }

    /// The error as programs receive it.
    pub fn report(&self) -> ErrorReport {
        let safe = |text: String| wtk_secrets::mask(&text).into_owned();
        let error = Described {
            code: self.code,
            message: safe(self.to_string()),
            help: self.diagnostic.help().map(|help| safe(help.to_string())).unwrap_or_default(),
        };
        ErrorReport { error, candidates: self.candidates.clone() }
    }

    /// The error as a fault of a file: of the one that it names, or else of `otherwise`.
    pub fn as_fault(&self, otherwise: &str) -> Statement {
        let Described { message, help, .. } = self.report().error;
        let path = self.planning_file.as_deref().unwrap_or(otherwise).to_owned();
        Statement { text: format!("{message}; {help}"), source: Source { path, line: 1 } }
    }

    /// The error with its file named as results name it: from the folder of `project`.
    #[must_use]
    pub fn seen_from(self, project: &Project) -> Self {
        let inside = self.path.as_ref().filter(|path| path.starts_with(project.root()));
        let Some(path) = inside else { return self };
        let shown = if path == project.dir() { ".".into() } else { project.shown(path) };
        let Described { code, help, .. } = self.report().error;
        let message = self.to_string().replacen(&path.display().to_string(), &shown, 1);
        Self::new(code, message, help)
    }

    /// Like [`Error::seen_from`], for the project that a command in `start` works on.
    #[must_use]
    pub fn seen_from_folder(self, start: &Path) -> Self {
        match self.path.as_ref().map(|_| Project::open(start, Caller::default())) {
            Some(Ok(project)) => self.seen_from(&project),
            _ => self,
        }
    }

    /// The same error, with the tasks that could be meant.
    #[must_use]
    pub fn among(self, candidates: Vec<TaskRef>) -> Self {
        Self { candidates, ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic.fmt(f)
    }
}

impl std::error::Error for Error {}

impl<E: HasCode + Diagnostic + Send + Sync + 'static> From<E> for Error {
    fn from(error: E) -> Self {
        let path = error.path().map(Path::to_owned);
        let planning_file = error.planning_file().map(str::to_owned);
        Self { path, planning_file, ..Self::explained(error.error_code(), error) }
    }
}
