//! Why a request was not answered.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use miette::Diagnostic;
use wtk_model::{ErrorCode, HasCode};

/// A request that was not answered. [`Error::Store`] is the disk's doing; all else is bad input.
#[derive(Debug, thiserror::Error, Diagnostic)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("`{0}` is not a source")]
    #[diagnostic(help(
        "use all, agent, codex, claude, gemini or handoff; PROVIDER/SESSION[/TURNS], with turns \
             from 1 such as 3, 2-4, 1,3 or 3/p2; or a set: @last, @NAME, @NAME[1..3]. Words to \
             look for go in `query`"
    ))]
    InvalidSource(String),

    #[error("`{0}` does not pick records from a set")]
    #[diagnostic(help(
        "count from 1, upwards and with no spaces: @NAME[2], @NAME[1..3] or @NAME[1..2,5]"
    ))]
    InvalidPicks(String),

    #[error("@{set} has no record {index}")]
    #[diagnostic(help("{}", valid_indexes(*count)))]
    IndexOutOfRange { set: String, index: usize, count: usize },

    #[error("`{0}` is not a name for a set")]
    #[diagnostic(help(
        "use 1 to 64 letters, digits, `_` and `-`, with no `@`; `last` is reserved"
    ))]
    InvalidSetName(String),

    #[error("there is no set @{name}")]
    #[diagnostic(help("{}", known_sets(known)))]
    UnknownSet { name: String, known: Vec<String> },

    #[error("the set @{0} is damaged")]
    #[diagnostic(help("search again and save under the same name"))]
    DamagedSet(String),

    #[error("there is no record {0}")]
    #[diagnostic(help(
        "show PROVIDER/SESSION in `timeline` mode to list the turns that a session has"
    ))]
    UnknownRecord(String),

    #[error("no log has the session `{0}`")]
    #[diagnostic(help(
        "write claude/ID, codex/ID or gemini/ID; with no task, `wtk-handoff recover` lists the latest"
    ))]
    UnknownSession(String),

    #[error("several sessions start with `{prefix}`")]
    #[diagnostic(help("give more of the id: {}", sessions.join(", ")))]
    AmbiguousSession { prefix: String, sessions: Vec<String> },

    #[error("the saved record {0} is gone from the logs")]
    #[diagnostic(help("agents delete old logs; search again for what is left"))]
    RecordGone(String),

    #[error("the record {0} was altered after it was saved")]
    #[diagnostic(help("show it by its ref to read what is there now"))]
    RecordAltered(String),

    #[error("`{argument}` is not a valid regex: {cause}")]
    #[diagnostic(help(
        "use Rust regex syntax, with `\\` before a literal bracket; or use `query` for words"
    ))]
    InvalidRegex { argument: &'static str, cause: regex::Error },

    #[error("the query has no word to look for")]
    #[diagnostic(help(
        "give a number or a word of two letters or more; `match_regex` finds anything else"
    ))]
    EmptyQuery,

    #[error("`{0}` is not a time")]
    #[diagnostic(help(
        "use 2026-01-02, `2026-01-02 15:04:05`, RFC 3339, Unix time, an age such as 2h, or a \
             word such as today, yesterday or morning"
    ))]
    InvalidTime(String),

    #[error("`{0}` is not a duration")]
    #[diagnostic(help(
        "use a whole number and s, m, h, d or w, such as 90m; `latest` takes a count"
    ))]
    InvalidDuration(String),

    #[error("the period starts at {since}, after it ends at {until}")]
    #[diagnostic(help("move `since` or `last` back, or `until` forward"))]
    EmptyPeriod { since: Timestamp, until: Timestamp },

    #[error("`offset` continues one record, but the source names {0}")]
    #[diagnostic(help("give the ref of the record that was cut"))]
    OffsetIntoSeveral(usize),

    #[error("`offset` is past the end of the record")]
    #[diagnostic(help("use an offset from 0 to {0}"))]
    OffsetPastEnd(usize),

    #[error("`{0}` asks for an embedding rank, which is not supported")]
    #[diagnostic(help("leave it out; `query` ranks by words"))]
    EmbeddingRank(&'static str),

    #[error("`terminal` records are not supported")]
    #[diagnostic(help("use `kind` shell for the commands that an agent ran"))]
    TerminalRecords,

    #[error("the scope `{0}:` is not supported: other machines are never read")]
    #[diagnostic(help("leave it out, or use `all:` for every project here"))]
    OtherScope(String),

    #[error("`reasoning` and `system` text is never read")]
    #[diagnostic(help("use message, action, user, assistant, shell or tool"))]
    UnreadKind,

    #[error("{} is outside this project", .0.display())]
    #[diagnostic(help("leave `cwd` out, and use `all_projects` to look there"))]
    OtherProject(PathBuf),

    #[error("the call was cancelled")]
    #[diagnostic(help("nothing was saved; call again for a result"))]
    Cancelled,

    #[error(transparent)]
    #[diagnostic(transparent)]
    Store(#[from] wtk_store::Error),
}

impl HasCode for Error {
    fn error_code(&self) -> ErrorCode {
        match self {
            Self::InvalidSource(..) => ErrorCode::InvalidSource,
            Self::InvalidPicks(..) | Self::IndexOutOfRange { .. } => ErrorCode::InvalidIndex,
            Self::InvalidSetName(..) => ErrorCode::InvalidSetName,
            Self::UnknownSet { .. } => ErrorCode::UnknownSet,
            Self::DamagedSet(..) => ErrorCode::DamagedSet,
            Self::UnknownRecord(..) => ErrorCode::UnknownRecord,
            Self::UnknownSession(..) => ErrorCode::UnknownSession,
            Self::AmbiguousSession { .. } => ErrorCode::AmbiguousSession,
            Self::RecordGone(..) => ErrorCode::RecordGone,
            Self::RecordAltered(..) => ErrorCode::RecordAltered,
            Self::InvalidRegex { .. } => ErrorCode::InvalidRegex,
            Self::EmptyQuery => ErrorCode::InvalidQuery,
            Self::InvalidTime(..) | Self::InvalidDuration(..) | Self::EmptyPeriod { .. } => {
                ErrorCode::InvalidTime
            }
            Self::OffsetIntoSeveral(..) | Self::OffsetPastEnd(..) => ErrorCode::InvalidOffset,
            Self::EmbeddingRank(..)
            | Self::TerminalRecords
            | Self::OtherScope(..)
            | Self::UnreadKind => ErrorCode::Unsupported,
            Self::OtherProject(..) => ErrorCode::OtherProject,
            Self::Cancelled => ErrorCode::Cancelled,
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

fn valid_indexes(count: usize) -> String {
    match count {
        0 => "the set is empty; search again with wider bounds".to_owned(),
        _ => format!("use an index from 1 to {count}"),
    }
}

fn known_sets(names: &[String]) -> String {
    match names {
        [] => "a search makes @last, and keeps a set under the name given as `save`".to_owned(),
        _ => format!("this project has @{}", names.join(", @")),
    }
}
