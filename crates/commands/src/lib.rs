//! One function for each use case, shared by every face.
//!
//! Each takes a [`Project`] and goes the same way: `tasks` finds and loads the task, a rule of
//! `reconcile` decides, and `tasks` writes what was decided.
//!
//! Must not know: clap, MCP, how a host words its messages, or how a result is printed.

pub mod audit;
pub mod continuity;
pub mod dispatch;
pub mod doctor;
pub mod guard;
pub mod hook;
pub mod prove;
pub mod route;
pub mod search;
pub mod transfer;

mod approve;
mod checkpoint;
mod input;
mod log;
mod recap;
mod recover;
mod restore;
mod status;
mod step_flags;
mod witness;

pub use approve::{Approved, approve, approve_as_asked, question};
pub use checkpoint::{Checkpointed, checkpoint};
pub use input::{Input, read_input};
pub use log::{Log, Logged, log};
pub use recover::{recover, recover_session};
pub use restore::{WorkRequest, restore, restore_work};
pub use status::{Status, Tally, TaskStatus, status, status_everywhere};
pub use wtk_reconcile::{ApproveRequest, CheckpointRequest, Complexity};
pub use wtk_tasks::{Described, Error, ErrorReport, Project, RestoredWork, Result, Written};

/// A result as programs receive it: its own keys, after the version of their meaning.
#[derive(Debug, serde::Serialize, schemars::JsonSchema)]
pub struct Envelope<T> {
    /// Always 1.
    schema: u8,
    #[serde(flatten)]
    result: T,
}

impl<T> Envelope<T> {
    /// Wraps `result`, which must serialize as an object.
    pub fn new(result: T) -> Self {
        Self { schema: 1, result }
    }
}
