//! Keeps a refreshed copy of the index in the cache, and tells when one would pay.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use wtk_model::Digest;
use wtk_platform::file::{
    changed_nanoseconds, changed_seconds, inode, modified_seconds, read_exact_at,
};

use crate::Repository;
use crate::cache::Cache;

const INDEX: &str = "git-index-";

/// The user's index with fresh file times.
///
/// Without a lock, Git cannot note that a touched file is unchanged, and reads it again each time.
#[derive(Debug)]
pub(crate) struct IndexCopy {
    path: PathBuf,
    original: Digest,
}

impl Cache {
    pub(crate) fn index_copy(&self, repo: &Repository) -> Option<IndexCopy> {
        let original = identity(&File::open(repo.index()).ok()?).ok()?;
        let path = self.dir.join(format!("{INDEX}{original}"));
        path.is_file().then_some(IndexCopy { path, original })
    }

    pub(crate) fn refresh_index(&self, repo: &Repository) -> Option<()> {
        let scratch = self.scratch()?;
        let path = scratch.path().join("index");
        let mut index = File::open(repo.index()).ok()?;
        let name = format!("{INDEX}{}", identity(&index).ok()?);
        let mut copy = File::create(&path).ok()?;
        io::copy(&mut index, &mut copy).ok()?;
        let begun = copy.metadata().ok()?.modified().ok()?;
        // Git distrusts entries as young as the index. A younger copy would hide edits to those.
        copy.set_modified(index.metadata().ok()?.modified().ok()?).ok()?;

        let refresh = ["-q", "--unmerged", "--ignore-submodules", "--refresh"];
        let git = repo.git("update-index").args(refresh).arg("--force-write-index");
        git.env("GIT_INDEX_FILE", &path).run().ok()?;
        // Likewise, a file may have been edited between Git's look at it and the end of the refresh.
        let refreshed = File::open(&path).ok()?;
        refreshed.set_modified(begun).and_then(|()| refreshed.sync_all()).ok()?;
        fs::rename(&path, self.dir.join(&name)).ok()?;
        self.sweep(|other, _| other.starts_with(INDEX) && other != name);
        Some(())
    }
}

impl IndexCopy {
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether a status that was taken from this copy stands. If not, the copy is dropped.
    ///
    /// Git takes an index that another process has just swept away for an empty one.
    pub(crate) fn confirm(self, repo: &Repository, was_readable: bool) -> bool {
        let original = File::open(repo.index()).and_then(|index| identity(&index));
        let stands = was_readable && self.path.is_file() && original.ok() == Some(self.original);
        if !stands {
            let _ = fs::remove_file(self.path);
        }
        stands
    }
}

/// Differs for every index that Git writes. The checksum alone would not: it may be switched off.
fn identity(index: &File) -> io::Result<Digest> {
    let file = index.metadata()?;
    let mut checksum = [0; 32];
    read_exact_at(index, &mut checksum, file.len().saturating_sub(32))?;
    let stat = (
        inode(&file),
        file.len(),
        changed_seconds(&file),
        changed_nanoseconds(&file),
        file.modified()?,
    );
    Ok(Digest::of([format!("{stat:?}").as_bytes(), &checksum]))
}

/// A few entries from all over the index, which tell whether a refreshed copy would pay.
#[derive(Default)]
pub(crate) struct IndexSample {
    /// How many entries each one stands for.
    stride: u32,
    /// When the index was written.
    written: i64,
    /// Each path, with the change and modification times that the index has for it.
    files: Vec<(Vec<u8>, [i64; 2])>,
}

/// The files of a sample that Git has to read, since their times prove nothing.
pub(crate) struct Touched<'a> {
    stride: u32,
    paths: Vec<&'a [u8]>,
}

impl IndexSample {
    const SIZE: u32 = 64;

    pub(crate) fn new(entries: u32, written: i64) -> Self {
        Self { stride: entries.div_ceil(Self::SIZE), written, files: Vec::new() }
    }

    pub(crate) fn offer(&mut self, position: u32, path: &[u8], ctime: u32, mtime: u32) {
        if position.is_multiple_of(self.stride) {
            self.files.push((path.to_vec(), [ctime.into(), mtime.into()]));
        }
    }

    pub(crate) fn touched(&self, repo: &Repository) -> Touched<'_> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs().cast_signed();
        let is_touched = |path, times: [i64; 2]| {
            repo.file(path).symlink_metadata().is_ok_and(|file| {
                let (changed, modified) = (changed_seconds(&file), modified_seconds(&file));
                let is_doubted = times != [changed, modified] || times[1] >= self.written;
                // No index can vouch for a file of the second in which it is written, or later.
                is_doubted && modified < now
            })
        };
        let paths = self.files.iter().filter(|(path, times)| is_touched(path, *times));
        Touched { stride: self.stride, paths: paths.map(|(path, _)| path.as_slice()).collect() }
    }
}

impl Touched<'_> {
    /// Whether Git read many files only to find them unchanged.
    pub(crate) fn are_costly(&self, is_changed: impl Fn(&[u8]) -> bool) -> bool {
        const FEWEST_SAMPLED: usize = 3;
        const FEWEST_FILES: usize = 250;
        let in_vain = self.paths.iter().filter(|path| !is_changed(path)).count();
        in_vain >= FEWEST_SAMPLED && in_vain * self.stride as usize >= FEWEST_FILES
    }
}
