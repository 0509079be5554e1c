//! `continuity`: Agentit's three commands, on Agentit's files.
//!
//! They work in exactly the folder that they are given, as Agentit's do. Their results have its
//! keys and ours, and their paths are absolute.

mod checkpoint;
mod folder;
mod init;
mod saved;
mod status;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::checkpoint::{Checkpointed, checkpoint};
pub use self::folder::Folder;
pub use self::init::{Existing, Initialized, init};
pub use self::status::{Status, status};
use crate::Result;

/// What names the task of an Agentit state, whatever other tasks are called.
const TASK: &str = "agentit:agentit";

/// Where a checkout stood.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
struct Position {
    branch: Option<String>,
    head: Option<String>,
}

/// Refuses a credential or a text past the limit. Agentit keeps text as typed, and allows none.
fn check(name: &str, text: &str) -> Result<()> {
    if !text.trim().is_empty() {
        wtk_reconcile::clean(name, text)?;
    }
    Ok(())
}
