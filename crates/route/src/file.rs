//! Bounded reads of the project's files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use wtk_model::limits::FILE_BYTES;

use crate::Error;

/// The path of one of a feature's files, relative to the project.
pub(crate) fn in_feature(feature: &str, name: &str) -> String {
    format!(".specs/features/{feature}/{name}")
}

/// The file's bytes, or `None` if there is no such file.
pub(crate) fn read(root: &Path, path: &str) -> Result<Option<Vec<u8>>, Error> {
    let failed = |source: io::Error| Error::Io { path: path.to_owned(), source };
    let full = root.join(path);
    // Look before opening: opening a named pipe would wait for a writer.
    let metadata = match fs::metadata(&full) {
        Ok(metadata) => metadata,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        Err(error) => return Err(failed(error)),
    };
    if !metadata.is_file() {
        return Err(unreadable(path, "is not a regular file"));
    }
    if metadata.len() > FILE_BYTES {
        return Err(unreadable(path, "is larger than 16 MiB"));
    }
    let mut bytes = Vec::with_capacity(usize::try_from(metadata.len()).unwrap_or_default());
    File::open(&full)
        .and_then(|file| file.take(FILE_BYTES).read_to_end(&mut bytes))
        .map_err(failed)?;
    Ok(Some(bytes))
}

/// The file's text, or `None` if there is no such file.
pub(crate) fn read_text(root: &Path, path: &str) -> Result<Option<String>, Error> {
    let decode = |bytes| {
        String::from_utf8(bytes).map_err(|error| match error.as_bytes() {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => unreadable(path, "is UTF-16"),
            _ => unreadable(path, "is not UTF-8"),
        })
    };
    read(root, path)?.map(decode).transpose()
}

fn unreadable(path: &str, problem: &'static str) -> Error {
    Error::Unreadable { path: path.to_owned(), problem }
}
