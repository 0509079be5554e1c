//! Reads Markdown as sections with byte ranges, and splices marked blocks into it.
//!
//! [`Text`] turns a file's bytes into a string and back. [`scan`] finds our blocks, [`Document`]
//! reads everything else, and the edits change a block and no other byte.
//!
//! ```
//! use wtk_markdown::{append_section, replace_block, scan};
//!
//! let block = |n| format!("<!-- wtk-handoff:begin revision={n} -->\n<!-- wtk-handoff:end -->\n");
//! let first = append_section("# Notes\n", "Handoff", &block(1));
//! let found = &scan(&first).blocks[0];
//! assert_eq!(found.header, "revision=1");
//! assert_eq!(replace_block(&first, found.range.clone(), &block(2)), first.replace("=1", "=2"));
//! ```
//!
//! Must not know: files, what a section means, or what is written inside a block.

mod document;
mod flatten;
mod lines;
mod marks;
mod node_kind;
mod source;
mod splice;
mod text;

pub use document::{Document, Node, Section};
pub use lines::{Line, lines, widen};
pub use marks::{BlockSpan, Conflict, Marker, Marks, Stray, scan};
pub use node_kind::NodeKind;
pub use splice::{
    append_section, closed, insert_block, remove_block, replace_block, without_blocks,
};
pub use text::{Text, UnknownEncoding};
