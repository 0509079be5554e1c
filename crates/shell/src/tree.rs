//! A parsed command line.

use std::ops::Range;

/// Where something is written, in bytes from the start of the line.
pub type Span = Range<usize>;

/// One command, or several that `|` joins.
#[derive(Clone, Debug)]
pub struct Pipeline {
    /// Its place, without the `!` before it.
    pub span: Span,
    /// At least one.
    pub commands: Vec<Command>,
    /// What becomes of its exit status.
    pub status: StatusUse,
    /// Whether a `&` follows the list of `&&` and `||` that it is part of.
    pub is_background: bool,
    /// The place of the pipeline that `||` runs if this one fails.
    pub fallback: Option<Span>,
}

/// What becomes of a pipeline's failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatusUse {
    /// The line, or the command around the pipeline, fails with it.
    Result,
    /// `||`, `!`, `if`, `while`, `&& break` or `$?` looks at it.
    Tested,
    /// The shell goes on to the next command, or to the next turn of a loop.
    Dropped,
}

/// The forms of a command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A program and its arguments, or only assignments and redirections.
    #[default]
    Simple,
    /// A group, a subshell, a branch or a loop.
    Compound,
    /// Bash's `[[ … ]]` or `(( … ))`.
    Test,
    /// The definition of a function.
    Function,
}

/// One command of a pipeline.
#[derive(Clone, Debug, Default)]
pub struct Command {
    /// Its form.
    pub kind: Kind,
    /// Its place, with its redirections and without the text of a here-document.
    pub span: Span,
    /// The program and its arguments.
    pub words: Vec<Word>,
    /// The assignments before the program, the values of a `for`, or the subject of a `case`.
    pub other_words: Vec<Word>,
    /// The files that its output is sent to.
    pub outputs: Vec<Output>,
    /// The text after `<<<`, which it is given to read.
    pub input: Option<Word>,
    /// The pipelines inside it, in the order in which they are written.
    pub body: Vec<Pipeline>,
}

impl Command {
    /// The program and its arguments, without their quotes.
    pub fn texts(&self) -> Vec<String> {
        self.words.iter().map(|word| word.text.clone()).collect()
    }

    /// The scripts that run to make its words, in the order in which they are written.
    pub fn substitutions(&self) -> impl Iterator<Item = &Substitution> {
        self.other_words.iter().chain(&self.words).flat_map(|word| &word.substitutions)
    }
}

/// A redirection into a file.
#[derive(Clone, Debug)]
pub struct Output {
    /// The file's name.
    pub file: Word,
    /// Whether the file keeps what it had, as with `>>`.
    pub appends: bool,
}

/// One word as it is written. Nothing is expanded: `$HOME` stays `$HOME`.
#[derive(Clone, Debug)]
pub struct Word {
    /// Without its quotes.
    pub text: String,
    /// Its place, with its quotes.
    pub span: Span,
    /// Whether the program gets this very text: it has no variable, substitution, `~`, `*` or `?`.
    pub is_literal: bool,
    /// The scripts that run to make it.
    pub substitutions: Vec<Substitution>,
}

/// The script in `$(…)`, in backquotes, or in Bash's `<(…)`.
#[derive(Clone, Debug)]
pub struct Substitution {
    /// Its text, which is not parsed yet.
    pub script: String,
    /// Its place, unless escapes make it read otherwise there.
    pub span: Option<Span>,
}
