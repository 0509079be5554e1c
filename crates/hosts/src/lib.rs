//! Fits `wtk-handoff` into Claude Code, Codex, Cursor and Gemini CLI.
//!
//! [`Plan`] adds our hooks, MCP server and instructions to a project, or takes them out again, and
//! [`installation`] says how much of that is in place. [`Event`] reads any host's hook payload and
//! words the reply in that host's format. [`Hook`] decides which use case an event calls for.
//!
//! Must not know: how a task is stored, or how a verdict is reached.

mod event;
mod health;
mod hook;
mod host;
mod install;
mod reply;

pub use event::{Event, EventKind, Start};
pub use health::{examine, examine_path};
pub use hook::Hook;
pub use host::{Host, UnknownHost};
pub use install::{Error, Fault, FileChange, Installation, Plan, installation};

/// What an agent is told about when and how to checkpoint, as one page of Markdown.
///
/// Its `sh` examples run in order in a new Git repository.
pub const INSTRUCTIONS: &str = include_str!("instructions.md");
