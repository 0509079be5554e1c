//! Which files are about the work, and no part of the code.

use std::collections::BTreeSet;

use wtk_model::RepoPath;

use crate::id::{Id, Mode};

const FOLDERS: [&[u8]; 5] = [b".specs", b".tasks", b".checks", b".agentit", b".wtk-handoff"];
const SETTINGS: &[u8] = b"/.config/wtk-handoff.toml";

/// What the fingerprint leaves out: the folders `.specs/`, `.tasks/`, `.checks/`, `.agentit/` and
/// `.wtk-handoff/` at any depth, and some single files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Planning {
    files: BTreeSet<Vec<u8>>,
}

impl Planning {
    /// Leaves out `extra_files` as well as the folders.
    pub fn new(extra_files: impl IntoIterator<Item = RepoPath>) -> Self {
        let files = extra_files.into_iter().map(|path| path.to_bytes().into_owned());
        // As an edit to a tree, a final slash would drop a whole folder of code.
        Self { files: files.filter(|path| !path.ends_with(b"/")).collect() }
    }

    /// Whether the file at `path` is left out.
    pub fn contains(&self, path: &RepoPath) -> bool {
        self.covers(&path.to_bytes(), None)
    }

    /// Whether what is at `path` is left out. The mode tells a submodule from a file.
    pub(crate) fn covers(&self, path: &[u8], mode: Option<Mode>) -> bool {
        self.files.contains(path) || folder_of(path, mode).is_some()
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &[u8]> {
        self.files.iter().map(Vec::as_slice)
    }

    /// The same rules, as seen from a repository nested at `path`.
    pub(crate) fn inside(&self, path: &[u8]) -> Self {
        let inner = self.files().filter_map(|file| file.strip_prefix(path)?.strip_prefix(b"/"));
        Self { files: inner.map(<[u8]>::to_vec).collect() }
    }
}

/// The outermost planning folder that holds `path`, or that is the submodule at `path`.
pub(crate) fn folder_of(path: &[u8], mode: Option<Mode>) -> Option<&[u8]> {
    let mut dots = memchr::memchr_iter(b'.', path).filter(|&at| at == 0 || path[at - 1] == b'/');
    dots.find_map(|start| {
        let end = match memchr::memchr(b'/', &path[start..]) {
            Some(length) => start + length,
            None if mode == Some(Mode::SUBMODULE) => path.len(),
            None => return None,
        };
        FOLDERS.contains(&&path[start..end]).then(|| &path[..end])
    })
}

/// A tree, with every planning folder in it and perhaps some more. Finding them in another tree
/// then costs only the difference.
pub(crate) struct TreeWithFolders {
    pub(crate) tree: Id,
    pub(crate) folders: Folders,
}

/// A set of planning folders, each with a final slash.
#[derive(Clone, Debug, Default)]
pub(crate) struct Folders {
    planning: BTreeSet<Vec<u8>>,
    /// The folders that have our settings.
    configured: BTreeSet<Vec<u8>>,
}

impl Folders {
    /// Adds the planning folder that holds `path`, if one does.
    pub(crate) fn note(&mut self, path: &[u8], mode: Option<Mode>) {
        self.planning.extend(folder_of(path, mode).map(|folder| [folder, b"/"].concat()));
        self.configured.extend(path.strip_suffix(SETTINGS).map(<[u8]>::to_vec));
    }

    /// The folders that these lie in, in order.
    pub(crate) fn parents(&self) -> Vec<RepoPath> {
        let parent = |folder: &[u8]| {
            let slash = memchr::memrchr(b'/', &folder[..folder.len() - 1]);
            RepoPath::new(&folder[..slash.unwrap_or_default()])
        };
        let all = self.iter().map(parent).chain(self.configured.iter().map(RepoPath::new));
        all.collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.planning.iter().map(Vec::as_slice)
    }
}
