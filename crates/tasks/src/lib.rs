//! Finds a task, loads its revisions, observes its claims and writes a revision.
//!
//! A [`ProjectView`] is one look at a [`Project`] and its checkout. [`ProjectView::select`] finds a
//! task in it and gives a [`LoadedTask`]: the contract, and the record that stands.
//! [`LoadedTask::examine`] looks up what the record claims, for the rules to judge, and [`amend`]
//! writes what they decide.
//!
//! Must not know: which use case is running, how a host words its messages, or how a result is
//! printed. The rules themselves are in `reconcile`.

pub mod guards;
pub mod parallel;
pub mod session;

mod error;
mod git_view;
mod loaded;
mod neighbours;
mod plans;
mod private;
mod project;
mod repository;
mod revisions;
mod saved_work;
mod select;
mod step;
mod stored;
mod view;
mod write;

pub use error::{Described, Error, ErrorReport, Result};
pub use git_view::GitView;
pub use loaded::LoadedTask;
pub use project::Project;
pub use saved_work::{RestoredWork, SavedWork, WorkSource};
pub use select::Chosen;
pub use step::take_step;
pub use stored::StoredRecord;
pub use view::ProjectView;
pub use write::{Mode, Written, amend, diff, keeps_changing, now, to_the_second};
