//! Reads the reports that a command names and that this run wrote.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read as _;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::{Broken, Document, LARGEST, Report, START, Tap};

/// How far the clock of a file server may be ahead of ours.
const SKEW: Duration = Duration::from_mins(1);

/// What a report file holds.
pub(crate) enum Content {
    Document(Report),
    /// Read like output, since a runner's own totals may follow it.
    Tap(String),
}

/// The files of one run.
#[derive(Clone, Copy)]
pub(crate) struct Files {
    started: SystemTime,
}

impl Files {
    pub(crate) fn written_since(started: SystemTime) -> Self {
        Self { started }
    }

    /// The paths that `words` may name, as in `a.xml`, `--junit=a.xml` and `json:a.json`.
    pub(crate) fn named_by<'a>(
        words: impl Iterator<Item = &'a String>,
        folder: &Path,
    ) -> BTreeSet<PathBuf> {
        let names = words.flat_map(|word| word.split(['=', ':', ';', ',']).chain([word.as_str()]));
        let names = names.filter(|name| !name.is_empty() && !name.starts_with('-'));
        names.map(|name| folder.join(name)).collect()
    }

    /// Whether `path` is a file from before this run.
    pub(crate) fn is_old(self, path: &Path) -> bool {
        path.is_file() && !self.is_new(path)
    }

    /// The files that this run wrote: `path`, or those in it if it is a folder for reports.
    pub(crate) fn written_at(self, path: &Path) -> Vec<PathBuf> {
        let is_for_reports = path.iter().rev().take(2).any(|name| {
            let name = name.to_string_lossy().to_lowercase();
            name.contains("report") || name.contains("result")
        });
        let mut paths = vec![path.to_owned()];
        if is_for_reports {
            paths.extend(fs::read_dir(path).into_iter().flatten().flatten().map(|it| it.path()));
        }
        paths.retain(|path| self.is_new(path));
        paths
    }

    fn is_new(self, path: &Path) -> bool {
        let Ok(metadata) = fs::metadata(path) else { return false };
        let this_run = self.started..=SystemTime::now() + SKEW;
        metadata.is_file() && metadata.modified().is_ok_and(|time| this_run.contains(&time))
    }
}

impl Content {
    /// None if the file is no report.
    pub(crate) fn of(path: &Path) -> Option<Result<Self, Broken>> {
        let start = read(path, START)?;
        let document = Document::of(&start);
        let is_tap = start.lines().next().is_some_and(Tap::starts)
            || path.extension().is_some_and(|it| it == "tap");
        if document.is_none() && !is_tap {
            return if is_called_report(path, &start) { Some(Err(Broken)) } else { None };
        }

        if fs::metadata(path).ok()?.len() > LARGEST as u64 {
            return Some(Err(Broken));
        }
        let text = read(path, LARGEST)?;
        Some(match document {
            Some(document) => document.read(&text).map(Self::Document),
            None => Ok(Self::Tap(text)),
        })
    }
}

/// Whether a file that has the name of an XML report is not even XML, as when it was left empty.
fn is_called_report(path: &Path, start: &str) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_xml = start.split('<').skip(1).any(|tag| !tag.starts_with('?') && tag.contains('>'));
    path.extension().is_some_and(|it| it == "xml")
        && ["junit", "report", "result"].iter().any(|word| name.contains(word))
        && !is_xml
}

fn read(path: &Path, limit: usize) -> Option<String> {
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(limit as u64).read_to_end(&mut bytes).ok()?;
    match String::from_utf8(bytes) {
        Ok(text) => Some(text),
        Err(error) => Some(String::from_utf8_lossy(error.as_bytes()).into_owned()),
    }
}
