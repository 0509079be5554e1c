//! The tasks that a project has.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, FileType};
use std::path::{Path, PathBuf};

use wtk_model::{Notes, Route, Task, TaskId};

use crate::files::if_there;
use crate::layout::{
    self, CHECKS, FEATURE_FILES, FEATURES, OLDER_STATE, SETTINGS, SIBLING_NOTES, SPECS, STATE,
    TASKS, under,
};
use crate::page::File;
use crate::prose::words;
use crate::routes::modular;
use crate::{Disk, Error, Settings, agentit};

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
}

impl Catalog {
    /// Lists the tasks in `dir`.
    ///
    /// No file is read, unless a `.tasks` file has no checklist of its name: then the checklists
    /// are asked whose it is.
    pub fn discover(dir: &Path, settings: &Settings) -> Result<Self, Error> {
        let exists = |path: &&str| dir.join(path).exists();
        let state = [STATE, OLDER_STATE].into_iter().find(exists);
        let mut catalog = Self {
            dir: dir.to_owned(),
            tasks: Vec::new(),
            state_file: state.unwrap_or(STATE),
            agentit_file: settings.state_file.as_deref().unwrap_or(agentit::STATE_FILE).to_owned(),
            adopted: BTreeMap::new(),
            linked: BTreeSet::new(),
        };
        let mut unchecked = catalog.add_lean()?;
        unchecked.append(&mut catalog.add_modular()?);
        for task in &catalog.tasks {
            unchecked.remove(&task.id.name);
        }
        unchecked.extend(state.map(|_| "project".to_owned()));
        let linked = catalog.is_linked(catalog.state_file);
        for name in unchecked {
            catalog.add(Route::Project, name, linked);
        }
        if settings.state_file.is_some() || exists(&agentit::STATE_FILE) {
            catalog.add(Route::Agentit, "agentit".into(), catalog.is_linked(&catalog.agentit_file));
        }
        catalog.tasks.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(catalog)
    }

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
        let handoff = match id.route {
            Route::Lean => layout::feature_file(&id.name, "checks.md"),
            Route::Modular => layout::checklist_file(&id.name),
            Route::Project => self.state_file.to_owned(),
            Route::Agentit => self.agentit_file.clone(),
            Route::Private => format!(".wtk-handoff/tasks/{}.md", id.name),
        };
        Task { id: id.clone(), handoff }
    }

    /// The task of an artifact or a feature folder. `path` is absolute or from the project's folder.
    pub fn task_at(&self, path: impl AsRef<Path>) -> Option<&Task> {
        let path = path.as_ref();
        let path = layout::inside(path.strip_prefix(&self.dir).unwrap_or(path).to_str()?)?;
        let (name, route) = if path == self.agentit_file {
            ("agentit", Route::Agentit)
        } else if path == self.state_file || path == SIBLING_NOTES {
            ("project", Route::Project)
        } else if let Some(rest) = under(FEATURES, &path) {
            (rest.split('/').next()?, Route::Lean)
        } else {
            let stem = under(CHECKS, &path).or(under(TASKS, &path))?.strip_suffix(".md")?;
            let stem = stem.strip_suffix(".verified").unwrap_or(stem);
            (self.adopted.get(&path).map_or(stem, String::as_str), Route::Modular)
        };
        self.tasks.iter().filter(|task| task.id.name == name).min_by_key(|t| t.id.route != route)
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

    /// Adds the features that have a checklist, and names those that have none.
    fn add_lean(&mut self) -> Result<BTreeSet<String>, Error> {
        let mut unchecked = BTreeSet::new();
        let all_linked = self.is_linked(FEATURES);
        for (name, kind) in self.list(FEATURES)? {
            let stat = |file| {
                let path = layout::feature_file(&name, file);
                if_there(self.dir.join(&path).symlink_metadata())
                    .map_err(|e| Error::reading(&path, e))
            };
            match stat("checks.md") {
                Ok(None) if FEATURE_FILES.iter().all(|file| matches!(stat(file), Ok(None))) => {}
                Ok(None) => drop(unchecked.insert(name)),
                // A folder that we may not enter hides no other task. Reading it says why.
                checks => {
                    let is_link = checks.ok().flatten().is_some_and(|checks| checks.is_symlink());
                    self.add(Route::Lean, name, all_linked || kind.is_symlink() || is_link);
                }
            }
        }
        Ok(unchecked)
    }

    /// Adds the modular checklists, and names the `.tasks` files that belong to none.
    fn add_modular(&mut self) -> Result<BTreeSet<String>, Error> {
        let checklists = self.markdown_in(CHECKS)?;
        let mut unchecked: BTreeSet<_> = self.markdown_in(TASKS)?.into_keys().collect();
        unchecked.retain(|name| !checklists.contains_key(name));
        let all_linked = !checklists.is_empty() && self.is_linked(CHECKS);
        for (name, kind) in checklists {
            // A checklist that cannot be read names no source. Reading its task says why.
            if !unchecked.is_empty()
                && let Ok(Some(file)) =
                    File::load(&Disk::new(&self.dir), layout::checklist_file(&name))
            {
                for source in modular::sources(&file.page()) {
                    let stem = under(TASKS, &source).and_then(|file| file.strip_suffix(".md"));
                    if stem.is_some_and(|stem| unchecked.remove(stem)) {
                        self.adopted.insert(source, name.clone());
                    }
                }
            }
            self.add(Route::Modular, name, all_linked || kind.is_symlink());
        }
        Ok(unchecked)
    }

    fn add(&mut self, route: Route, name: String, linked: bool) {
        let task = self.locate(&TaskId::new(route, name));
        self.linked.extend(linked.then(|| task.handoff.clone()));
        self.tasks.push(task);
    }

    fn is_linked(&self, path: &str) -> bool {
        let mut parts = Path::new(path).ancestors().filter(|part| !part.as_os_str().is_empty());
        parts.any(|part| self.dir.join(part).is_symlink())
    }

    /// The stems of the Markdown files in `folder` that can be tasks.
    fn markdown_in(&self, folder: &str) -> Result<BTreeMap<String, FileType>, Error> {
        let stems = self.list(folder)?.into_iter().filter_map(|(name, kind)| {
            let stem = name.strip_suffix(".md")?;
            let is_other = stem.ends_with(".verified") || stem.eq_ignore_ascii_case("readme");
            (!is_other && !kind.is_dir()).then(|| (stem.to_owned(), kind))
        });
        Ok(stems.collect())
    }

    /// The entries of `folder` that are not hidden and have names that a person can type.
    fn list(&self, folder: &str) -> Result<Vec<(String, FileType)>, Error> {
        let list = || {
            let mut entries = Vec::new();
            for entry in if_there(fs::read_dir(self.dir.join(folder)))?.into_iter().flatten() {
                let entry = entry?;
                let name = entry.file_name().into_string().ok();
                if let Some(name) = name.filter(|name| !name.starts_with('.')) {
                    entries.push((name, entry.file_type()?));
                }
            }
            Ok(entries)
        };
        list().map_err(|source| Error::reading(folder, source))
    }
}
