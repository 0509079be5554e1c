//! This program, as hosts know it.

/// The program's name, which is also that of our MCP server and of our hooks.
pub(crate) const NAME: &str = "wtk-handoff";

/// Whether `program` is ours, also if the user has given it a full path.
pub(crate) fn is_our_program(program: &str) -> bool {
    program.rsplit('/').next() == Some(NAME)
}
