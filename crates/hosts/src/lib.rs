//! Fits `wtk-handoff` into the programs that run coding agents, each of which is a [`Host`].
//!
//! [`Plan`] adds our hooks, MCP server and instructions to a [`Site`], or takes them out again, and
//! [`installation`] says how much of that is in place. [`Event`] reads any host's hook payload and
//! words the reply in that host's format. [`Hook`] decides which use case an event calls for.
//!
//! Must not know: how a task is stored, or how a verdict is reached.

mod environment;
mod event;
mod health;
mod hook;
mod host;
mod input;
mod install;
mod instructions;
mod program;
mod reply;

pub use environment::{caller_session, hook_dir, is_in_a_host, running_sessions, server_dir};
pub use event::{Event, EventKind, Start};
pub use health::{examine, examine_path};
pub use hook::Hook;
pub use host::{Host, Scope};
pub use input::read_event;
pub use install::{
    Error, Fault, FileChange, FoundHost, Installation, Plan, Site, found_hosts, installation,
    packages, ways_to_remove_the_rest,
};
pub use instructions::INSTRUCTIONS;
