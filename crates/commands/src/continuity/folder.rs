//! `.agentit/`: where its files are, and how they are written.

use std::io::{self, ErrorKind, Write as _};
use std::path::{Path, PathBuf};

use wtk_artifacts::Settings;
use wtk_artifacts::agentit::STATE_FILE;
use wtk_model::{Caller, ErrorCode, Timestamp};
use wtk_platform::permissions::{self, Access};
use wtk_store::{Error as StoreError, Store};

use crate::{Error, Project, Result};

const FOLDER: &str = ".agentit";
pub(super) const CHECKPOINTS: &str = "checkpoints";
const FOLDER_MODE: u32 = 0o700;

/// The Agentit folder of one project. Neither need exist.
#[derive(Debug)]
pub struct Folder {
    /// The project's folder as it was named, made absolute.
    pub(super) named: PathBuf,
    /// The same, with links resolved.
    dir: PathBuf,
    /// The document that the `state_file` setting puts in the state file's place.
    pub(super) team_document: Option<String>,
    caller: Caller,
}

impl Folder {
    /// The one of `project`, which is a path from `start`; with none, that of `start` itself.
    pub fn open(start: &Path, project: Option<&Path>, caller: Caller) -> Result<Self> {
        let named = project.map_or_else(|| start.to_owned(), |project| start.join(project));
        let named = std::path::absolute(&named).map_err(StoreError::io("find", &named))?;
        // With a slash at its end, a link would pass for the folder that it leads to.
        let named: PathBuf = named.components().collect();
        if project.is_some() {
            refuse_link(&named)?;
        }
        let dir = named.canonicalize().unwrap_or_else(|_| named.clone());
        refuse_link(&dir.join(FOLDER))?;
        let team_document = Settings::load(&dir)?.state_file.filter(|file| file != STATE_FILE);
        Ok(Self { named, dir, team_document, caller })
    }

    /// The project that our own commands see from here.
    pub(super) fn project(&self) -> Result<Project> {
        Project::open(&self.dir, self.caller.clone())
    }

    /// The state file, from the project's folder.
    pub(super) fn state_name(&self) -> &str {
        self.team_document.as_deref().unwrap_or(STATE_FILE)
    }

    /// Where the state file is. The settings have confined a team document, which may be a link.
    pub(super) fn state_file(&self) -> Result<PathBuf> {
        let path = self.dir.join(self.state_name());
        if self.team_document.is_none() {
            refuse_link(&path)?;
        }
        Ok(path)
    }

    /// The state file's text, if there is one.
    pub(super) fn state(&self) -> Result<Option<String>> {
        let bytes = wtk_store::read_limited(&self.state_file()?)?;
        bytes.map(String::from_utf8).transpose().map_err(|_| {
            let message = format!("{} is not UTF-8", self.state_name());
            Error::new(ErrorCode::Encoding, message, "save it as UTF-8")
        })
    }

    /// Where the subfolder `name` is.
    pub(super) fn path(&self, name: &str) -> Result<PathBuf> {
        let path = self.dir.join(FOLDER).join(name);
        refuse_link(&path)?;
        Ok(path)
    }

    /// Makes the folder exist, for its owner alone and hidden from Git.
    pub(super) fn prepare(&self) -> Result<()> {
        if !self.dir.is_dir() {
            let message = format!("{} is not a folder", self.named.display());
            return Err(Error::new(ErrorCode::NoFolder, message, "name the project's folder"));
        }
        let folder = self.dir.join(FOLDER);
        make_private(&folder)?;
        Ok(Store::hide(&folder)?)
    }

    /// Writes a new file `<stamp>-<stem>.<extension>` in the subfolder `name`.
    ///
    /// A name that is taken gets a number after `_`, which no stem has and which sorts after `.`.
    pub(super) fn add(
        &self,
        name: &str,
        (at, stem, extension): (Timestamp, &str, &str),
        bytes: &[u8],
    ) -> Result<PathBuf> {
        let folder = self.path(name)?;
        self.prepare()?;
        make_private(&folder)?;
        let stamp = at.strftime("%Y%m%dT%H%M%SZ");
        let suffixes = [String::new()].into_iter().chain((2..10_000).map(|n| format!("_{n:04}")));
        let names = suffixes.map(|suffix| format!("{stamp}-{stem}{suffix}.{extension}"));
        let created = create(&folder, names, bytes)?;
        created.ok_or_else(|| failed(&folder)(ErrorKind::AlreadyExists.into()))
    }
}

/// Writes `bytes` whole, for the owner alone, under the first of `names` that is free.
pub(super) fn create(
    folder: &Path,
    names: impl IntoIterator<Item = impl AsRef<Path>>,
    bytes: &[u8],
) -> Result<Option<PathBuf>> {
    let write = || {
        let mut staged = tempfile::Builder::new().prefix(".wtk-handoff-").tempfile_in(folder)?;
        staged.write_all(bytes)?;
        staged.as_file().sync_all()?;
        for path in names.into_iter().map(|name| folder.join(name)) {
            match staged.persist_noclobber(&path) {
                Ok(_) => return Ok(Some(path)),
                Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => staged = taken.file,
                Err(other) => return Err(other.error),
            }
        }
        Ok(None)
    };
    write().map_err(failed(folder))
}

pub(super) fn set_mode(path: &Path, mode: u32) -> Result<()> {
    permissions::set_mode(path, mode).map_err(failed(path))
}

fn make_private(folder: &Path) -> Result<()> {
    Access::Private.create_folder(folder).map_err(failed(folder))?;
    set_mode(folder, FOLDER_MODE)
}

fn failed(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| StoreError::io("write", path)(cause).into()
}

fn refuse_link(path: &Path) -> Result<()> {
    if !path.is_symlink() {
        return Ok(());
    }
    let message = format!("{} is a symbolic link", path.display());
    Err(Error::new(ErrorCode::Symlink, message, "use the real file or folder in its place"))
}
