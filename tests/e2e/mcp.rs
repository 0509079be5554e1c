//! `mcp serve`.

mod client;
mod history;
mod protocol;
mod record;
