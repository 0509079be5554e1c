//! The block: one task's record inside a user's Markdown file.
//!
//! ```markdown
//! <!-- wtk-handoff:begin v2 task=retry-policy revision=3 -->
//! - **Next:** Add the cancellation case (needs C1)
//! - **Constraint K1:** Cap retries at 2
//! <!-- wtk-handoff:facts 5c0ffee15dead5ea {"task":"retry-policy",…} -->
//! <!-- wtk-handoff:end -->
//! ```
//!
//! The lines that people see are the record. The comment holds what we observed, the identity of
//! each fact, and a digest of each line, by which a hand edit is told from a formatter's.

mod decode;
mod encode;
mod header;
mod line;
mod locate;
mod remains;
mod seal;
mod spelling;

pub use decode::{decode, revision_of, salvage};
pub use encode::{LISTED_CHANGES, Stamp, capped, encode, encode_unchecked};
pub use header::{Header, headers_in};
pub use locate::{Found, locate};
pub use remains::Remains;
pub use seal::Unreadable;

#[cfg(test)]
mod tests;
