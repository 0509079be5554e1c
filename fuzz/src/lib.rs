//! What the fuzz targets share.

use wtk_model::{Record, Timestamp};
use wtk_render::block::{Stamp, encode};

/// The name of the task in every block.
pub const TASK: &str = "a";

/// A block whose lines would mean something if they were read as the user's.
pub const BLOCK: &str = "<!-- wtk-handoff:begin v1 task=a revision=1 -->
- **Next:** Leaked
- **Goal:** Leaked
- **Checks:** C1, C2 passed
<!-- wtk-handoff:end -->";

/// Whether `text` may already hold a block, or a part of one.
#[must_use]
pub fn has_markers(text: &str) -> bool {
    text.contains("wtk-handoff:")
}

/// The block that holds `record`.
#[must_use]
pub fn block_of(record: &Record) -> String {
    encode(record, &[], Stamp { task: TASK, number: 1, parent: None, at: Timestamp::UNIX_EPOCH }).0
}

/// Lets the product catch a panic of the shell's parser, as it does in use. The fuzzer's own hook
/// would end the process first. A panic that nothing catches still ends it.
pub fn allow_caught_panics() {
    drop(std::panic::take_hook());
}
