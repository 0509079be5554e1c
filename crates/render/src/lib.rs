//! Turns values into text, and one kind of text back into values.
//!
//! [`block`] is a stored format: a record as lines that people read, with our facts in a comment.
//! [`brief`] is for an agent that has lost its context, and may change with any release.
//!
//! Must not know: files, Git, the clock, or the rules that give a verdict.

pub mod block;
mod brief;
mod recap;
mod terminal;

pub use brief::{
    ASK, BRIEF_BYTES, LABEL_WIDTH, MIN_BRIEF_BYTES, brief, failing, landed_brief, open_plans,
    place, plan_brief, questions, record_brief, repairs, rules_brief, summary, unchecked_brief,
};
pub use recap::recap;
pub use terminal::{printable, printable_json};
