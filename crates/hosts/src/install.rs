//! Adding ourselves to a host's settings, and taking ourselves out without a trace.
//!
//! Settings are never parsed and printed again: each change is a splice that a removal undoes byte
//! for byte. Our settings are known by their command, so they can be removed in any clone.

mod apply;
mod error;
mod file;
mod found;
mod hook_command;
mod json_settings;
mod jsonc;
mod package;
mod part;
mod plan;
mod receipt;
mod sealed;
mod site;
mod state;
mod switch;
mod text;
mod toml_server;

pub use error::{Error, Fault};
pub use found::{FoundHost, found_hosts, ways_to_remove_the_rest};
pub(crate) use json_settings::InstalledHook;
pub(crate) use package::has_package;
pub use package::packages;
pub use plan::{FileChange, Plan};
pub use site::Site;
pub use state::{Installation, installation};
pub(crate) use state::{has_hook, has_our_hooks, our_hooks};
pub(crate) use switch::turned_off;
