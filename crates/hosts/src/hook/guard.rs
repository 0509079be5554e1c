//! The answer before a tool call: a denial, or nothing.

use std::path::{Path, PathBuf};

use serde_json::Value;
use wtk_commands::guard::{self, Action, Guards, ToolCall};
use wtk_commands::{Project, hook};
use wtk_model::Digest;

use super::{Hook, wording};
use crate::environment::start_dir;
use crate::event::{Event, EventKind};

/// The fields of a tool's input, under the names that any host gives them.
const COMMAND: [&str; 4] = ["command", "patch", "patchText", "input"];
const FILE: [&str; 4] = ["file_path", "notebook_path", "path", "filePath"];
const FOLDER: [&str; 4] = ["workdir", "dir_path", "working_directory", "cwd"];

/// The call that `event` announces, if guards are about its tool. The agent stands in `folder`.
pub(super) fn call_of(event: &Event, folder: &Path) -> Option<ToolCall> {
    let EventKind::BeforeTool { tool, input } = &event.kind else { return None };
    let field = |names: &[&str]| names.iter().find_map(|name| text(&input[*name]));
    let (tools, tool) = (&event.host.adapter().tools, &tool.as_str());
    let action = if tools.shell.contains(tool) {
        Action::Run(field(&COMMAND)?)
    } else if tools.patch.contains(tool) {
        Action::Patch(field(&COMMAND).or_else(|| text(input))?)
    } else if tools.edit.contains(tool) {
        Action::Edit(field(&FILE)?)
    } else {
        return None;
    };
    let folder = std::path::absolute(folder.join(field(&FOLDER).unwrap_or_default())).ok()?;
    Some(ToolCall { folder, action })
}

/// A text, or a list of words as the command line that has them.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Array(words) => {
            let words = words.iter().filter_map(Value::as_str).map(wtk_model::words::shell_word);
            Some(wtk_model::words::joined(words, " "))
        }
        _ => None,
    }
}

impl Hook {
    pub(super) fn guard(
        &self,
        event: &Event,
        stdin: &[u8],
        call: &ToolCall,
        folders: &[PathBuf],
        meanwhile: &dyn Fn(String),
    ) -> Option<String> {
        let replies = &event.host.adapter().replies;
        let subagent = event.subagent.as_ref().map(|id| Digest::of([id]));
        let mut warning = None;
        for project in &self.guarded_projects(event, folders) {
            let guards = Guards::of(project, subagent, start_dir(event.host).as_deref());
            let hits = guards.hits(call);
            if !hits.is_empty() {
                // A second hook for the same call would find the grant spent by the first.
                if self.is_spare(event, folders) || self.comes_second(project, stdin) {
                    return None;
                }
                if hits.iter().any(guard::Hit::needs_record) {
                    meanwhile((replies.denial)(wording::UNRECORDED_CALL).to_string());
                }
                if let Some(stop) = guard::decide(&hits) {
                    return Some((replies.denial)(&wording::denial(&stop)).to_string());
                }
            }
            let fault = guards.faults.first().filter(|fault| guard::is_new_trouble(project, fault));
            warning = warning.or(fault.map(|fault| wording::unguarded(fault)));
        }
        warning.map(|text| (replies.warning)(&text).to_string())
    }

    /// One project for each repository that the session stands in, or began in.
    fn guarded_projects(&self, event: &Event, folders: &[PathBuf]) -> Vec<Project> {
        let start =
            start_dir(event.host).filter(|dir| self.dir.is_none() && !folders.contains(dir));
        let mut projects: Vec<Project> = Vec::new();
        for folder in folders.iter().chain(&start) {
            if let Ok(Some(project)) = hook::open(folder, event.caller(self.caller.clone()))
                && !projects.iter().any(|it| it.shares_repository_with(&project))
            {
                projects.push(project);
            }
        }
        projects
    }
}
