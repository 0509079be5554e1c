//! The sizes past which input is refused.

/// The most bytes in an artifact or an input file.
pub const FILE_BYTES: u64 = 16 << 20;

/// The most characters in one text.
pub const TEXT_CHARS: usize = 4_000;

/// The most items in one record.
pub const ITEMS: usize = 1_000;

/// The most bytes in one file of saved work.
pub const SAVED_FILE_BYTES: u64 = 16 << 20;

/// The most bytes in one save.
pub const SAVE_BYTES: u64 = 64 << 20;

/// Past this many bytes of saved work, or this many saves, the oldest are removed.
pub const SAVED_BYTES: u64 = 256 << 20;

/// See [`SAVED_BYTES`].
pub const SAVES: usize = 200;
