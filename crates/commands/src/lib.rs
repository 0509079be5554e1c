//! One function for each use case, shared by every face.
//!
//! Each takes a [`Project`] and goes the same way. A `Survey` is one look at the project and its
//! checkout. It picks a task and reads its `Dossier`: the contract, the stored record, and what Git
//! says of the record's claims. The rules judge that, and `amend` writes what they decide.
//!
//! Must not know: clap, MCP, how a host words its messages, or how a result is printed.

pub mod audit;
pub mod continuity;
pub mod dispatch;
pub mod doctor;
pub mod hook;
pub mod prove;
pub mod route;
pub mod search;
pub mod transfer;

mod approve;
mod checkpoint;
mod dossier;
mod error;
mod input;
mod log;
mod parallel;
mod private;
mod project;
mod recover;
mod restore;
mod session;
mod status;
mod stored;
mod survey;
mod write;

pub use approve::{Approved, approve};
pub use checkpoint::{Checkpointed, checkpoint};
pub use error::{Described, Error, ErrorReport, Result};
pub use input::read_input;
pub use log::{Log, Logged, log};
pub use project::Project;
pub use recover::recover;
pub use restore::restore;
pub use status::{Status, Tally, TaskStatus, status};
pub use write::Written;
pub use wtk_reconcile::{ApproveRequest, CheckpointRequest, Complexity};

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
