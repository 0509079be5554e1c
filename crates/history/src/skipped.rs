//! A count of what could not be read.

use std::ops::AddAssign;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What could not be read. What is ruled out by its bytes is not parsed, and may add no lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Skipped {
    /// Lines that are cut, invalid, or over 16 MiB.
    pub lines: usize,
    /// Files and folders that could not be read to their end.
    pub files: usize,
}

impl AddAssign for Skipped {
    fn add_assign(&mut self, other: Self) {
        self.lines += other.lines;
        self.files += other.files;
    }
}
