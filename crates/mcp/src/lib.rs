//! The MCP server: a tool call in, one use case, JSON out.
//!
//! Start at [`Server`]. `tools` has a row for each tool, and `wire` is the stdio transport.
//!
//! Must not know: any rule, or how anything is stored.

mod asking;
mod bound;
mod call;
mod schema;
mod server;
mod tool;
mod tools;
mod wire;
mod worker;

pub use server::{Names, Server};
