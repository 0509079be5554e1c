//! The block: one task's record inside a user's Markdown file.
//!
//! ```markdown
//! <!-- wtk-handoff:begin v1 task=retry-policy revision=3 -->
//! - **Next:** Add the cancellation case (needs C1)
//! - **Constraint K1:** Cap retries at 2
//! <!-- wtk-handoff:facts 5c0ffee15dead5ea {"task":"retry-policy",…} -->
//! <!-- wtk-handoff:end -->
//! ```
//!
//! The lines that people see are the record. The comment holds what we observed, and a digest of
//! each line, by which a hand edit is told from a formatter's.

mod decode;
mod encode;
mod line;
mod locate;
mod seal;

pub use decode::{Unreadable, decode, revision_of, salvage};
pub use encode::{LISTED_CHANGES, Stamp, encode};
pub use locate::{Found, Remains, locate, tasks_in};

#[cfg(test)]
mod tests;
