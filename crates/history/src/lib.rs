//! Finds things in past work: the session logs of coding agents, and our own journal.
//!
//! Start at [`History`], which has one method per use case. A record is one turn, cited as
//! `provider/session/turn`. Logs are read in place on every call, one turn at a time, with no index
//! to fall behind. Reasoning and boilerplate never become part of a record, and credentials are
//! masked before anything is matched or shown. A WorkSet holds refs and digests, never text.
//!
//! A [`SessionLog`] is the quick way to what the user said in one session, and what the agent did.
//!
//! Must not know: verdicts, Git, the environment, the clock, or how a result is printed. Callers
//! pass facts in as plain values.

mod catalog;
mod criteria;
mod error;
mod fork;
mod history;
mod hit;
mod logs;
mod needle;
mod prefilter;
mod presentable;
mod queries;
mod record;
mod reference;
mod reply;
mod request;
mod response;
mod scan;
mod select;
mod session_log;
mod sets;
mod sivtr;
mod skipped;
mod source;
mod time;
mod words;

pub use error::Error;
pub use history::{History, Progress};
pub use logs::{Account, LoggedEdit, LoggedRun, Provider, Roots, Start, Trace};
pub use request::{Detail, Field, Kind, Mode, Outcome, Search, Sets, Show, Sort, Status, Zoom};
pub use response::{
    Content, Found, LogRecordSummary, Loss, Missing, Overview, ProviderCount, SetList, SetSummary,
    TurnState, WorkSet,
};
pub use session_log::{SessionLog, Transcript};
pub use sets::Last;
pub use skipped::Skipped;
