//! Private tasks: their names, their files, and the copies that outlive `git clean -xdf`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use wtk_model::{ErrorCode, Layout, Task, TaskId, words};
use wtk_store::Access;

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
        let folders = [Some(self.store.path(FOLDER)), self.copies()].into_iter().flatten();
        let files = folders.filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
        let names = files
            .filter_map(|file| file.file_name().to_str()?.strip_suffix(".md").map(str::to_owned));
        names.collect::<BTreeSet<_>>().iter().map(|name| self.private_task(name)).collect()
    }

    /// Where the copy of `path` is kept, if that is the file of a private task.
    pub(crate) fn copy_of(&self, path: &str) -> Option<PathBuf> {
        let name = Path::new(path).file_name()?.to_str()?;
        let is_private = self.private_task(name.strip_suffix(".md")?).handoff == path;
        Some(self.copies().filter(|_| is_private)?.join(name))
    }

    /// Copies a private task's file. Sandboxes mount the Git directory read-only, so this may fail;
    /// an older copy then goes if it can, lest it pass for the record.
    pub(crate) fn keep_copy(&self, path: &str, bytes: &[u8]) {
        if let Some(copy) = self.copy_of(path)
            && wtk_store::write_unsynced(&copy, bytes, Access::Private).is_err()
        {
            let _ = fs::remove_file(copy);
        }
    }

    fn copies(&self) -> Option<PathBuf> {
        Some(self.git_dir.as_ref()?.join("wtk-handoff").join(FOLDER))
    }
}
