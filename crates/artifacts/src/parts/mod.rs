//! One reader for each part of an artifact. None knows which files a task has.

pub(crate) mod checklist;
pub(crate) mod citations;
pub(crate) mod criteria;
pub(crate) mod decisions;
pub(crate) mod handoff;
pub(crate) mod objective;
pub(crate) mod proof;
pub(crate) mod receipt;
pub(crate) mod reports;
pub(crate) mod terms;
pub(crate) mod ticks;
