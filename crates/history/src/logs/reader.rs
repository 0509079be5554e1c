//! What there is to know about one provider's logs.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use wtk_store::Store;

use super::blocks::Blocks;
use super::deed::{Done, Usage};
use super::event::{Event, ParsedLine};
use super::json::Json;
use super::session::Start;
use crate::record::LogRecord;
use crate::skipped::Skipped;

/// How one provider's logs are found and read.
#[derive(Clone, Copy)]
pub(super) enum Reader {
    /// An agent's files of JSON lines, one for each session.
    Files(&'static FileFormat),
    /// Our own store, from which a project's logs are loaded whole.
    Store(fn(&Store, project: &str, &mut Skipped) -> Vec<TaskLog>),
}

/// Where an agent keeps its files, and what their lines mean.
pub(super) struct FileFormat {
    /// The variable with which the user moves the agent's root folder.
    pub root_variable: &'static str,
    /// That folder otherwise, relative to the home folder.
    pub default_root: &'static str,
    /// The folders under the root that hold logs.
    pub folders: &'static [&'static str],
    /// How far below one of those a log may lie.
    pub max_depth: usize,
    /// Puts the files found in order, and drops any that another stands for.
    pub arrange: fn(&mut Vec<PathBuf>),
    /// The session's id, going by a file's [`stem`].
    pub id_in_name: fn(&str) -> &str,
    /// Whether a session may go on in further files.
    pub has_continuations: bool,
    /// Reads a line into the header, and says whether the header is now complete.
    pub read_header: fn(Json<'_>, file: &Path, &mut Header) -> bool,
    pub read_line: fn(Json<'_>) -> ParsedLine,
    /// Whether a line is [marked](super::marks).
    pub is_marked: fn(&[u8]) -> bool,
    pub activity: Activity,
    /// What a line holds that withdraws earlier turns.
    pub rollback_mark: Option<&'static str>,
    /// Goes through a file beforehand, where a line's meaning can depend on later ones.
    pub correct: Option<fn(&mut Blocks<'_>) -> io::Result<Corrections>>,
}

/// How to read what the agent did. A line with none of the marks for a question has no answer to it.
pub(super) struct Activity {
    pub deed_marks: &'static [&'static str],
    pub deeds: fn(Json<'_>) -> Vec<Done>,
    /// Those of a line that starts a command, or tells of one.
    pub command_marks: &'static [&'static str],
    pub usage_marks: &'static [&'static str],
    pub usage: fn(Json<'_>) -> Option<Usage>,
}

/// By their offsets, the lines that do not mean what they say, each with what it means if anything.
pub(super) type Corrections = HashMap<u64, Option<Event>>;

/// What a file's first lines say of its session.
#[derive(Default)]
pub(super) struct Header {
    pub id: Option<String>,
    pub start: Start,
    pub copies_from: Option<String>,
    pub is_side_chain: bool,
}

pub(crate) struct TaskLog {
    pub id: String,
    pub records: Vec<LogRecord>,
}

/// The name of a log file less its extensions; nothing for any other file.
pub(super) fn stem(path: &Path) -> Option<&str> {
    let name = path.file_name()?.to_str()?;
    name.strip_suffix(".zst").unwrap_or(name).strip_suffix(".jsonl")
}
