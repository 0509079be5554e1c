//! The rules. Each is a function from typed facts to an answer, and the same facts always give the
//! same answer.
//!
//! [`resolve()`] turns every copy of a record into the one that stands, and a [`TaskState`] is that
//! record in its [`TaskContext`]. [`TaskState::recovery`] compares the two and gives the verdict;
//! [`checkpoint()`], [`approve()`] and [`ownership::record_step`] give the record that a command
//! would leave, or a [`Refusal`]. [`choose`] picks the task when none is named.
//!
//! Must not know: Markdown, how Git is run, the file system, the clock, or how anything is printed.

mod approvals;
mod approve;
mod audit;
mod checkpoint;
mod checks;
mod choice;
mod context;
mod findings;
mod finishing;
#[cfg(test)]
mod fixture;
pub mod guards;
mod inputs;
mod ledger;
mod marks;
mod masking;
mod observed;
pub mod ownership;
mod plan;
mod project_record;
mod proving;
mod recovery;
mod refusal;
pub mod reminders;
mod resolve;
mod restore;
mod results;
pub mod saved_work;
mod terms;
mod text;
mod verifier;

pub use approve::{ApproveRequest, approve};
pub use checkpoint::{CheckpointOutcome, CheckpointRequest, Complexity, Setting, checkpoint};
pub use choice::{Candidate, Choice, Clues, Progress, choose};
pub use context::{Block, BlockState, Damage, RouteFacts, TaskContext, TaskState};
pub use findings::file_unreadable;
pub use ledger::{
    Format1Revision, endings_in_commit, record_changes, replay_format_1, show_ledger, showing,
    start_afresh,
};
pub use masking::presented;
pub use observed::{GoneWork, Kept, Missing, Observed, ReportBasis};
pub use plan::plan_report;
pub use project_record::{binding_on_others, has_only_rules};
pub use proving::{Agenda, CheckSelection, DueCommand, Ran, commands_of};
pub use refusal::Refusal;
pub use resolve::{
    Copies, Identity, InFile, Lack, LedgerCopy, Lineage, Link, Origin, Resolved, RevisionCopy,
    resolve,
};
pub use restore::{restore, withhold_grants};
pub use results::{Earned, record_results};
pub use terms::{Term, terms};
pub use text::{Many, clean, refuse_placeholder};

/// A record as a command would leave it.
#[derive(Clone, Debug)]
pub struct Amended {
    /// The new record.
    pub record: wtk_model::Record,
    /// What changed, a sentence each, for the journal.
    pub changes: Vec<String>,
}
