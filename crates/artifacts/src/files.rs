//! Where a project's files come from.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::PathBuf;

use wtk_markdown::Text;
use wtk_model::limits::FILE_BYTES;

use crate::{Error, paths};

/// A project's files, as they are on disk or as they were at a commit.
pub trait Files {
    /// The bytes of the file at `path`, or `None` if there is no such file.
    ///
    /// [`ErrorKind::FileTooLarge`] and [`ErrorKind::InvalidInput`], for what is no regular file,
    /// are reported as the user's to mend.
    fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>>;

    /// The same file, decoded.
    fn text(&self, path: &str) -> Result<Option<Text>, Error> {
        let bytes = self.read(path).map_err(|source| Error::reading(path, source))?;
        let text = bytes.map(|bytes| Text::decode(&bytes)).transpose();
        text.map_err(|encoding| Error::Encoding { path: path.to_owned(), encoding })
    }
}

/// The files under a folder.
#[derive(Clone, Debug)]
pub struct Disk(PathBuf);

impl Disk {
    /// The files of the project in `dir`.
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        Self(dir.into())
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.0.join(path).exists()
    }

    /// The paths of what is in `folder`, in order; none if it cannot be listed.
    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.join(folder)).into_iter().flatten().flatten();
        let mut found: Vec<String> =
            entries.filter_map(|it| Some(paths::join(folder, it.file_name().to_str()?))).collect();
        found.sort();
        found
    }

    /// The path of the file `name` in `folder`, in whatever letter case it has.
    pub(crate) fn find(&self, folder: &str, name: &str) -> Option<String> {
        let is_it = |path: &String| paths::name(path).eq_ignore_ascii_case(name);
        let usual = Some(paths::join(folder, name)).filter(|path| self.has(path));
        usual.or_else(|| self.list(folder).into_iter().find(is_it))
    }
}

impl Files for Disk {
    fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        let path = self.0.join(path);
        // Opening a pipe would wait for a writer, so look first.
        let Some(metadata) = if_there(fs::metadata(&path))? else { return Ok(None) };
        if !metadata.is_file() {
            return Err(ErrorKind::InvalidInput.into());
        }
        let size = within_limit(metadata.len())?;
        let Some(file) = if_there(File::open(&path))? else { return Ok(None) };
        let mut bytes = Vec::with_capacity(size + 1);
        file.take(FILE_BYTES + 1).read_to_end(&mut bytes)?;
        within_limit(bytes.len() as u64)?;
        Ok(Some(bytes))
    }
}

fn within_limit(size: u64) -> io::Result<usize> {
    match usize::try_from(size) {
        Ok(fitting) if size <= FILE_BYTES => Ok(fitting),
        _ => Err(ErrorKind::FileTooLarge.into()),
    }
}

/// Turns "no such file" from an error into `None`.
pub(crate) fn if_there<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    use ErrorKind::{InvalidFilename, NotADirectory, NotFound};
    match result {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory | InvalidFilename) => {
            Ok(None)
        }
        other => other.map(Some),
    }
}
