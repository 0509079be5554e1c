//! What a command takes from its surroundings: a folder, a caller and a place for output.

use std::path::{Path, PathBuf};

use wtk_commands::{Project, Result};
use wtk_model::{Caller, Digest};

use crate::args::Global;
use crate::output::Output;

/// The variables in which hosts name the agent's session to the commands that it runs.
///
/// A host inherits those of the one that started it. Codex comes first, because its sandbox has no
/// network by default, so it is the likelier to be the inner one.
const SESSION_VARIABLES: [&str; 5] = [
    "WTK_HANDOFF_SESSION",
    "CODEX_THREAD_ID",
    "CODEX_SESSION_ID",
    "CLAUDE_CODE_SESSION_ID",
    "CURSOR_CONVERSATION_ID",
];

pub(crate) struct Context {
    dir: Option<PathBuf>,
    name: Option<String>,
    pub(crate) output: Output,
}

impl Context {
    pub(crate) fn new(Global { dir, json, color, name }: Global) -> Self {
        Self { dir, name: name.filter(|name| !name.is_empty()), output: Output::new(json, color) }
    }

    /// The folder that the command works in.
    pub(crate) fn dir(&self) -> &Path {
        self.named_dir().unwrap_or(Path::new("."))
    }

    /// The folder that `-C` names.
    pub(crate) fn named_dir(&self) -> Option<&Path> {
        self.dir.as_deref()
    }

    pub(crate) fn caller(&self) -> Caller {
        Caller { name: self.name.clone(), session: session().map(|id| Digest::of([id])) }
    }

    pub(crate) fn project(&self) -> Result<Project> {
        Project::open(self.dir(), self.caller())
    }
}

/// The host's id for the agent session that this process runs in.
pub(crate) fn session() -> Option<String> {
    SESSION_VARIABLES.iter().find_map(|name| std::env::var(name).ok().filter(|id| !id.is_empty()))
}
