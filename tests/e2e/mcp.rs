//! `mcp serve`.

mod asking;
mod batches;
mod client;
mod history;
mod protocol;
mod record;
mod worktrees;
