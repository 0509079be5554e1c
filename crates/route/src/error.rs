//! Why a route cannot be frozen or resumed.

use std::ops::Range;

use miette::{Diagnostic, NamedSource, SourceSpan};
use wtk_model::{ErrorCode, HasCode};

use crate::words::{Provider, Role, VerificationProfile, Word, list};

/// A refusal to freeze. Nothing was changed.
#[derive(Debug, thiserror::Error, Diagnostic)]
#[expect(missing_docs, reason = "each variant's message and help describe it")]
pub enum Error {
    #[error("cannot read {path}: {source}")]
    #[diagnostic(help("check the file's permissions, then run the command again"))]
    Io { path: String, source: std::io::Error },

    #[error("{path} {problem}")]
    #[diagnostic(help("it must be a regular file of UTF-8 text, at most 16 MiB"))]
    Unreadable { path: String, problem: &'static str },

    #[error("`{0}` is not a provider")]
    #[diagnostic(help("use one of {}", Provider::choices()))]
    UnknownProvider(String),

    #[error("this project has no .wtk.toml")]
    #[diagnostic(help(
        "a route is frozen from .wtk.toml in the project's root; `wtk-handoff route show` reads a stored route without it"
    ))]
    ConfigMissing,

    #[error(transparent)]
    #[diagnostic(transparent)]
    Config(#[from] Box<ConfigFault>),

    #[error("`{0}` is not a feature slug")]
    #[diagnostic(help(
        "use lowercase ASCII letters, digits and hyphens, with no hyphen at either end"
    ))]
    InvalidFeature(String),

    #[error("--slices is {given}, but {path} has {found}")]
    #[diagnostic(help(
        "leave out --slices, or correct the headings: a slice starts with a line like `### S1 - Name`"
    ))]
    SlicesMismatch { path: String, given: i64, found: usize },

    #[error("`{0}` is not a verification profile")]
    #[diagnostic(help("use one of {}", VerificationProfile::choices()))]
    UnknownVerificationProfile(String),

    #[error("--verification-profile is `{given}`, but {path} says `{stated}`")]
    #[diagnostic(help("leave out the flag, or change the file's `Profile:` line"))]
    VerificationProfileMismatch { path: String, given: &'static str, stated: &'static str },

    #[error(".wtk.toml has no profile `{name}`")]
    #[diagnostic(help("{}", profile_help(known)))]
    UnknownProfile { name: String, known: Vec<String> },

    #[error("--override `{given}` {problem}")]
    #[diagnostic(
        help(
            "write ROLE=PROVIDER, once for a role; the roles are {}, and the providers {}",
            list(Role::DELEGATED.map(Role::as_str)),
            Provider::choices()
        )
    )]
    InvalidOverride { given: String, problem: &'static str },

    #[error("{path} {problem}")]
    #[diagnostic(help(
        "all 18 agent files must agree with .wtk.toml; WTK's `--sync-agents` writes them"
    ))]
    AgentFileStale { path: String, problem: String },

    #[error("the route in {path} cannot be resumed: {problem}")]
    #[diagnostic(help(
        "`wtk-handoff route show` shows it as stored; if a person asks for a new route, freeze with --refresh"
    ))]
    NotResumable { path: String, problem: String },

    #[error("there is no commit to freeze the route at")]
    #[diagnostic(help("make a first Git commit in this project, then freeze again"))]
    NoCommit,
}

impl HasCode for Error {
    fn error_code(&self) -> ErrorCode {
        match self {
            Self::Io { .. } => ErrorCode::Io,
            Self::Unreadable { .. } => ErrorCode::UnreadableFile,
            Self::UnknownProvider(..) => ErrorCode::UnknownProvider,
            Self::ConfigMissing => ErrorCode::RouteConfigMissing,
            Self::InvalidFeature(..) => ErrorCode::InvalidFeature,
            Self::SlicesMismatch { .. } => ErrorCode::SlicesMismatch,
            Self::UnknownVerificationProfile(..) => ErrorCode::UnknownVerificationProfile,
            Self::VerificationProfileMismatch { .. } => ErrorCode::VerificationProfileMismatch,
            Self::UnknownProfile { .. } => ErrorCode::UnknownProfile,
            Self::InvalidOverride { .. } => ErrorCode::InvalidOverride,
            Self::AgentFileStale { .. } => ErrorCode::AgentFileStale,
            Self::NotResumable { .. } => ErrorCode::RouteNotResumable,
            Self::NoCommit => ErrorCode::NoCommit,
            Self::Config(..) => ErrorCode::RouteConfigInvalid,
        }
    }
}

impl Error {
    /// Whether the disk failed. Every other error is bad input.
    pub fn is_io(&self) -> bool {
        matches!(self, Self::Io { .. })
    }
}

fn profile_help(known: &[String]) -> String {
    if known.is_empty() {
        "leave out --profile, or add a `[profiles.NAME]` table".to_owned()
    } else {
        format!("use one of {}", list(known.iter().map(String::as_str)))
    }
}

/// A wrong key or value, underlined in `.wtk.toml`.
#[derive(Debug, thiserror::Error, Diagnostic)]
#[error("{}:{line}: {message}", file.name())]
pub struct ConfigFault {
    message: String,
    line: usize,
    #[help]
    help: String,
    #[source_code]
    file: NamedSource<String>,
    #[label("here")]
    span: SourceSpan,
}

impl ConfigFault {
    pub(crate) fn new(
        path: &str,
        text: &str,
        span: Range<usize>,
        message: String,
        help: String,
    ) -> Box<Self> {
        let line = text[..text.floor_char_boundary(span.start)].matches('\n').count() + 1;
        let file = NamedSource::new(path, text.to_owned());
        Box::new(Self { message, line, help, file, span: span.into() })
    }
}
