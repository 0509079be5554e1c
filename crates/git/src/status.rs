//! Asks `git status` which paths may differ from HEAD.

use std::collections::BTreeMap;
use std::path::Path;

use crate::id::{Id, TreeEntry};
use crate::process::{Running, records};
use crate::{Error, Repository, Result};

pub(crate) struct Status {
    pub(crate) head: Option<Id>,
    pub(crate) paths: BTreeMap<Vec<u8>, Suspect>,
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
    pub(crate) fn start(repo: &Repository, index: Option<&Path>) -> Result<Running> {
        let git = repo.git("status").args([
            "--porcelain=v2",
            "-z",
            "--branch",
            "--no-ahead-behind",
            "--untracked-files=all",
            // We look into every submodule ourselves, so Git need not.
            "--ignore-submodules=dirty",
            "--no-renames",
        ]);
        match index {
            Some(index) => git.env("GIT_INDEX_FILE", index).spawn(),
            None => git.spawn(),
        }
    }

    pub(crate) fn finish(git: Running) -> Result<Self> {
        Self::parse(&git.finish(b"")?).ok_or_else(|| Error::garbled("status"))
    }

    fn parse(output: &[u8]) -> Option<Self> {
        let mut head = None;
        let mut paths = BTreeMap::new();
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
                    (path.strip_suffix(b"/").unwrap_or(path), None, ContentSource::Disk)
                }
                _ => return None,
            };
            paths.insert(path.to_vec(), Suspect { indexed, source });
        }
        Some(Self { head: head?, paths })
    }
}

fn fields<const N: usize>(record: &[u8]) -> Option<[&[u8]; N]> {
    record.splitn(N, |&byte| byte == b' ').collect::<Vec<_>>().try_into().ok()
}
