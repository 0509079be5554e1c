//! The MCP server: a tool call in, one use case, JSON out.
//!
//! Must not know: any rule, or how anything is stored.
