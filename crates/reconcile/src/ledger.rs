//! From a ledger to what stands, and from a changed record back to new facts.

mod changes;
mod format1;
mod standing;
#[cfg(test)]
mod tests;

pub use self::changes::{record_changes, start_afresh};
pub use self::format1::{Format1Revision, endings_in_commit, replay_format_1};
pub(crate) use self::standing::renumbered;
pub use self::standing::{show_ledger, showing};
