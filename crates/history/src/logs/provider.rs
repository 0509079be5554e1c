//! The table of log readers. All that sets one apart is in its [`Reader`].

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::reader::{FileFormat, Reader};
use super::{claude, codex, gemini, journal};

/// Who wrote a log.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Provider {
    /// The Codex CLI.
    Codex,
    /// Claude Code.
    Claude,
    /// Gemini CLI.
    Gemini,
    /// Our own journal: a task stands for a session, and a revision for a turn.
    Handoff,
    /// Any other source of a record in a set that sivtr saved, such as a terminal.
    Sivtr,
}

impl Provider {
    pub(super) fn reader(self) -> Reader {
        match self {
            Self::Codex => codex::READER,
            Self::Claude => claude::READER,
            Self::Gemini => gemini::READER,
            Self::Handoff => journal::READER,
            Self::Sivtr => Reader::Store(|_, _, _| Vec::new()),
        }
    }

    /// Those that can be searched.
    pub(crate) fn with_logs() -> impl Iterator<Item = Self> {
        Self::agents().chain([Self::Handoff])
    }

    /// Those whose logs are an agent's own files.
    pub(crate) fn agents() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied().filter(|provider| provider.file_format().is_some())
    }

    /// Whether a session may go on in further files, each with an id of the form `ID_MORE`.
    pub(crate) fn has_continuations(self) -> bool {
        self.file_format().is_some_and(|format| format.has_continuations)
    }

    pub(super) fn file_format(self) -> Option<&'static FileFormat> {
        match self.reader() {
            Reader::Files(format) => Some(format),
            Reader::Store(_) => None,
        }
    }
}
