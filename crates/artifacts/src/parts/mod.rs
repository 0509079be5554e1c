//! One reader for each part of an artifact. None knows which files a task has.

mod build;
mod check_lines;
pub(crate) mod checklist;
mod citations;
pub(crate) mod criteria;
pub(crate) mod decisions;
pub(crate) mod handoff;
mod hidden;
pub(crate) mod objective;
pub(crate) mod progress;
mod proof;
pub(crate) mod receipt;
pub(crate) mod reports;
pub(crate) mod terms;
mod ticks;
mod verdict;
