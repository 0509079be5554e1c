//! The table of hosts. All that sets one apart is in its [`Adapter`], so no other code names it.

pub(crate) mod adapter;
mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod opencode;
pub(crate) mod setup;

use strum::{Display, EnumCount, EnumString, IntoStaticStr, VariantArray};

use self::adapter::Adapter;
pub use self::setup::Scope;

/// A program that runs a coding agent and calls hooks.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Display, EnumCount, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Host {
    /// Claude Code.
    Claude,
    /// Codex.
    Codex,
    /// Cursor, the editor or its CLI.
    Cursor,
    /// Gemini CLI.
    Gemini,
    /// GitHub Copilot CLI.
    Copilot,
    /// OpenCode.
    Opencode,
}

impl Host {
    /// Every host.
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.as_array().expect("COUNT counts them");

    /// The host's name on the command line.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn adapter(self) -> &'static Adapter {
        match self {
            Self::Claude => &claude::ADAPTER,
            Self::Codex => &codex::ADAPTER,
            Self::Cursor => &cursor::ADAPTER,
            Self::Gemini => &gemini::ADAPTER,
            Self::Copilot => &copilot::ADAPTER,
            Self::Opencode => &opencode::ADAPTER,
        }
    }
}
