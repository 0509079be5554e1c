//! Adding ourselves to a project's host settings, and taking ourselves out without a trace.
//!
//! Settings are never parsed and printed again: each change is a splice that a removal undoes byte
//! for byte. Our settings are known by their command, so they can be removed in any clone.

mod apply;
mod error;
mod file;
mod json_settings;
mod jsonc;
mod plan;
mod receipt;
mod sealed;
mod state;
mod switch;
mod text;
mod toml_server;

pub use error::{Error, Fault};
pub use plan::{FileChange, Plan};
pub(crate) use state::has_hook;
pub use state::{Installation, installation};
