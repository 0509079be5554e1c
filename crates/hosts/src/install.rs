//! Adding ourselves to a project's host settings, and taking ourselves out without a trace.
//!
//! Settings are never parsed and printed again: each change is a splice that a removal undoes byte
//! for byte. Our entries are known by their command, so they can be removed in any clone.

mod apply;
mod error;
mod file;
mod json_entries;
mod jsonc;
mod layout;
mod page;
mod plan;
mod receipt;
mod state;
mod text;
mod toml_server;

pub use error::{Error, Fault};
pub(crate) use layout::{NAME, is_our_program};
pub use plan::{FileChange, Plan};
pub(crate) use state::has_hook;
pub use state::{Installation, installation};
