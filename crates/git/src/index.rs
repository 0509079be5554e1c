//! Scans the index for what `git status` does not tell.
//!
//! The file is read here, in one pass and a small buffer, because `git2` refuses some kinds of
//! index and builds the others whole in memory. See `gitformat-index(5)`.

use std::fs::File;
use std::io::{self, BufRead as _, BufReader, Read as _, Seek as _, SeekFrom};
use std::path::Path;

use wtk_platform::file::modified_seconds;

use crate::id::{Id, Mode, TreeEntry};
use crate::index_copy::IndexSample;
use crate::planning::Folders;
use crate::process::{records, split_once};
use crate::untracked::Listing;
use crate::{Error, Repository, Result};

const ASSUME_UNCHANGED: u16 = 0x8000;
const EXTENDED: u16 = 0x4000;
const SKIP_WORKTREE: u16 = 0x4000;

/// Why Git does not look at a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IndexFlag {
    /// It was told to assume that the file is unchanged.
    AssumeUnchanged,
    /// The file need not be on disk.
    SkipWorktree,
}

#[derive(Default)]
pub(crate) struct IndexScan {
    pub(crate) planning: Folders,
    /// What we must check on disk for ourselves: files that Git does not look at, and submodules,
    /// in which it sees no more than that something changed.
    pub(crate) unwatched: Vec<(Vec<u8>, TreeEntry)>,
    /// Whether some files of the index need not be on disk.
    pub(crate) is_sparse: bool,
    /// The folders that a sparse index lists as one entry.
    collapsed: Vec<(Vec<u8>, Id)>,
    /// The last folder that was found absent. Its files come in a row, and need no look.
    absent: Option<Vec<u8>>,
    /// The attribute files that apply although they need not be on disk.
    pub(crate) sparse_attributes: Vec<(Vec<u8>, TreeEntry)>,
    pub(crate) sample: IndexSample,
    /// How a status must list untracked files to be served by the untracked cache.
    pub(crate) listing: Listing,
}

impl IndexScan {
    pub(crate) fn of(repo: &Repository, index: &Path) -> Result<Self> {
        let read = File::open(index).and_then(|file| Self::read(repo, file));
        let mut scan = read.or_else(|_| Self::ask_git(repo))?;
        if !scan.collapsed.is_empty() {
            scan.search_collapsed(repo)?;
        }
        Ok(scan)
    }

    /// Finds the planning folders that a sparse index does not list.
    fn search_collapsed(&mut self, repo: &Repository) -> Result<()> {
        const LONG_SEARCH: usize = 5000;
        let mut question = b"the planning folders in ".to_vec();
        for (folder, tree) in &self.collapsed {
            question.extend([folder, &b"\0"[..], tree.as_bytes()].concat());
        }
        let cache = repo.cache.as_ref();
        let answer = if let Some(answer) = cache.and_then(|cache| cache.recall(&question)) {
            answer
        } else {
            let (objects, mut found, mut files) = (repo.objects(), Folders::default(), 0);
            for (folder, tree) in &self.collapsed {
                objects.diff(objects.empty_tree(), *tree, |file| {
                    files += 1;
                    found.note(&[folder, file.path].concat(), file.new.map(|new| new.mode));
                })?;
            }
            let answer = found.iter().collect::<Vec<_>>().join(&0);
            if let Some(cache) = cache.filter(|_| files >= LONG_SEARCH) {
                cache.keep(&question, &answer);
            }
            answer
        };
        records(&answer, 0).for_each(|folder| self.planning.note(folder, None));
        Ok(())
    }

    fn note(&mut self, repo: &Repository, path: &[u8], entry: TreeEntry, flag: Option<IndexFlag>) {
        self.planning.note(path, Some(entry.mode));
        if flag == Some(IndexFlag::SkipWorktree) {
            self.is_sparse = true;
            if entry.mode == Mode::TREE {
                return self.collapsed.push((path.to_vec(), entry.id));
            }
            if path.ends_with(b".gitattributes") {
                self.sparse_attributes.push((path.to_vec(), entry));
            }
            if !self.is_on_disk(repo, path) {
                return;
            }
        }
        if flag.is_some() || entry.mode == Mode::SUBMODULE {
            self.unwatched.push((path.to_vec(), entry));
        }
    }

    fn is_on_disk(&mut self, repo: &Repository, path: &[u8]) -> bool {
        if self.absent.as_ref().is_some_and(|folder| path.starts_with(folder)) {
            return false;
        }
        let exists = |path| repo.file(path).symlink_metadata().is_ok();
        if exists(path) {
            return true;
        }
        let mut folders = memchr::memchr_iter(b'/', path).map(|end| &path[..=end]);
        self.absent = folders.find(|folder| !exists(folder)).map(<[u8]>::to_vec);
        false
    }

