//! Rewrites a command line so that the shell tells us how each of its commands went.
//!
//! The line's own text stays as it is. Around each command go a few builtins that write a mark into
//! the output, where its place shows whose output is whose. The marks never reach the log.

mod commands;
mod context;
mod events;
mod marks;
mod rewrite;
mod unwatched;

use std::ops::Range;

use wtk_shell::Command;

pub(crate) use self::context::{Context, Destination, Fallback};
pub(crate) use self::events::{Event, Piece, Splitter, Start};
pub(crate) use self::unwatched::Unwatched;

/// What the shell is given, and what is known of its commands before they run.
#[derive(Default)]
pub(crate) struct Script {
    pub(crate) text: String,
    pub(crate) sites: Vec<Site>,
    pub(crate) pipes: Vec<Pipe>,

    /// A guess at the line, if it could not be parsed and runs with no marks.
    pub(crate) unparsed: Option<Unwatched>,
}

/// A simple command as it is written. It may run many times, or never.
pub(crate) struct Site {
    pub(crate) words: Vec<String>,
    /// Its assignments, and the files that its output replaces.
    pub(crate) other_words: Vec<String>,
    pub(crate) context: Context,
    /// Whether it is `sh -c` with a script whose own commands have marks.
    pub(crate) has_watched_script: bool,
    /// Whether it is all of the line, so that its status is the shell's.
    pub(crate) is_whole_line: bool,
}

/// A pipeline of two or more stages.
pub(crate) struct Pipe {
    /// The sites within each stage.
    pub(crate) stages: Vec<Range<usize>>,
    /// That of its last stage.
    pub(crate) end: Context,
    /// Whether a test such as `[` or `grep` is around it or comes after it.
    pub(crate) is_tested: bool,
}

impl Site {
    fn new(command: &Command, context: Context) -> Self {
        let other_words = commands::file_words(command).into_iter().map(|word| word.text.clone());
        Self {
            words: command.texts(),
            other_words: other_words.collect(),
            context,
            has_watched_script: false,
            is_whole_line: false,
        }
    }
}

impl Script {
    pub(crate) fn new(line: &str) -> Self {
        rewrite::rewrite(line).unwrap_or_else(|| Self {
            text: line.to_owned(),
            unparsed: Some(Unwatched::guess(line)),
            ..Self::default()
        })
    }
}
