//! One task's revisions, in a file that only grows.
//!
//! Each line is one JSON object. An `intent` holds a whole revision, and a later `done` says that
//! it reached the user's file. A line that a crash cut short is passed over.

use std::fs::File;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use strum::VariantArray as _;
use wtk_model::{Digest, KeptLedger, Layout, Run, TaskId, Timestamp};
use wtk_platform::file::read_exact_at;

use crate::error::if_present;
use crate::file::regular;
use crate::folder::{from_json, to_json};
use crate::tail::LinesBackward;
use crate::{Access, Error, Store};

/// The version of the lines that this program writes.
const VERSION: u64 = 2;

const SUFFIX: &str = ".jsonl";

/// One revision of a task's record.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct JournalEntry {
    /// The revision's id.
    pub id: Digest,
    /// The id of the revision that it was made from.
    pub parent: Option<Digest>,
    /// Its number, which another branch or clone may use too.
    pub revision: u64,
    /// When it was written.
    pub at: Timestamp,
    /// The branch that was checked out.
    pub branch: Option<String>,
    /// The id of the checkout that wrote it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checkout: Option<Digest>,
    /// The name that the writer gave.
    pub by: Option<String>,
    /// The command that wrote it.
    pub command: String,
    /// What changed, a sentence each.
    pub changes: Vec<String>,
    /// The file that it was written for, from the project's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The whole block.
    pub block: String,
    /// The text that it overwrote, when no earlier entry has that text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaced: Option<String>,
    /// All its results, of which the block has only the last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub runs: Vec<Run>,
    /// The facts that count on every branch from here on; none if it was only found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kept: Option<KeptLedger>,
    /// Whether its line is in format 1, which keeps no facts.
    #[serde(skip)]
    pub is_format_1: bool,
}

impl JournalEntry {
    /// The command of a revision that came through Git.
    pub const FOUND: &str = "found";
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Event {
    Intent(Box<JournalEntry>),
    Done(Digest),
    Compaction(Timestamp),
    Noted(Box<KeptLedger>),
    Mirrored(bool),
}

/// A line of the journal: the format version, and one event under its name. A line that cannot be
/// read has neither.
#[derive(Default, Deserialize)]
struct Line {
    v: Option<u64>,
    intent: Option<Box<JournalEntry>>,
    done: Option<Digest>,
    compaction: Option<Timestamp>,
    noted: Option<Box<KeptLedger>>,
    mirrored: Option<bool>,
}

/// Something that a journal tells.
#[derive(Debug)]
pub enum Past {
    /// A revision that reached the user's file.
    Revision(Box<JournalEntry>),
    /// Facts that no revision has: what a remote said, or the task's new name.
    Noted(Box<KeptLedger>),
    /// The mirror has all that comes before.
    Mirrored,
    /// A line that cannot be read.
    Garbled,
}

/// A task's journal as it was when opened.
///
/// Open it before reading the user's file. A write in between then shows as a block that is newer
/// than the journal, which is harmless, and never as one that has fallen behind.
#[derive(Debug)]
pub struct Journal {
    name: PathBuf,
    path: PathBuf,
    opened: Option<(File, u64)>,
}

impl Store {
    /// The journal of `task` in the project at `project`, a path from the checkout's root.
    pub fn journal(&self, project: &str, task: &TaskId) -> Result<Journal, Error> {
        let name = shelf(project, task.layout).join(format!("{}{SUFFIX}", task.name));
        let path = self.path(&name);
        regular(&path)?;
        let open = || {
            let file = File::open(&path)?;
            file.metadata().map(|found| (file, found.len()))
        };
        let opened = if_present(open()).map_err(Error::io("read", &path))?;
        Ok(Journal { name, path, opened })
    }

    /// Whether any project below the checkout's root has a journal.
    pub fn has_journals_of_packages(&self) -> bool {
        let shelves = self.path("journal").read_dir().into_iter().flatten().flatten();
        shelves.map(|shelf| shelf.file_name()).any(|name| name.as_encoded_bytes().starts_with(b"@"))
    }

