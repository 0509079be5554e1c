//! Turns a command line into the programs that it starts, without running any of it.
//!
//! [`simple_commands`] gives the words of every command, however deep it stands. [`unwrapped`] sees
//! through a program that starts another, and [`inline_script`] finds the script of `sh -c`.
//! [`parse`] gives the whole tree, with the place of each part and what becomes of its exit status.
//! For guards, [`runs`] gives all that a line may start, and a [`Pattern`] picks among that.
//!
//! ```
//! let commands = wtk_shell::simple_commands("cd app && timeout 9 make 'all tests' | tail").unwrap();
//! assert_eq!(commands[1], ["timeout", "9", "make", "all tests"]);
//! assert_eq!(wtk_shell::unwrapped(&commands[1]), ["make", "all tests"]);
//! ```
//!
//! Must not know: files, processes, the environment, or what a program does besides start another
//! or change a file.

mod arguments;
mod commands;
mod edits;
mod folders;
mod here_documents;
mod parse;
mod pattern;
mod runs;
mod source;
mod spellings;
mod syntax;
mod tree;
mod word;
mod wrappers;

pub use commands::{simple_commands, started_commands};
pub use edits::{Edit, Reach, may_edit};
pub use folders::folders_entered;
pub use parse::parse;
pub use pattern::{Pattern, fits_wildcards};
pub use runs::{Run, runs};
pub use tree::{Command, Kind, Output, Pipeline, Span, StatusUse, Substitution, Word};
pub use wrappers::{InlineScript, inline_script, layers, program_name, unwrapped};
