//! Keeps the results of slow work. Every failure here only means that the work is done again.
//!
//! Each file is named after all that it depends on, and appears whole by a rename.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use tempfile::TempDir;
use wtk_model::Digest;

use crate::process::split_once;

const FACT: &str = "git-fact-";
const SCRATCH: &str = "git-scratch-";

pub(crate) struct Cache {
    pub(crate) dir: PathBuf,
}

impl Cache {
    pub(crate) fn new(dir: PathBuf) -> Self {
        Self { dir }
    }

    /// The answer that was kept for a question, unless it was cut short or damaged since.
    pub(crate) fn recall(&self, question: &[u8]) -> Option<Vec<u8>> {
        let stored = fs::read(self.fact(question)).ok()?;
        let (_, answer) = split_once(&stored, b'\n')?;
        (stored == sealed(question, answer)).then(|| answer.to_vec())
    }

    /// Keeps an answer that will be true for ever, in place of any earlier one.
    pub(crate) fn keep(&self, question: &[u8], answer: &[u8]) -> Option<()> {
        let scratch = self.scratch()?;
        let path = scratch.path().join("fact");
        fs::write(&path, sealed(question, answer)).ok()?;
        self.sweep(|name, age| name.starts_with(FACT) && age > Duration::from_hours(30 * 24));
        fs::rename(path, self.fact(question)).ok()
    }

    fn fact(&self, question: &[u8]) -> PathBuf {
        self.dir.join(format!("{FACT}{}", Digest::of([question])))
    }

    pub(crate) fn scratch(&self) -> Option<TempDir> {
        // What a killed process left behind.
        self.sweep(|name, age| name.starts_with(SCRATCH) && age > Duration::from_hours(1));
        TempDir::with_prefix_in(SCRATCH, &self.dir).ok()
    }

    pub(crate) fn sweep(&self, is_spent: impl Fn(&str, Duration) -> bool) {
        for entry in fs::read_dir(&self.dir).into_iter().flatten().flatten() {
            let age = entry.metadata().ok().and_then(|file| file.modified().ok()?.elapsed().ok());
            if is_spent(&entry.file_name().to_string_lossy(), age.unwrap_or_default()) {
                let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
            }
        }
    }
}

fn sealed(question: &[u8], answer: &[u8]) -> Vec<u8> {
    [format!("{}\n", Digest::of([question, answer])).as_bytes(), answer].concat()
}
