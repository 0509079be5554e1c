//! What a command takes from its surroundings: a folder, a caller and a place for output.

use std::io::{self, IsTerminal as _};
use std::path::{Path, PathBuf};

use wtk_commands::{Project, Result};
use wtk_model::{Caller, Digest};

use crate::args::Global;
use crate::output::Output;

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
        let session = wtk_hosts::caller_session().map(|id| Digest::of([id]));
        // Hosts give their shells terminals too.
        let is_person = io::stdin().is_terminal() && !wtk_hosts::is_in_a_host();
        Caller { name: self.name.clone(), session, is_person }
    }

    pub(crate) fn project(&self) -> Result<Project> {
        let project = Project::open(self.dir(), self.caller())?;
        Ok(match self.named_dir() {
            Some(typed) => project.reached_by(typed),
            None => project,
        })
    }
}
