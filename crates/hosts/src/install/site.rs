//! Where one host's settings are: in a project, or in the user's home folder.

use std::env;
use std::path::{Path, PathBuf};

use wtk_store::confine;

use super::error::Error;
use crate::environment::variable;
use crate::host::setup::Setup;
use crate::host::{Host, Scope};

/// One host's settings, in one project or for all of the user's.
#[derive(Clone, Debug)]
pub struct Site {
    pub(crate) host: Host,
    pub(crate) scope: Scope,
    /// The project's folder, or the home folder.
    pub(super) root: PathBuf,
}

impl Site {
    /// The settings in the project at `root`.
    pub fn project(root: &Path, host: Host) -> Self {
        Self { host, scope: Scope::Project, root: root.to_owned() }
    }

    /// The user's own settings.
    pub fn user(host: Host) -> Result<Self, Error> {
        let root = env::home_dir().filter(|home| home.is_absolute()).ok_or(Error::NoHome)?;
        Ok(Self { host, scope: Scope::User, root })
    }

    /// Whether these are a project's settings by name, but lie where the user's own do.
    pub fn is_in_home(&self) -> bool {
        let home = env::home_dir().and_then(|home| home.canonicalize().ok());
        self.scope == Scope::Project && home.as_ref() == Some(&self.root)
    }

    /// The same place, for another host.
    pub(super) fn of(&self, host: Host) -> Self {
        Self { host, ..self.clone() }
    }

    pub(super) fn setup(&self) -> &'static Setup {
        match self.scope {
            Scope::Project => &self.host.adapter().project,
            Scope::User => &self.host.adapter().user,
        }
    }

    /// Where the host looks for the setup's file `path`.
    pub(super) fn locate(&self, path: &str) -> PathBuf {
        let moved = self.setup().moves.iter().find_map(|it| {
            let rest = Path::new(path).strip_prefix(it.from).ok()?;
            let folder = std::path::absolute(variable(it.variable)?).ok()?;
            Some(folder.join(it.to).join(rest).components().collect())
        });
        moved.unwrap_or_else(|| self.root.join(path))
    }

    /// Where `path` is once links are followed. A clone may bring links with it, so a project's
    /// may not lead out of it. The user's are their own, and often lead to a repository of dotfiles.
    pub(super) fn resolve(&self, path: &str) -> Result<PathBuf, Error> {
        let file = self.locate(path);
        if self.scope == Scope::Project {
            return Ok(confine(&self.root, &file)?);
        }
        let mut variables = self.setup().moves.iter().map(|it| it.variable);
        if let Some(name) =
            variables.find(|name| variable(name).is_some_and(|it| Path::new(&it).is_relative()))
        {
            return Err(Error::RelativeFolder(name));
        }
        confine(file.ancestors().last().unwrap_or(&file), &file).map_err(|error| match error {
            wtk_store::Error::Escapes(_) => Error::BrokenLink(self.shown(path)),
            error => error.into(),
        })
    }

    /// How results name `path`: from the project's folder, or else in full.
    pub(super) fn shown(&self, path: &str) -> String {
        match self.scope {
            Scope::Project => path.to_owned(),
            Scope::User => self.locate(path).display().to_string(),
        }
    }
}
