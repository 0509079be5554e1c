//! `search`, `filter`, `show`, `zoom` and `sets`.

mod commands;
pub(crate) mod logs;
mod messages;
mod reading;
mod sets;
mod worktrees;
