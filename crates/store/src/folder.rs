//! The private folder, `.wtk-handoff/`.

use std::fs::{self, File};
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::if_present;
use crate::file::{make_folder_of, regular};
use crate::{Access, Error, confine, read_limited, write_atomically, write_unsynced};

/// The version of every JSON document that the store writes. Journals have their own.
const VERSION: u64 = 1;

const DAY: Duration = Duration::from_hours(24);
/// How long a file that is of use only for a while outlives its last write.
const SHELF_LIFE: Duration = DAY.saturating_mul(30);

/// A stored value beside its format version.
#[derive(Serialize, Deserialize)]
pub(crate) struct Versioned<T> {
    v: u64,
    #[serde(flatten)]
    value: T,
}

/// Writes `value` as one line of JSON that starts with the format version.
pub(crate) fn to_json(value: &impl Serialize, version: u64) -> Vec<u8> {
    let mut json = serde_json::to_vec(&Versioned { v: version, value })
        .expect("stored values are structs with string keys");
    json.push(b'\n');
    json
}

/// Reads what [`to_json`] wrote. Damaged bytes give nothing; a version above `known` is refused.
pub(crate) fn from_json<T: DeserializeOwned>(
    json: &[u8],
    path: &Path,
    known: u64,
) -> Result<Option<T>, Error> {
    #[derive(Deserialize)]
    struct Version {
        v: u64,
    }
    if !json.starts_with(format!("{{\"v\":{known},").as_bytes())
        && let Ok(Version { v }) = serde_json::from_slice(json)
        && v > known
    {
        return Err(Error::Newer { path: path.to_owned(), version: v });
    }
    Ok(serde_json::from_slice(json).ok())
}

/// Reads a document of ours, which has no limit on its size.
fn read(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    regular(path)?;
    if_present(fs::read(path)).map_err(Error::io("read", path))
}

fn is_older(path: &Path, age: Duration) -> bool {
    let written = path.symlink_metadata().and_then(|found| found.modified());
    written.is_ok_and(|at| at.elapsed().is_ok_and(|since| since >= age))
}

/// A checkout's private state. Making one touches nothing; the first write creates the folder.
#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
    folder: PathBuf,
}

impl Store {
    /// The folder's name.
    pub const FOLDER: &str = ".wtk-handoff";

    /// The store of the checkout at `root`.
    pub fn at(root: &Path) -> Self {
        Self { root: root.to_owned(), folder: root.join(Self::FOLDER) }
    }

    /// The store inside the Git directory `git_dir`. That in the common one is the mirror.
    pub fn in_git_dir(git_dir: &Path) -> Self {
        Self { root: git_dir.to_owned(), folder: git_dir.join("wtk-handoff") }
    }

    /// The folder that it is in.
    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Whether anything was ever stored.
    pub fn exists(&self) -> bool {
        self.folder.is_dir()
    }

