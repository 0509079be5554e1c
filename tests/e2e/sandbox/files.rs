//! Files in a sandbox. Paths are from its working folder, unless they are absolute.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Sandbox;

impl Sandbox {
    pub(crate) fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.dir().join(path)
    }

    pub(crate) fn exists(&self, path: impl AsRef<Path>) -> bool {
        self.path(path).exists()
    }

    #[track_caller]
    pub(crate) fn read(&self, path: impl AsRef<Path>) -> String {
        String::from_utf8(self.bytes(path)).unwrap()
    }

    #[track_caller]
    pub(crate) fn bytes(&self, path: impl AsRef<Path>) -> Vec<u8> {
        let path = self.path(path);
        assert!(path.is_file(), "{} is no file", path.display());
        fs::read(path).unwrap()
    }

    /// Writes a file, and the folders above it.
    pub(crate) fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    #[track_caller]
    pub(crate) fn append(&self, path: &str, text: &str) -> &Self {
        self.write(path, self.read(path) + text)
    }

    /// Replaces the first `old` in a file, which must have one.
    #[track_caller]
    pub(crate) fn replace(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "no {old:?} in {path}:\n{text}");
        self.write(path, text.replacen(old, new, 1))
    }

    /// Removes a file, or a folder with all that it holds.
    #[track_caller]
    pub(crate) fn remove(&self, path: impl AsRef<Path>) -> &Self {
        let path = self.path(path);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
        self
    }

    /// Copies all that `folder` holds into the working folder, as writable files.
    pub(crate) fn copy_in(&self, folder: &Path) -> &Self {
        for (path, content) in files(folder) {
            self.write(path, content);
        }
        self
    }

    /// The first handoff block of a file, from marker to marker.
    #[track_caller]
    pub(crate) fn block(&self, path: &str) -> String {
        const END: &str = "<!-- wtk-handoff:end -->";
        let text = self.read(path);
        let (Some(start), Some(end)) = (text.find("<!-- wtk-handoff:begin"), text.find(END)) else {
            panic!("no block in {path}:\n{text}")
        };
        text[start..end + END.len()].to_owned()
    }

    /// Every byte below the working folder, Git's and our private files included.
    pub(crate) fn snapshot(&self) -> Snapshot {
        Snapshot { root: self.dir().to_owned(), files: files(self.dir()) }
    }
}

/// What a folder held at one moment.
pub(crate) struct Snapshot {
    root: PathBuf,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl Snapshot {
    /// The files that have been added, changed or removed since.
    pub(crate) fn changed(&self) -> Vec<String> {
        let now = files(&self.root);
        let added = now.keys().filter(|path| !self.files.contains_key(*path));
        let differing = self.files.keys().filter(|path| now.get(*path) != self.files.get(*path));
        differing.chain(added).map(|path| path.display().to_string()).collect()
    }

    #[track_caller]
    pub(crate) fn assert_unchanged(&self) {
        let changed = self.changed();
        assert!(changed.is_empty(), "these files changed: {changed:?}");
    }
}

/// Whether `after` is `before` with bytes added in one place.
pub(crate) fn only_inserts(before: &[u8], after: &[u8]) -> bool {
    let same = before.iter().zip(after).take_while(|(old, new)| old == new).count();
    after.len() > before.len() && after[same..].ends_with(&before[same..])
}

/// The content of each file below `root`. That of a link is where it leads.
fn files(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = WalkDir::new(root).min_depth(1).into_iter().map(Result::unwrap);
    let read = |entry: walkdir::DirEntry| {
        let content = match entry.file_type() {
            kind if kind.is_file() => fs::read(entry.path()).unwrap(),
            kind if kind.is_symlink() => {
                fs::read_link(entry.path()).unwrap().into_os_string().into_encoded_bytes()
            }
            _ => return None,
        };
        Some((entry.path().strip_prefix(root).unwrap().to_owned(), content))
    };
    entries.filter_map(read).collect()
}
