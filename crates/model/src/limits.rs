//! The sizes past which input is refused.

/// The most bytes in an artifact or an input file.
pub const FILE_BYTES: u64 = 16 << 20;

/// The most characters in one text.
pub const TEXT_CHARS: usize = 4_000;

/// The most items in one record.
pub const ITEMS: usize = 1_000;