    /// Fails on a split index, and on anything else that it does not know.
    fn read(repo: &Repository, file: File) -> io::Result<Self> {
        let format = repo.objects().format;
        let unknown = || io::Error::from(io::ErrorKind::InvalidData);
        let metadata = file.metadata()?;
        let mut file = BufReader::with_capacity(64 << 10, file);
        let (b"DIRC", version @ 2..=4, count) =
            (&take(&mut file)?, word(&mut file)?, word(&mut file)?)
        else {
            return Err(unknown());
        };

        let mut scan = Self {
            sample: IndexSample::new(count, modified_seconds(&metadata)),
            ..Self::default()
        };
        let mut fixed = vec![0; 40 + format.id_bytes()];
        let mut path = Vec::new();
        for position in 0..count {
            file.read_exact(&mut fixed)?;
            let flags = u16::from_be_bytes(take(&mut file)?);
            let extended = if flags & EXTENDED == 0 { None } else { Some(take(&mut file)?) };
            let dropped = if version == 4 { varint(&mut file)? } else { path.len() };
            path.truncate(path.len().checked_sub(dropped).ok_or_else(unknown)?);
            file.read_until(0, &mut path)?;
            if version < 4 {
                let length = fixed.len() + 2 + extended.map_or(0, |_| 2) + path.len();
                file.read_exact(&mut [0; 8][..length.next_multiple_of(8) - length])?;
            }
            path.pop();

            let (stat, id) = fixed.split_at(40);
            let field = |at: usize| u32::from_be_bytes(stat.as_chunks().0[at]);
            let entry =
                TreeEntry { mode: Mode(field(6)), id: Id::from_bytes(id).ok_or_else(unknown)? };
            let flag = if extended.map_or(0, u16::from_be_bytes) & SKIP_WORKTREE != 0 {
                Some(IndexFlag::SkipWorktree)
            } else if flags & ASSUME_UNCHANGED != 0 {
                Some(IndexFlag::AssumeUnchanged)
            } else {
                None
            };
            if flag.is_none() && entry.mode.is_file() {
                scan.sample.offer(position, &path, field(0), field(2));
            }
            scan.note(repo, &path, entry, flag);
        }

        // An extension with a lowercase name changes what the entries mean.
        let end = metadata.len().saturating_sub(format.id_bytes() as u64);
        while file.stream_position()? < end {
            let name: [u8; 4] = take(&mut file)?;
            if !name[0].is_ascii_uppercase() && &name != b"sdir" {
                return Err(unknown());
            }
            let next = u64::from(word(&mut file)?) + file.stream_position()?;
            if &name == b"UNTR" {
                scan.listing = cached_listing(&mut file)?;
            }
            file.seek(SeekFrom::Start(next))?;
        }
        Ok(scan)
    }

    fn ask_git(repo: &Repository) -> Result<Self> {
        let mut scan = Self::default();
        for record in records(&repo.git("ls-files").args(["-z", "-v", "--stage"]).run()?, 0) {
            let (path, entry, flag) = listed(record).ok_or_else(|| Error::garbled("ls-files"))?;
            scan.note(repo, path, entry, flag);
        }
        Ok(scan)
    }
}

/// Reads `<tag> <mode> <id> <stage>\t<path>`.
pub(crate) fn listed(record: &[u8]) -> Option<(&[u8], TreeEntry, Option<IndexFlag>)> {
    let (fields, path) = split_once(record, b'\t')?;
    let mut fields = records(fields, b' ');
    let flag = match fields.next()? {
        b"S" | b"s" => Some(IndexFlag::SkipWorktree),
        [first, ..] if first.is_ascii_lowercase() => Some(IndexFlag::AssumeUnchanged),
        _ => None,
    };
    Some((path, TreeEntry::parse(fields.next()?, fields.next()?)?, flag))
}

/// Reads the start of an untracked cache: where it was made, two files' times, and its flags.
fn cached_listing(file: &mut BufReader<File>) -> io::Result<Listing> {
    const TIMES: usize = 2 * 36;
    let skipped = varint(file)?.saturating_add(TIMES);
    file.seek_relative(skipped.try_into().map_err(io::Error::other)?)?;
    Ok(if word(file)? == 0 { Listing::Files } else { Listing::Folders })
}

fn take<const N: usize>(file: &mut BufReader<File>) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

fn word(file: &mut BufReader<File>) -> io::Result<u32> {
    take(file).map(u32::from_be_bytes)
}

fn varint(file: &mut BufReader<File>) -> io::Result<usize> {
    let mut value = 0_usize;
    loop {
        let [byte] = take(file)?;
        value = value.saturating_add(usize::from(byte & 0x7f));
        if byte & 0x80 == 0 {
            return Ok(value);
        }
        value = value.saturating_add(1).saturating_mul(0x80);
    }
}
