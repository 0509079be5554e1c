//! Private tasks: their names and their files.

mod copies;

use std::collections::BTreeSet;
use std::fs;

use wtk_model::{ErrorCode, Layout, Task, TaskId, words};

use crate::{Error, Project, Result};

const FOLDER: &str = "tasks";
const NAME_CHARS: usize = 60;

impl Project {
    /// The private task `name`, whether or not it exists.
    pub(crate) fn private_task(&self, name: &str) -> Task {
        let file = self.store.path(FOLDER).join(format!("{name}.md"));
        Task { id: TaskId::new(Layout::Private, name), handoff: self.shown(file) }
    }

    /// A private task that is yet to be written.
    pub fn new_private_task(&self, name: &str) -> Result<Task> {
        wtk_reconcile::refuse_placeholder("the task's name", name)?;
        let allowed = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        let help = if name == "project" {
            "that name is kept for the project's own handoff; choose another".to_owned()
        } else if name == "agentit" {
            "choose another, or start an Agentit state with `wtk-handoff continuity init`"
                .to_owned()
        } else if wtk_secrets::find(name).is_some() {
            "it looks like a credential; choose another".to_owned()
        } else if name.starts_with(char::is_alphanumeric)
            && name.chars().all(allowed)
            && name.chars().count() <= NAME_CHARS
            && !name.contains("..")
        {
            return Ok(self.private_task(name));
        } else {
            format!("use up to {NAME_CHARS} letters, digits and `-_.`, with no slash or `..`")
        };
        let message = format!("a task cannot be named `{}`", words::clip(name, 2 * NAME_CHARS));
        Err(Error::new(ErrorCode::BadName, message, help))
    }

    /// The private tasks that have a file, or a copy of one.
    pub fn private_tasks(&self) -> Vec<Task> {
        let folders = [self.store.path(FOLDER)].into_iter().chain(self.copy_folders());
        let files = folders.filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
        let names = files
            .filter_map(|file| file.file_name().to_str()?.strip_suffix(".md").map(str::to_owned));
        names.collect::<BTreeSet<_>>().iter().map(|name| self.private_task(name)).collect()
    }
}
