//! Finding the tasks by the names of their files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, FileType};
use std::path::Path;

use wtk_model::{Layout, TaskId};

use super::Catalog;
use crate::files::if_there;
use crate::layout::{self, CHECKS, FEATURE_FILES, FEATURES, OLDER_STATE, STATE, TASKS, under};
use crate::page::File;
use crate::routes::modular;
use crate::{Disk, Error, Misnamed, Settings, agentit, spelling};

impl Catalog {
    /// Lists the tasks in `dir`.
    ///
    /// No file is read, unless a `.tasks` file has no checklist of its name: then the checklists
    /// are asked whose it is.
    pub fn discover(dir: &Path, settings: &Settings) -> Result<Self, Error> {
        spelling::of_project(dir)?;
        let exists = |path: &&str| dir.join(path).exists();
        let state = [STATE, OLDER_STATE].into_iter().find(exists);
        let mut catalog = Self {
            dir: dir.to_owned(),
            tasks: Vec::new(),
            state_file: state.unwrap_or(STATE),
            agentit_file: settings.state_file.as_deref().unwrap_or(agentit::STATE_FILE).to_owned(),
            adopted: BTreeMap::new(),
            linked: BTreeSet::new(),
            misnamed: BTreeMap::new(),
        };
        let mut unchecked = catalog.add_lean()?;
        unchecked.append(&mut catalog.add_modular()?);
        for task in &catalog.tasks {
            unchecked.remove(&task.id.name);
        }
        unchecked.extend(state.map(|_| "project".to_owned()));
        let linked = catalog.is_linked(catalog.state_file);
        for name in unchecked {
            catalog.add(Layout::Project, name, linked);
        }
        if settings.state_file.is_some() || exists(&agentit::STATE_FILE) {
            catalog.add(
                Layout::Agentit,
                "agentit".into(),
                catalog.is_linked(&catalog.agentit_file),
            );
        }
        catalog.tasks.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(catalog)
    }

    /// Adds the features that have a checklist, and names those that have none.
    fn add_lean(&mut self) -> Result<BTreeSet<String>, Error> {
        let mut unchecked = BTreeSet::new();
        let all_linked = self.is_linked(FEATURES);
        for FolderEntry { name, kind, fault } in self.list(FEATURES)? {
            if let Some(fault) = fault.filter(|_| !kind.is_file()) {
                self.misnamed.insert(name.clone(), fault);
            }
            let stat = |file| {
                let path = layout::feature_file(&name, file);
                if_there(self.dir.join(&path).symlink_metadata())
                    .map_err(|e| Error::reading(&path, e))
            };
            match stat("checks.md") {
                Ok(None)
                    if FEATURE_FILES.iter().all(|file| matches!(stat(file), Ok(None)))
                        && self.require_spelling(&TaskId::new(Layout::Project, &name)).is_ok() => {}
                Ok(None) => drop(unchecked.insert(name)),
                // A folder that we may not enter hides no other task. Reading it says why.
                checks => {
                    let is_link = checks.ok().flatten().is_some_and(|checks| checks.is_symlink());
                    self.add(Layout::Lean, name, all_linked || kind.is_symlink() || is_link);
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
            self.add(Layout::Modular, name, all_linked || kind.is_symlink());
        }
        Ok(unchecked)
    }

    fn add(&mut self, layout: Layout, name: String, linked: bool) {
        let task = self.locate(&TaskId::new(layout, name));
        self.linked.extend(linked.then(|| task.handoff.clone()));
        self.tasks.push(task);
    }

    fn is_linked(&self, path: &str) -> bool {
        let mut parts = Path::new(path).ancestors().filter(|part| !part.as_os_str().is_empty());
        parts.any(|part| self.dir.join(part).is_symlink())
    }

    /// The stems of the Markdown files in `folder` that can be tasks.
    fn markdown_in(&mut self, folder: &str) -> Result<BTreeMap<String, FileType>, Error> {
        let mut stems = BTreeMap::new();
        for FolderEntry { name, kind, fault } in self.list(folder)? {
            let Some((stem, ending)) = spelling::split_ending(&name) else { continue };
            if kind.is_dir() || stem.eq_ignore_ascii_case("readme") {
                continue;
            }
            let spelled = spelling::of_entry(&self.dir, folder, &name, &[stem, ending].concat());
            self.misnamed.extend(fault.or(spelled.err()).map(|fault| (stem.to_owned(), fault)));
            stems.extend((ending == ".md").then(|| (stem.to_owned(), kind)));
        }
        Ok(stems)
    }

    /// The entries of `folder` that are not hidden.
    fn list(&self, folder: &str) -> Result<Vec<FolderEntry>, Error> {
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

/// A file or folder that may be a task's.
struct FolderEntry {
    name: String,
    kind: FileType,
    /// Set if `name` only stands in for bytes that are no text.
    fault: Option<Misnamed>,
}
