//! Observes a Git checkout: HEAD, uncommitted work, the fingerprint, ancestry and shared refs.
//!
//! ```no_run
//! use wtk_git::{Planning, Repository};
//!
//! # fn main() -> Result<(), wtk_git::Error> {
//! let Some(repo) = Repository::discover(".")? else { return Ok(()) };
//! let observation = repo.observe()?;
//! // Git is at work from here on: this is the time to read other files.
//! let checkout = observation.finish(&repo, &Planning::default())?;
//! println!("{}", checkout.content.fingerprint.0);
//! # Ok(())
//! # }
//! ```
//!
//! `git` says what differs in the working tree, since libgit2 is silently wrong about filters and
//! sparse checkouts. `git2` reads objects, since that saves a process. Nothing here writes to the
//! repository or takes one of its locks, and only a [`SharedRef`] uses the network.
//!
//! Must not know: tasks, records, Markdown, or what a difference means for a verdict.

mod ancestry;
mod attributes;
mod cache;
mod changes;
mod convert;
mod error;
mod fingerprint;
mod history;
mod id;
mod index;
mod index_copy;
mod inputs;
mod landing;
mod large_files;
mod movement;
mod objects;
mod observe;
mod operation;
mod place;
mod planning;
mod process;
mod refs;
mod repository;
mod rewrite;
mod shared;
mod staged;
mod status;
#[cfg(test)]
mod tests;
mod tree;
mod tree_walk;
mod untracked;
mod unwatched;
mod versions;
mod walked;
mod worktree;

pub use error::Error;
pub use history::Removal;
pub use observe::Observation;
pub use planning::Planning;
pub use repository::Repository;
pub use shared::{Shared, SharedRef, Swap};
pub use unwatched::is_jj_workspace;
pub use versions::{Tracked, Version, Versions};

type Result<T, E = Error> = std::result::Result<T, E>;
