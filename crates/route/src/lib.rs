//! Resolves `.wtk.toml` into a feature's route, and reads the snapshots that freeze it.
//!
//! [`freeze`] gives the bytes that the Workflow Toolkit's own resolver would store, so that either
//! tool can resume the other's snapshot. [`inspect`] reports a stored snapshot of any generation
//! and never fails.
//!
//! Must not know: handoffs, Git, locks or how files are written. The caller passes HEAD in and
//! writes the bytes that come back.

mod agent_file;
mod cadence;
mod checklist;
mod config;
mod diff;
mod error;
mod file;
mod freeze;
mod inspect;
mod resource_provider;
mod setting;
mod snapshot;
mod words;

pub use error::{ConfigFault, Error};
pub use freeze::{FreezeRequest, Frozen, Outcome, freeze};
pub use inspect::{Generation, Inspection, inspect};
pub use setting::CONFIG_PATH;