    /// Where the private file or folder `name` is.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.join(name)
    }

    /// Makes ready the place of the private file `name`, hidden from Git, and returns its path.
    pub fn prepare(&self, name: impl AsRef<Path>) -> Result<PathBuf, Error> {
        let path = self.own(name.as_ref())?;
        Self::hide(&self.folder)?;
        make_folder_of(&path, Access::Private).map_err(Error::io("create", &path))?;
        Ok(path)
    }

    /// Where `name` really is. A clone may bring links with it, and none may lead a write out of
    /// the private folder.
    fn own(&self, name: &Path) -> Result<PathBuf, Error> {
        let path = self.path(name);
        let real = confine(&self.root, &path)?;
        let root = self.root.canonicalize().map_err(Error::io("find", &self.root))?;
        let folder = root.join(self.folder.file_name().unwrap_or_default());
        if real.starts_with(folder) { Ok(real) } else { Err(Error::Escapes(path)) }
    }

    /// Creates `folder` for its owner alone, and has Git ignore all that is in it.
    pub fn hide(folder: &Path) -> Result<(), Error> {
        let ignore = folder.join(".gitignore");
        if folder.is_symlink() || ignore.is_symlink() {
            return Err(Error::Escapes(folder.to_owned()));
        }
        let old = read_limited(&ignore)?;
        let rules = old.as_deref().unwrap_or_default();
        if String::from_utf8_lossy(rules).lines().next_back() == Some("*") {
            return Ok(());
        }
        let rule = if rules.is_empty() || rules.ends_with(b"\n") { "*\n" } else { "\n*\n" };
        make_folder_of(&ignore, Access::Private).map_err(Error::io("create", folder))?;
        let file = File::options().append(true).create(true).open(&ignore);
        let written = file.and_then(|mut file| file.write_all(rule.as_bytes()));
        if written.is_err() && old.is_none() {
            // Empty, it would show in `git status`.
            let _ = fs::remove_file(&ignore);
        }
        written.map_err(Error::io("write", &ignore))
    }

    /// Reads the document `name`; nothing if it is absent or damaged.
    pub fn load<T: DeserializeOwned>(&self, name: impl AsRef<Path>) -> Result<Option<T>, Error> {
        let path = self.path(name);
        read(&path)?.map_or(Ok(None), |json| from_json(&json, &path, VERSION))
    }

    /// Replaces the document `name` in one step, unless a newer program wrote it.
    ///
    /// `value` must be a struct or a map: it is stored with the format version beside its fields.
    pub fn save(&self, name: impl AsRef<Path>, value: &impl Serialize) -> Result<(), Error> {
        self.load::<serde::de::IgnoredAny>(&name)?;
        write_atomically(&self.prepare(name)?, &to_json(value, VERSION), Access::Private)
    }

    /// Like [`Store::save`] with no sync, for a document whose loss costs only some detail.
    pub fn save_unsynced(
        &self,
        name: impl AsRef<Path>,
        value: &impl Serialize,
    ) -> Result<(), Error> {
        let (path, json) = (self.path(&name), to_json(value, VERSION));
        // Writing it again now and then keeps it from being pruned.
        if read(&path)?.is_some_and(|stored| stored == json) && !is_older(&path, DAY) {
            return Ok(());
        }
        self.load::<serde::de::IgnoredAny>(&name)?;
        write_unsynced(&self.prepare(name)?, &json, Access::Private)
    }

    /// Adds `bytes` to the end of the private file `name`. Writers need no lock.
    pub fn append(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Error> {
        let path = self.prepare(name)?;
        regular(&path)?;
        let file = Access::Private.open_options().append(true).create(true).open(&path);
        file.and_then(|mut file| file.write_all(bytes)).map_err(Error::io("write", &path))
    }

    /// Adds `value` to the private file `name`, as a line of its own.
    pub fn append_line(&self, name: impl AsRef<Path>, value: &impl Serialize) -> Result<(), Error> {
        self.append(name, &to_json(value, VERSION))
    }

    /// What [`Store::append_line`] has added, as far as it can be read.
    pub fn lines<T: DeserializeOwned>(&self, name: impl AsRef<Path>) -> Vec<T> {
        let path = self.path(name);
        let bytes = read(&path).ok().flatten().unwrap_or_default();
        bytes
            .split(|byte| *byte == b'\n')
            .filter_map(|line| from_json(line, &path, VERSION).ok()?)
            .collect()
    }

    /// Removes the document `name`. Of several processes that try at once, one is told `true`.
    pub fn remove(&self, name: impl AsRef<Path>) -> Result<bool, Error> {
        let path = self.own(name.as_ref())?;
        Ok(if_present(fs::remove_file(&path)).map_err(Error::io("remove", &path))?.is_some())
    }

    /// Removes the files in the private folder `name` that were last written 30 days ago or more.
    /// What cannot be removed costs only space.
    pub fn prune(&self, name: impl AsRef<Path>) {
        let Ok(folder) = self.own(name.as_ref()) else { return };
        // A link may lead to another of our folders, such as that of the journals.
        if self.path(name).is_symlink() {
            return;
        }
        let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        for file in files.filter(|file| is_older(file, SHELF_LIFE)) {
            let _ = fs::remove_file(file);
        }
    }

    /// The names, less `suffix`, of the files in the private folder `name` that end with it.
    pub fn list(&self, name: impl AsRef<Path>, suffix: &str) -> Vec<String> {
        let mut names: Vec<String> = fs::read_dir(self.path(name))
            .into_iter()
            .flatten()
            .filter_map(|entry| {
                entry.ok()?.file_name().to_str()?.strip_suffix(suffix).map(Into::into)
            })
            .collect();
        names.sort_unstable();
        names
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_newer_document_is_neither_read_nor_replaced() {
        let root = tempfile::tempdir().unwrap();
        let store = Store::at(root.path());
        let value = BTreeMap::from([("n".to_owned(), 7)]);
        store.save("a/b.json", &value).unwrap();
        assert_eq!(store.load::<BTreeMap<String, u8>>("a/b.json").unwrap().unwrap()["n"], 7);

        fs::write(store.path("a/b.json"), r#"{"v":2}"#).unwrap();

        assert!(matches!(store.save("a/b.json", &value), Err(Error::Newer { version: 2, .. })));
        assert_eq!(fs::read(store.path("a/b.json")).unwrap(), br#"{"v":2}"#);
    }
}
