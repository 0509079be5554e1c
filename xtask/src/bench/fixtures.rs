//! Keeps the projects that the cases run on, so that each is built once.

use std::hash::{DefaultHasher, Hash as _, Hasher as _};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context as _, Result};

use crate::files;
use crate::process::Run as _;
use crate::project::Project;

/// A project that was built by other code is built again.
const RECIPES: [&str; 2] = [include_str!("recipes.rs"), include_str!("logs.rs")];

pub(super) struct Fixtures {
    cache: PathBuf,
    binary: PathBuf,
}

impl Fixtures {
    pub(super) fn new(cache: &Path, binary: &Path) -> Self {
        Self { cache: cache.to_owned(), binary: binary.to_owned() }
    }

    /// The project `name`. If it is not there whole, `fill` is given an empty repository.
    pub(super) fn get(&self, name: &str, fill: impl Fn(&Project) -> Result<()>) -> Result<Project> {
        let folder = self.cache.join(name);
        let stamp_path = folder.join("stamp");
        // Logs and private state hold absolute paths, so a moved project is no good either.
        let mut hasher = DefaultHasher::new();
        (RECIPES, &folder).hash(&mut hasher);
        let stamp = hasher.finish().to_string();
        if files::read(&stamp_path).is_ok_and(|found| found == stamp) {
            return Ok(Project::at(&folder, &self.binary));
        }

        eprintln!("(building {})", folder.display());
        files::remove_folder(&folder)?;
        let project = Project::create(&folder, &self.binary)?;
        fill(&project).with_context(|| format!("cannot build the project `{name}`"))?;
        let_files_age();
        project.git("status")?.read()?;
        files::write(&stamp_path, stamp)?;
        Ok(project)
    }
}

/// Git reads again, every time, each file that was written in the same second as its index.
pub(super) fn let_files_age() {
    thread::sleep(Duration::from_millis(1100));
}
