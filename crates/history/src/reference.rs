//! The names under which records are cited.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Who wrote a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    /// The Codex CLI.
    Codex,
    /// Claude Code.
    Claude,
    /// Our own journal: a task stands for a session, and a revision for a turn.
    Handoff,
}

impl Provider {
    pub(crate) const ALL: &[Self] = &[Self::Codex, Self::Claude, Self::Handoff];
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Codex => "codex",
            Self::Claude => "claude",
            Self::Handoff => "handoff",
        })
    }
}

/// Where a turn is in its session. Logs only grow, so neither form ever moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Place {
    /// Counted from 1.
    Turn(usize),
    /// The byte offset of the prompt's line, which is known without reading what precedes it.
    Byte(u64),
}

/// `provider/session/turn[/pN]`, always with the session's full id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ref {
    pub provider: Provider,
    pub session: String,
    pub place: Place,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<usize>,
}

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/", self.provider, self.session)?;
        match self.place {
            Place::Turn(number) => write!(f, "{number}")?,
            Place::Byte(offset) => write!(f, "b{offset}")?,
        }
        self.part.map_or(Ok(()), |part| write!(f, "/p{part}"))
    }
}

/// Makes any id fit between the slashes of a ref.
pub(crate) fn session_id(raw: &str) -> String {
    raw.replace(|c: char| c == '/' || c.is_whitespace() || c.is_control(), "~")
}
