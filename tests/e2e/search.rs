//! `search`, `filter`, `show`, `zoom` and `sets`.

mod commands;
pub(crate) mod logs;
mod reading;
mod sets;
