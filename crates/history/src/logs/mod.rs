//! Reads one log, of any provider, as a session and its records.

mod backward;
mod blocks;
mod claude;
mod codex;
mod document;
mod escapes;
mod event;
mod file;
mod journal;
mod json;
mod line;
mod log;
mod marks;
mod pass;
mod provider;
mod reader;
mod roots;
mod session;
mod turns;

pub(crate) use self::backward::Tail;
pub(crate) use self::file::LogFile;
pub(crate) use self::log::{Log, OpenLog};
pub use self::provider::Provider;
pub use self::roots::Roots;
pub(crate) use self::session::{Session, is_of_thread};
