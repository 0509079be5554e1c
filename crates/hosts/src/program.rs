//! This program, as hosts know it.

/// The program's name, which is also that of our MCP server and of our hooks.
pub(crate) const NAME: &str = "wtk-handoff";
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");
pub(crate) const DESCRIPTION: &str = "Gives the agent its work back after a compaction, and stops the calls that you forbid. It needs wtk-handoff on PATH.";

/// Whether `program` is ours, also if the user has given it a full path.
pub(crate) fn is_our_program(program: &str) -> bool {
    program.rsplit('/').next() == Some(NAME)
}
