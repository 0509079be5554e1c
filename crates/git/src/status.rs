//! Asks `git status` which paths may differ from HEAD.

use std::collections::BTreeMap;
use std::path::Path;

use crate::id::{Id, TreeEntry};
use crate::process::{Git, Running, records};
use crate::untracked::Listing;
use crate::{Error, Repository, Result};

pub(crate) struct Status {
    pub(crate) head: Option<Id>,
    pub(crate) paths: BTreeMap<Vec<u8>, Suspect>,
    /// The untracked folders and nested repositories, which are not yet among the paths.
    pub(crate) folders: Vec<Vec<u8>>,
}

/// A path that may differ from HEAD.
#[derive(Clone, Copy)]
pub(crate) struct Suspect {
    /// What the index has there; in a conflict, our side.
    pub(crate) indexed: Option<TreeEntry>,
    pub(crate) source: ContentSource,
}

/// Where the path's present content is to be found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ContentSource {
    Index,
    Disk,
}

impl Status {
    /// Starts Git, on a copy of the index if one is given.
    pub(crate) fn start(
        repo: &Repository,
        index: Option<&Path>,
        listing: Listing,
    ) -> Result<Running> {
        // The built-in monitor is Git's own, and listens on this socket. Any other is a command.
        let has_monitor = repo.git_dir().join("fsmonitor--daemon.ipc").exists();
        let git = Git::status(repo.root(), has_monitor).args([
            "--porcelain=v2",
            "-z",
            "--branch",
            "--no-ahead-behind",
            match listing {
                Listing::Files => "--untracked-files=all",
                Listing::Folders => "--untracked-files=normal",
            },
            // We look into every submodule ourselves, so Git need not.
            "--ignore-submodules=dirty",
            "--no-renames",
        ]);
        match index {
            Some(index) => git.env("GIT_INDEX_FILE", index).spawn(),
            None => git.spawn(),
        }
    }

    pub(crate) fn finish(repo: &Repository, git: Running, listing: Listing) -> Result<Self> {
        let mut status = Self::parse(&git.finish(b"")?).ok_or_else(|| Error::garbled("status"))?;
        let mut folders = std::mem::take(&mut status.folders);
        if listing == Listing::Folders {
            folders = status.files_in(repo, folders)?;
        }
        let untracked = Suspect { indexed: None, source: ContentSource::Disk };
        status.paths.extend(folders.into_iter().map(|path| (path, untracked)));
        Ok(status)
    }

    fn parse(output: &[u8]) -> Option<Self> {
        let mut head = None;
        let (mut paths, mut folders) = (BTreeMap::new(), Vec::new());
        for record in records(output, 0) {
            let (path, indexed, source) = match record[0] {
                b'#' => {
                    if let Some(id) = record.strip_prefix(b"# branch.oid ") {
                        head = Some(Id::from_hex(id));
                    }
                    continue;
                }
                b'1' => {
                    let [_, state, _, _, mode, _, _, id, path] = fields(record)?;
                    let source = if state.ends_with(b".") {
                        ContentSource::Index
                    } else {
                        ContentSource::Disk
                    };
                    (path, TreeEntry::parse(mode, id), source)
                }
                b'u' => {
                    let [_, _, _, m1, m2, m3, _, id1, id2, id3, path] = fields(record)?;
                    let stages = [(m2, id2), (m1, id1), (m3, id3)];
                    let indexed =
                        stages.into_iter().find_map(|(mode, id)| TreeEntry::parse(mode, id));
                    (path, indexed, ContentSource::Disk)
                }
                // These come last, so a path that left the index and stayed on disk ends up here.
                b'?' => {
                    let [_, path] = fields(record)?;
                    if let Some(folder) = path.strip_suffix(b"/") {
                        folders.push(folder.to_vec());
                        continue;
                    }
                    (path, None, ContentSource::Disk)
                }
                _ => return None,
            };
            paths.insert(path.to_vec(), Suspect { indexed, source });
        }
        Some(Self { head: head?, paths, folders })
    }
}

fn fields<const N: usize>(record: &[u8]) -> Option<[&[u8]; N]> {
    record.splitn(N, |&byte| byte == b' ').collect::<Vec<_>>().try_into().ok()
}
