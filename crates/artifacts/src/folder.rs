//! A project's folder, and what the layouts find in it by the names of its files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, FileType};
use std::path::{Path, PathBuf};

use wtk_model::TaskId;

use crate::files::if_there;
use crate::paths::{OLDER_STATE, STATE};
use crate::{Error, Misnamed, Settings};

/// Where a project is, and where it keeps the files that its tasks share.
#[derive(Clone, Debug, Default)]
pub(crate) struct Folder {
    pub(crate) dir: PathBuf,
    pub(crate) settings: Settings,
    /// The project's state file, or where it would be created.
    pub(crate) state_file: &'static str,
}

/// What the layouts have found so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct FoundTasks {
    pub(crate) tasks: Vec<TaskId>,
    /// The tasks whose handoff file is, or lies behind, a symbolic link.
    pub(crate) linked: Vec<TaskId>,
    /// The file that holds a task's block, where that is not the usual one of its layout.
    pub(crate) handoffs: BTreeMap<TaskId, String>,
    /// The names of the features that have a plan and may have no checklist.
    pub(crate) planned: BTreeSet<String>,
    /// The task that a file belongs to, where its own name does not say.
    pub(crate) adopted: BTreeMap<String, String>,
    /// What cannot be read under its name, by the name of the task that it belongs to.
    pub(crate) misnamed: BTreeMap<String, Misnamed>,
}

/// A file or folder that may be a task's.
pub(crate) struct FolderEntry {
    pub(crate) name: String,
    pub(crate) kind: FileType,
    /// Set if `name` only stands in for bytes that are no text.
    pub(crate) fault: Option<Misnamed>,
}

impl FoundTasks {
    pub(crate) fn add(&mut self, task: TaskId, is_linked: bool) {
        if is_linked {
            self.linked.push(task.clone());
        }
        self.tasks.push(task);
    }

    /// Refuses the task `name` if the listing met a file of its that cannot be read by its name.
    pub(crate) fn require_named(&self, name: &str) -> Result<(), Misnamed> {
        self.misnamed.get(name).cloned().map_or(Ok(()), Err)
    }
}

impl Folder {
    pub(crate) fn new(dir: &Path, settings: &Settings) -> Self {
        let state_file = [STATE, OLDER_STATE].into_iter().find(|path| dir.join(path).exists());
        Self {
            dir: dir.to_owned(),
            settings: settings.clone(),
            state_file: state_file.unwrap_or(STATE),
        }
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.dir.join(path).exists()
    }

    pub(crate) fn is_linked(&self, path: &str) -> bool {
        let mut parts = Path::new(path).ancestors().filter(|part| !part.as_os_str().is_empty());
        parts.any(|part| self.dir.join(part).is_symlink())
    }

    /// The entries of `folder` that are not hidden.
    pub(crate) fn list(&self, folder: &str) -> Result<Vec<FolderEntry>, Error> {
        let list = || {
            let mut entries = Vec::new();
            for entry in if_there(fs::read_dir(self.dir.join(folder)))?.into_iter().flatten() {
                let entry = entry?;
                let (name, fault) = match entry.file_name().into_string() {
                    Ok(name) => (name, None),
                    Err(bytes) => {
                        let name = bytes.display().to_string();
                        (name.clone(), Some(Misnamed::NotUnicode(format!("{folder}/{name}"))))
                    }
                };
                if !name.starts_with('.') {
                    entries.push(FolderEntry { name, kind: entry.file_type()?, fault });
                }
            }
            Ok(entries)
        };
        list().map_err(|source| Error::reading(folder, source))
    }
}
