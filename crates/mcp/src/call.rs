//! Who makes one call, and about what.

use std::path::{Path, PathBuf};

use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wtk_commands::search::{self, History, Last};
use wtk_commands::{Error, Project, Result};
use wtk_model::{Caller, Digest, ErrorCode};

use crate::asking::Asking;
use crate::bound::RESULT_BYTES;

/// The text of the records in one result. It leaves room for JSON's escapes.
const RECORD_BYTES: usize = RESULT_BYTES * 2 / 3;

/// The argument that every tool about a project or a task has.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Place {
    cwd: Option<PathBuf>,
}

/// The arguments that every tool about a task has.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Address {
    task: Option<String>,
    #[serde(rename = "as")]
    name: Option<String>,
}

pub(crate) struct Call<'a> {
    /// The server's folder, or the one that the call names.
    pub(crate) dir: PathBuf,
    /// Whether the call named that folder.
    is_moved: bool,
    caller: Caller,
    last: &'a Last,
    is_cancelled: &'a (dyn Fn() -> bool + Sync),
    /// The server's sessions, and the one that the host may name with each call.
    running_sessions: Vec<String>,
    task: Option<String>,
    /// The most bytes in the result.
    pub(crate) budget: usize,
    pub(crate) asking: Asking,
    /// Set by a tool that has done nothing, and needs the person's answer to this first.
    pub(crate) question: Option<String>,
}

impl<'a> Call<'a> {
    pub(crate) fn new(
        dir: &Path,
        mut caller: Caller,
        server_sessions: &[String],
        last: &'a Last,
        meta: &'a JsonObject,
        is_cancelled: &'a (dyn Fn() -> bool + Sync),
    ) -> Self {
        let turn = meta.get("x-codex-turn-metadata");
        let session = ["thread_id", "session_id"].into_iter().find_map(|key| turn?[key].as_str());
        caller.session = session.map(|id| Digest::of([id])).or(caller.session);
        let mut running_sessions = server_sessions.to_vec();
        running_sessions.extend(session.map(str::to_owned));
        let dir = dir.to_owned();
        Self {
            dir,
            is_moved: false,
            caller,
            last,
            is_cancelled,
            running_sessions,
            task: None,
            budget: RESULT_BYTES,
            asking: Asking::Impossible,
            question: None,
        }
    }

    /// Takes the [`Place`] out of `arguments`, and moves the call there.
    pub(crate) fn place(&mut self, arguments: &mut JsonObject) -> Result<()> {
        let Place { cwd } = parse(arguments.remove_entry("cwd").into_iter().collect())?;
        let Some(cwd) = cwd else { return Ok(()) };
        let named = Project::open(&self.dir.join(&cwd), self.caller.clone())?;
        if !self.project()?.shares_repository_with(&named) {
            return Err(Error::new(
                ErrorCode::Usage,
                format!("bad argument: cwd: {} is outside this server's repository", cwd.display()),
                "name a folder in one of its worktrees, or run `wtk-handoff` in your shell",
            ));
        }
        (self.dir, self.is_moved) = (named.start, true);
        Ok(())
    }

    /// Takes the [`Address`] out of `arguments`.
    pub(crate) fn address(&mut self, arguments: &mut JsonObject) -> Result<()> {
        let own = ["task", "as"].into_iter().filter_map(|key| arguments.remove_entry(key));
        let Address { task, name } = parse(own.collect())?;
        // Agents fill in optional arguments with empty strings.
        self.task = task.filter(|task| !task.is_empty());
        self.caller.name = name.filter(|name| !name.is_empty()).or(self.caller.name.take());
        Ok(())
    }

    pub(crate) fn task(&self) -> Option<&str> {
        self.task.as_deref()
    }

    /// The project as it is now: a server outlives changes of branch and of artifacts.
    pub(crate) fn project(&self) -> Result<Project> {
        let project = Project::open(&self.dir, self.caller.clone())?;
        Ok(if self.is_moved { project.reached_by(&self.dir) } else { project })
    }

    pub(crate) fn with_history<T>(
        &self,
        question: impl FnOnce(&History<'_>) -> Result<T>,
    ) -> Result<T> {
        let project = self.project()?;
        let mut history = search::history(&project, self.last)?;
        history.is_cancelled = self.is_cancelled;
        history.budget = Some(RECORD_BYTES);
        history.current_sessions.clone_from(&self.running_sessions);
        question(&history)
    }
}

/// Reads `arguments`, and names the one that is wrong. A null is an argument left out.
pub(crate) fn parse<T: DeserializeOwned>(mut arguments: JsonObject) -> Result<T> {
    arguments.retain(|_, value| !value.is_null());
    serde_path_to_error::deserialize(Value::Object(arguments)).map_err(|cause| {
        let help = "correct it by the tool's input schema, and call again";
        Error::new(ErrorCode::Usage, format!("bad argument: {cause}"), help)
    })
}
