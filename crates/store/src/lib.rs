//! Keeps bytes safe: the private folder, the locks, atomic writes, the journal and its mirror,
//! and saved work.
//!
//! [`Store`] is `.wtk-handoff/` at a checkout's root. [`Lock::commit`] is the write protocol: it
//! journals the intent, stages and syncs the new file, looks once more at the old one, renames,
//! and journals the completion. A writer killed at any step leaves the old file or the new one.
//!
//! Must not know: Markdown, Git, or what a revision says.

mod error;
mod fault;
mod file;
mod folder;
mod journal;
mod lock;
mod mirror;
mod tail;
mod work;

pub use error::Error;
pub use file::{UserFile, confine, read_limited, write_atomically, write_unsynced};
pub use folder::Store;
pub use journal::{Journal, JournalEntry, Past};
pub use lock::{Lock, Saved};
pub use work::is_save_of;
pub use wtk_platform::permissions::Access;
