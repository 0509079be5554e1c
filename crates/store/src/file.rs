//! Files that belong to the user: reading them within limits, and replacing them whole.

use std::fs::{self, File, Metadata};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use wtk_model::limits::FILE_BYTES;
use wtk_platform::permissions::{Access, copy_owner};

use crate::error::if_present;
use crate::{Error, fault};

/// How the name of a temporary file starts.
const STAGED: &str = ".wtk-handoff-staged";
/// How long an editor may take between emptying a file and filling it.
const LONGEST_SAVE: Duration = Duration::from_secs(1);

/// A file as it was read for a change, or the place where one is to be created.
#[derive(Debug)]
pub struct UserFile {
    pub(crate) path: PathBuf,
    pub(crate) access: Access,
    bytes: Option<Vec<u8>>,
}

impl UserFile {
    /// Reads `path`, following links as long as they stay under `boundary`. A read-only file is
    /// refused.
    pub fn open(boundary: &Path, path: &Path, access: Access) -> Result<Self, Error> {
        let path = confine(boundary, path)?;
        writable(&path)?;
        Ok(Self { bytes: read_limited(&path)?, path, access })
    }

    /// What the file held, if it was there.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.bytes.as_deref()
    }

    /// Whether somebody has saved, created or removed the file since it was read.
    pub(crate) fn has_moved(&self) -> Result<bool, Error> {
        let deadline = Instant::now() + LONGEST_SAVE;
        while self.bytes().is_some_and(<[u8]>::is_empty)
            && is_being_saved(&self.path)
            && Instant::now() < deadline
        {
            fault::point("emptied").map_err(Error::io("write", &self.path))?;
            std::thread::sleep(LONGEST_SAVE / 100);
        }
        Ok(read_limited(&self.path)? != self.bytes)
    }
}

/// Many editors empty a file and then fill it. Were it replaced in between, the whole text would go
/// to a file that no longer has a name.
fn is_being_saved(path: &Path) -> bool {
    let emptied = path.metadata().ok().filter(|it| it.len() == 0).and_then(|it| it.modified().ok());
    emptied.is_some_and(|at| at.elapsed().unwrap_or_default() < LONGEST_SAVE)
}

/// Where `path` really is, provided that this is under `boundary`. It need not exist.
pub fn confine(boundary: &Path, path: &Path) -> Result<PathBuf, Error> {
    let boundary = boundary.canonicalize().map_err(Error::io("find", boundary))?;
    let escapes = || Error::Escapes(path.to_owned());
    let existing = path.ancestors().find(|at| at.symlink_metadata().is_ok()).ok_or_else(escapes)?;
    let mut real = if_present(existing.canonicalize())
        .map_err(Error::io("find", existing))?
        .ok_or_else(escapes)?;
    real.extend(path.components().skip(existing.components().count()));
    let climbs = real.components().any(|part| part == std::path::Component::ParentDir);
    if real.starts_with(boundary) && !climbs { Ok(real) } else { Err(escapes()) }
}

/// Reads a regular file that is within the size limit, if it is there.
pub fn read_limited(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match regular(path)? {
        None => Ok(None),
        Some(found) if found.len() > FILE_BYTES => Err(Error::TooLarge(path.to_owned())),
        Some(_) => if_present(fs::read(path)).map_err(Error::io("read", path)),
    }
}

/// The metadata of `path`, if it is there. A pipe or a device would hold up its reader for ever.
pub(crate) fn regular(path: &Path) -> Result<Option<Metadata>, Error> {
    match if_present(path.metadata()).map_err(Error::io("read", path))? {
        Some(found) if !found.is_file() => Err(Error::NotAFile(path.to_owned())),
        found => Ok(found),
    }
}

/// Replaces or creates `path` in one step, through a synced temporary file beside it.
pub fn write_atomically(path: &Path, bytes: &[u8], access: Access) -> Result<(), Error> {
    write_beside(path, bytes, access, File::sync_all)
}

/// Like [`write_atomically`], for a file that may be lost if the machine stops.
pub fn write_unsynced(path: &Path, bytes: &[u8], access: Access) -> Result<(), Error> {
    write_beside(path, bytes, access, |_| Ok(()))
}

fn write_beside(
    path: &Path,
    bytes: &[u8],
    access: Access,
    sync: fn(&File) -> io::Result<()>,
) -> Result<(), Error> {
    let old = writable(path)?;
    let write = || {
        let folder = make_folder_of(path, access)?;
        let mut builder = tempfile::Builder::new();
        builder.prefix(STAGED).permissions(access.file_permissions());
        // A writer that has the folder to itself always takes the same name, and so clears away
        // what a killed one left there.
        let alone = File::open(folder).ok().filter(|folder| folder.try_lock().is_ok());
        if alone.is_some() && if_present(fs::remove_file(folder.join(STAGED))).is_ok() {
            builder.rand_bytes(0);
        }
        let mut staged = builder.tempfile_in(folder)?;
        fill(staged.as_file_mut(), bytes, old.as_ref())?;
        sync(staged.as_file())?;
        fault::point("sibling-staged")?;
        staged.persist(path)?;
        Ok(())
    };
    write().map_err(Error::io("write", path))
}

/// Creates the folder that `file` is to be in, and returns it.
pub(crate) fn make_folder_of(file: &Path, access: Access) -> io::Result<&Path> {
    let folder = file.parent().ok_or(io::ErrorKind::InvalidInput)?;
    access.create_folder(folder)?;
    Ok(folder)
}

/// The metadata of the file to be replaced. A rename would succeed on a read-only one.
pub(crate) fn writable(path: &Path) -> Result<Option<Metadata>, Error> {
    match regular(path)? {
        Some(old) if old.permissions().readonly() => Err(Error::ReadOnly(path.to_owned())),
        old => Ok(old),
    }
}

/// Writes the file that is to stand in for `old`, with its mode and, where allowed, its owner.
pub(crate) fn fill(staged: &mut File, bytes: &[u8], old: Option<&Metadata>) -> io::Result<()> {
    if let Some(old) = old {
        let _ = copy_owner(old, staged);
        staged.set_permissions(old.permissions())?;
    }
    staged.write_all(bytes)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn links_are_followed_only_within_the_boundary() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("project");
        fs::create_dir_all(root.join("real")).unwrap();
        symlink("real", root.join("inside")).unwrap();
        symlink("..", root.join("outside")).unwrap();
        symlink("../nowhere", root.join("dangling")).unwrap();

        assert_eq!(confine(&root, &root.join("inside/a/b")).unwrap(), root.join("real/a/b"));
        for path in ["outside/a", "dangling", "../a", "new/../../a"] {
            assert!(matches!(confine(&root, &root.join(path)), Err(Error::Escapes(_))), "{path}");
        }
    }
}
