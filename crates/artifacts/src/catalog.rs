//! The tasks that a project has.

use std::path::{Path, PathBuf};

use wtk_model::{Notes, Task, TaskId};

use crate::folder::{Folder, FoundTasks};
use crate::layouts::{LAYOUTS, row};
use crate::paths::{self, CHECKS, FEATURES, SETTINGS, TASKS};
use crate::prose::words;
use crate::{Error, Misnamed, Settings, spelling};

/// Whether `dir` has artifacts or settings of its own.
pub fn is_project(dir: &Path) -> bool {
    LAYOUTS.iter().any(|row| (row.marks_a_project)(dir)) || dir.join(SETTINGS).is_file()
}

/// The tasks of one project, private ones aside.
#[derive(Clone, Debug)]
pub struct Catalog {
    folder: Folder,
    found: FoundTasks,
    tasks: Vec<Task>,
    misnamed: Vec<Misnamed>,
}

impl Catalog {
    /// Lists the tasks in `dir`, by the names of their files.
    pub fn discover(dir: &Path, settings: &Settings) -> Result<Self, Error> {
        let (folder, mut found) = (Folder::new(dir, settings), FoundTasks::default());
        for row in LAYOUTS {
            (row.discover)(&folder, &mut found)?;
        }
        found.tasks.sort();

        let mut catalog =
            Self { folder, found, tasks: Vec::new(), misnamed: spelling::of_project(dir) };
        catalog.tasks = catalog.found.tasks.iter().map(|id| catalog.locate(id)).collect();
        Ok(catalog)
    }

    /// Every task, by name and then layout.
    pub fn tasks(&self) -> &[Task] {
        &self.tasks
    }

    /// The project's state file, or where it would be created.
    pub fn state_file(&self) -> &str {
        self.folder.state_file
    }

    /// The files and folders that change when a task or a setting comes or goes.
    pub fn shared_paths(&self) -> [&str; 4] {
        [self.state_file(), SETTINGS, FEATURES, CHECKS]
    }

    /// The task `id`, whether or not its files exist.
    pub fn locate(&self, id: &TaskId) -> Task {
        let usual = || (row(id.layout).handoff)(&self.folder, &id.name);
        Task { id: id.clone(), handoff: self.found.handoffs.get(id).cloned().unwrap_or_else(usual) }
    }

    /// Takes `path` for the file that held the block of `id`, whose files are gone, if it is one of them.
    pub fn recall(&mut self, id: &TaskId, path: &str) {
        if (row(id.layout).name_at)(&self.folder, path) == Some(&id.name) {
            self.found.handoffs.insert(id.clone(), path.to_owned());
        }
    }

    /// The files and folders of the whole project that are passed over because of their names.
    pub fn misnamed(&self) -> &[Misnamed] {
        &self.misnamed
    }

    /// The files, and the folders with a final `/`, that the task `id` is made of.
    pub fn extent(&self, id: &TaskId) -> Vec<String> {
        (row(id.layout).extent)(&self.folder, &id.name)
    }

    /// Refuses a task that would be read without one of its files, because of that file's name.
    pub fn require_spelling(&self, id: &TaskId) -> Result<(), Error> {
        Ok((row(id.layout).require_spelling)(&self.folder, &self.found, &id.name)?)
    }

    /// The task of an artifact or a feature folder. `path` is absolute or from the project's folder.
    pub fn task_at(&self, path: impl AsRef<Path>) -> Option<&Task> {
        let path = path.as_ref();
        let path = paths::inside(path.strip_prefix(&self.folder.dir).unwrap_or(path).to_str()?)?;
        // A setting may put a later layout's file among those of an earlier one.
        let (name, layout) = LAYOUTS
            .iter()
            .rev()
            .find_map(|row| Some(((row.name_at)(&self.folder, &path)?, row.layout)))?;
        let name = self.found.adopted.get(&path).map_or(name, String::as_str);
        let namesakes = self.tasks.iter().filter(|task| task.id.name == name);
        namesakes.min_by_key(|task| task.id.layout != layout)
    }

    /// The task that the native `Feature` field names, if it names exactly one that exists.
    pub fn pointed_to(&self, notes: &Notes) -> Option<&Task> {
        let text = notes.feature.as_ref().map(|feature| &feature.text)?;
        if words::is_none(text) {
            return None;
        }
        let named = |name: &str| {
            let name = words::slug(name);
            let mut matching = self.tasks.iter().filter(|task| words::slug(&task.id.name) == name);
            matching.next().filter(|task| !task.id.is_project() && matching.next().is_none())
        };
        // "Export button redesign" is not the task `export`, but "csv-export is next" names one.
        let first = text.split(' ').next().filter(|word| word.contains(['-', '_', '`']));
        let phrase = text.split(['(', ',', ';', ':', '—', '–']).next()?;
        let phrase = [" - ", " / ", ". "].iter().try_fold(phrase, |p, end| p.split(end).next())?;
        if let Some(task) = named(phrase).or_else(|| named(first?)) {
            return Some(task);
        }
        let is_artifact =
            |path: &str| [FEATURES, CHECKS, TASKS].iter().any(|f| path.starts_with(f));
        match words::paths(text).find(|path| is_artifact(path)) {
            Some(path) => self.task_at(path),
            None => named(words::code_spans(text).next()?),
        }
    }

    /// The real, absolute paths of the handoff files that are, or lie behind, symbolic links.
    pub fn linked_files(&self) -> Vec<PathBuf> {
        let files =
            self.found.linked.iter().map(|id| self.folder.dir.join(self.locate(id).handoff));
        files.filter_map(|file| file.canonicalize().ok()).collect()
    }
}
