//! The vocabulary that every other crate speaks.
//!
//! A [`Task`] has a [`Contract`], which people write, and a [`Record`], which we keep. A
//! [`Checkout`] is what Git shows now. Comparing the three gives [`Finding`]s and a [`Verdict`].
//!
//! Types that derive `Deserialize` are stored in users' files: their keys and spellings are part
//! of the block format.
//!
//! Must not know: files, Git, clocks, Markdown, or how anything is printed.

mod answer;
mod checkout;
mod contract;
mod counts;
mod digest;
mod error_code;
mod evidence;
mod finding;
mod inputs;
mod item;
mod ledger;
pub mod limits;
mod notes;
mod ownership;
pub mod patch;
mod path;
mod placeholder;
mod plan;
pub mod recap;
mod record;
mod repair;
pub mod report;
pub mod saved_work;
mod task;
pub mod words;

pub use answer::{Answer, Cover, Grant, Said, Witness, WitnessKind};
pub use checkout::{
    Blob, Branch, Change, Checkout, Commit, Content, Fingerprint, Fork, HeadMove, Landing,
    Movement, ObjectId, Operation, Place, Reverted,
};
pub use contract::{
    Binding, Check, CheckId, Contract, Criterion, Proof, Receipt, Report, ReportedResult, Ruling,
    Slice, Source, Statement,
};
pub use counts::Counts;
pub use digest::Digest;
pub use error_code::{ErrorClass, ErrorCode, HasCode};
pub use evidence::{Basis, CheckStatus, Evidence, Outcome, Run};
pub use finding::{Actor, Effect, Finding, FindingCode, Verdict};
pub use inputs::{Glob, Globs, Matched, Matches};
pub use item::{Detail, Item, ItemId, ItemKind, Shape};
pub use jiff::Timestamp;
pub use ledger::{Ending, Fact, KeptLedger, Ledger, Mark, Outline, Says};
pub use notes::{Decision, DecisionStatus, Notes, cited_decisions};
pub use ownership::{Caller, Dispatch, DispatchState, Grounds, Handover, Offer, Ownership};
pub use path::RepoPath;
pub use placeholder::Placeholder;
pub use plan::{Following, Plan, PlanId, Step, StepCount, StepState, Workflow};
pub use record::{
    Approach, Baseline, Bookkeeping, Completion, Conditions, GitBaseline, HandEdits, Reading,
    ReceiptCover, Record, Revision, Selection,
};
pub use repair::{GitCommand, Repair, Standpoint, Taker, TaskCommand};
pub use task::{Layout, Task, TaskId};

/// Whether a stored field may be left out.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
