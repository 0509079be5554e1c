//! The command line: arguments in, one use case, text or JSON out.
//!
//! Must not know: any rule about tasks, evidence or ownership.

use std::process::ExitCode;

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    clap::Command::new("wtk-handoff").version(env!("CARGO_PKG_VERSION")).get_matches();
    ExitCode::SUCCESS
}
