//! Reads one log, of any provider, as a session and its records.

mod blocks;
mod claude;
mod codex;
mod document;
mod escapes;
mod event;
mod file;
mod gemini;
mod journal;
mod json;
mod line;
mod log;
mod marks;
mod pass;
mod provider;
mod queue;
mod reader;
mod roots;
mod session;
mod tail;
mod turn;
mod turns;

pub(crate) use self::document::Document;
pub(crate) use self::file::LogFile;
pub(crate) use self::json::Json;
pub(crate) use self::log::{Log, OpenLog};
pub use self::provider::Provider;
pub(crate) use self::reader::TaskLog;
pub use self::roots::Roots;
pub use self::session::Start;
pub(crate) use self::session::{Session, is_of_thread, session_id};