    /// The tasks of the project at `project` that have a journal.
    pub fn journalled(&self, project: &str) -> Vec<TaskId> {
        let of_layout = |layout| {
            let names = self.list(shelf(project, layout), SUFFIX);
            names.into_iter().map(move |name| TaskId::new(layout, name))
        };
        Layout::VARIANTS.iter().copied().flat_map(of_layout).collect()
    }
}

/// The folder of one layout's journals. Private tasks belong to the whole checkout.
fn shelf(project: &str, layout: Layout) -> PathBuf {
    let journal = Path::new("journal");
    if project.is_empty() || layout == Layout::Private {
        journal.join(layout.to_string())
    } else {
        journal.join(format!("@{}", Digest::of([project]))).join(layout.to_string())
    }
}

impl Journal {
    /// The revisions that reached the user's file, newest first.
    ///
    /// `on_disk` is the id of the block that is there now: an intent with no completion counts
    /// only if it is that one.
    pub fn revisions(
        &self,
        on_disk: Option<Digest>,
    ) -> impl Iterator<Item = Result<JournalEntry, Error>> {
        self.past(on_disk).filter_map(|past| match past {
            Ok(Past::Revision(entry)) => Some(Ok(*entry)),
            Ok(_) => None,
            Err(error) => Some(Err(error)),
        })
    }

    /// Like [`Journal::revisions`], with all else that bears on the task's facts.
    pub fn past(&self, mut on_disk: Option<Digest>) -> impl Iterator<Item = Result<Past, Error>> {
        let mut completed = None;
        self.lines().filter_map(move |line| match line {
            Ok(Line { v, intent: Some(mut entry), .. }) => {
                // A write that starts over may intend the same revision twice.
                let counts = [completed.take(), on_disk.take_if(|id| *id == entry.id)];
                if !counts.contains(&Some(entry.id)) {
                    return None;
                }
                entry.is_format_1 = v == Some(1);
                Some(Ok(Past::Revision(entry)))
            }
            Ok(Line { noted: Some(kept), .. }) => Some(Ok(Past::Noted(kept))),
            Ok(Line { mirrored: Some(_), .. }) => Some(Ok(Past::Mirrored)),
            Ok(Line { v: None, .. }) => Some(Ok(Past::Garbled)),
            Ok(Line { done, .. }) => {
                completed = done.or(completed);
                None
            }
            Err(error) => Some(Err(error)),
        })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// How many bytes it had when it was opened.
    pub fn size(&self) -> u64 {
        self.opened.as_ref().map_or(0, |(_, length)| *length)
    }

    /// When the host said that it was about to compact, newest first.
    pub fn compactions(&self) -> impl Iterator<Item = Timestamp> {
        self.lines().filter_map(|line| line.ok()?.compaction)
    }

    /// The id of the last intent, if its writer died before journalling the completion.
    pub(crate) fn unsettled(&self) -> Result<Option<Digest>, Error> {
        for line in self.lines() {
            match line? {
                Line { intent: Some(entry), .. } => return Ok(Some(entry.id)),
                Line { done: Some(_), .. } => break,
                Line { .. } => {}
            }
        }
        Ok(None)
    }

    fn lines(&self) -> impl Iterator<Item = Result<Line, Error>> {
        let lines = self.opened.iter().flat_map(|(file, length)| LinesBackward::new(file, *length));
        lines.map(|line| {
            let json = line.map_err(Error::io("read", &self.path))?;
            Ok(from_json(&json, &self.path, VERSION)?.unwrap_or_default())
        })
    }

    /// The writing end of the journal with this one's name in `store`.
    pub(crate) fn appender(&self, store: &Store) -> Result<Appender, Error> {
        let path = store.prepare(&self.name)?;
        let mut options = Access::Private.open_options();
        options.read(true).append(true).create(true);
        let file = options.open(&path).map_err(Error::io("write", &path))?;
        Ok(Appender { file, path })
    }
}

/// The writing end of a journal. Only the holder of the lock has one.
pub(crate) struct Appender {
    file: File,
    path: PathBuf,
}

impl Appender {
    pub(crate) fn append(&mut self, event: &Event) -> Result<(), Error> {
        let mut append = || -> io::Result<()> {
            let (size, mut last) = (self.file.metadata()?.len(), [b'\n']);
            if let Some(offset) = size.checked_sub(1) {
                read_exact_at(&self.file, &mut last, offset)?;
            }
            // A line that was cut short must not swallow this one.
            let mut line = if last == [b'\n'] { Vec::new() } else { vec![b'\n'] };
            line.extend(to_json(event, VERSION));
            // On a full disk, half a line would only take up the room that the next write needs.
            self.file.write_all(&line).inspect_err(|_| drop(self.file.set_len(size)))
        };
        append().map_err(Error::io("write", &self.path))
    }

    pub(crate) fn sync(&self) -> Result<(), Error> {
        self.file.sync_data().map_err(Error::io("sync", &self.path))
    }
}
