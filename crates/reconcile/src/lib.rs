//! The rules. Each is a function from typed facts to an answer, and the same facts always give the
//! same answer.
//!
//! A [`Case`] is one record in one [`Situation`]. [`Case::recovery`] compares them and gives the
//! verdict; [`checkpoint()`], [`approve()`] and [`custody::record_step`] give the record that a
//! command would leave, or a [`Refusal`]. [`choose`] picks the task when none is named.
//!
//! Must not know: Markdown, how Git is run, the file system, the clock, or how anything is printed.

mod approvals;
mod approve;
mod audit;
mod checkpoint;
mod checks;
mod choice;
pub mod custody;
mod findings;
mod masking;
mod overall;
mod proving;
mod recovery;
mod refusal;
pub mod reminders;
mod restore;
mod results;
mod situation;
mod terms;
mod text;

pub use approve::{ApproveRequest, approve};
pub use checkpoint::{CheckpointRequest, Checkpointed, Complexity, checkpoint};
pub use choice::{Candidate, Choice, Clues, choose};
pub use masking::mask_hand_edits;
pub use overall::binding_on_others;
pub use proving::{Plan, Ran, Selection, Step};
pub use refusal::Refusal;
pub use restore::{absorb, keep_displaced, keep_later_facts, restore, withhold_grants};
pub use results::{Earned, record_results};
pub use situation::{
    Block, BlockState, Case, Damage, Kept, Missing, Observed, ReportBasis, RouteFacts, Situation,
};
pub use terms::{Term, terms};
pub use text::{Many, clean};

/// A record as a command would leave it.
#[derive(Clone, Debug)]
pub struct Amended {
    /// The new record.
    pub record: wtk_model::Record,
    /// What changed, a sentence each, for the journal.
    pub changes: Vec<String>,
}
