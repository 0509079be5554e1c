//! The commands about evidence.

mod audit;
mod prove;

use wtk_commands::Result;

use crate::context::Context;
use crate::exit::Exit;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Run the proofs of the checks that are not passed, and record the results
    Prove(prove::Args),
    /// Fail on a damaged block or a leak; with --release, on anything unproven or open
    Audit(audit::Args),
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        match self {
            Self::Prove(args) => prove::run(args, context),
            Self::Audit(args) => audit::run(&args, context),
        }
    }
}
