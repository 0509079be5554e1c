//! The tasks that a project has.

mod discover;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use wtk_model::{Layout, Notes, Task, TaskId};

use crate::layout::{self, CHECKS, FEATURES, SETTINGS, SIBLING_NOTES, SPECS, TASKS, under};
use crate::prose::words;
use crate::{Error, Misnamed, agentit, spelling};

/// Whether `dir` has artifacts or settings of its own.
pub fn is_project(dir: &Path) -> bool {
    [SPECS, TASKS, CHECKS].iter().any(|folder| dir.join(folder).is_dir())
        || [agentit::STATE_FILE, SETTINGS].iter().any(|file| dir.join(file).is_file())
}

/// The tasks of one project, private ones aside.
#[derive(Clone, Debug)]
pub struct Catalog {
    dir: PathBuf,
    tasks: Vec<Task>,
    state_file: &'static str,
    agentit_file: String,
    /// The checklist that each `.tasks` file of another stem belongs to.
    adopted: BTreeMap<String, String>,
    /// Handoff files that are, or lie behind, symbolic links.
    linked: BTreeSet<String>,
    /// What cannot be read under its name, by the name of the task that it belongs to.
    misnamed: BTreeMap<String, Misnamed>,
}

impl Catalog {
    /// Every task, by name and then route.
    pub fn tasks(&self) -> &[Task] {
        &self.tasks
    }

    /// The project's state file, or where it would be created.
    pub fn state_file(&self) -> &str {
        self.state_file
    }

    /// The task `id`, whether or not its files exist.
    pub fn locate(&self, id: &TaskId) -> Task {
        let handoff = match id.layout {
            Layout::Lean => layout::feature_file(&id.name, "checks.md"),
            Layout::Modular => layout::checklist_file(&id.name),
            Layout::Project => self.state_file.to_owned(),
            Layout::Agentit => self.agentit_file.clone(),
            Layout::Private => format!(".wtk-handoff/tasks/{}.md", id.name),
        };
        Task { id: id.clone(), handoff }
    }

    /// Refuses a task that would be read without one of its files, because of that file's name.
    pub fn require_spelling(&self, TaskId { layout, name }: &TaskId) -> Result<(), Error> {
        match (layout, self.misnamed.get(name)) {
            (Layout::Private | Layout::Agentit, _) | (Layout::Modular, None) => Ok(()),
            (_, Some(misnamed)) => Err(misnamed.clone().into()),
            (_, None) => Ok(spelling::of_feature(&self.dir, name, *layout == Layout::Lean)?),
        }
    }

    /// The task of an artifact or a feature folder. `path` is absolute or from the project's folder.
    pub fn task_at(&self, path: impl AsRef<Path>) -> Option<&Task> {
        let path = path.as_ref();
        let path = layout::inside(path.strip_prefix(&self.dir).unwrap_or(path).to_str()?)?;
        let (name, layout) = if path == self.agentit_file {
            ("agentit", Layout::Agentit)
        } else if path == self.state_file || path == SIBLING_NOTES {
            ("project", Layout::Project)
        } else if let Some(rest) = under(FEATURES, &path) {
            (rest.split('/').next()?, Layout::Lean)
        } else {
            let stem = under(CHECKS, &path).or(under(TASKS, &path))?.strip_suffix(".md")?;
            let stem = stem.strip_suffix(".verified").unwrap_or(stem);
            (self.adopted.get(&path).map_or(stem, String::as_str), Layout::Modular)
        };
        self.tasks.iter().filter(|task| task.id.name == name).min_by_key(|t| t.id.layout != layout)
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
        self.linked.iter().filter_map(|path| self.dir.join(path).canonicalize().ok()).collect()
    }
}
