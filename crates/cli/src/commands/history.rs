//! The commands about history.

use wtk_commands::Result;

use crate::context::Context;
use crate::exit::Exit;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(super) fn run(self, _context: &Context) -> Result<Exit> {
        match self {}
    }
}
