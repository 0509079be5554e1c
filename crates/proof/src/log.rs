//! The private log, which keeps the head and the tail of any amount of output.

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use tempfile::NamedTempFile;
use wtk_platform::permissions::Access;

use crate::Error;

/// How many bytes are kept of each end.
const KEPT: usize = 1024 * 1024;
const LAST_LINES: usize = 20;
const LINE_WIDTH: usize = 400;

pub(crate) struct ProofLog {
    path: PathBuf,
    /// Gets the head as it comes, so that the user can follow it.
    file: File,
    tail: VecDeque<u8>,
    total: usize,
}

impl ProofLog {
    pub(crate) fn create(path: &Path) -> Result<Self, Error> {
        let file = replace_privately(path).map_err(failure(path))?;
        Ok(Self { path: path.to_owned(), file, tail: VecDeque::new(), total: 0 })
    }

    /// The time by the clock that stamps files, which lags behind the system's own.
    pub(crate) fn last_written(&self) -> Result<SystemTime, Error> {
        self.file.metadata().and_then(|it| it.modified()).map_err(failure(&self.path))
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let head = &bytes[..bytes.len().min(KEPT.saturating_sub(self.total))];
        self.file.write_all(head).map_err(failure(&self.path))?;
        self.total = self.total.saturating_add(bytes.len());
        self.tail.extend(bytes);
        self.tail.drain(..self.tail.len().saturating_sub(KEPT));
        Ok(())
    }

    /// Writes the tail, and returns its last lines.
    pub(crate) fn finish(mut self) -> Result<Vec<String>, Error> {
        let tail = &*self.tail.make_contiguous();
        let unwritten = self.total.saturating_sub(KEPT);
        let left_out = unwritten.saturating_sub(tail.len());
        if left_out > 0 {
            writeln!(self.file, "\n[{left_out} bytes left out]").map_err(failure(&self.path))?;
        }
        let rest = &tail[tail.len().saturating_sub(unwritten)..];
        self.file.write_all(rest).map_err(failure(&self.path))?;

        let lines = tail.rsplit(|&byte| byte == b'\n').map(printable);
        let mut last: Vec<_> = lines.filter(|line| !line.is_empty()).take(LAST_LINES).collect();
        last.reverse();
        Ok(last)
    }
}

/// Opening `path` would follow a link, and keep the mode of an older file.
fn replace_privately(path: &Path) -> io::Result<File> {
    let dir = path.parent().unwrap_or(path);
    Access::Private.create_folder(dir)?;
    Ok(NamedTempFile::new_in(dir)?.persist(path)?)
}

fn failure(path: &Path) -> impl FnOnce(io::Error) -> Error {
    |source| Error::Log { path: path.to_owned(), source }
}

fn printable(line: &[u8]) -> String {
    let line = String::from_utf8_lossy(line);
    let spaced = line.trim_end().chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut shown: String = spaced.take(LINE_WIDTH + 1).collect();
    if shown.chars().count() > LINE_WIDTH {
        shown.pop();
        shown.push('…');
    }
    shown.trim_end().to_owned()
}
