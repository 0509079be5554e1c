//! Looks into trees, compares them and edits them, all in memory.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::io::Write as _;
use std::ops::Range;

use crate::Result;
use crate::id::{Entry, Format, Id, Mode};
use crate::objects::Objects;
use crate::process::split_once;

/// One folder. Its entries go by key: the name, with `/` after that of a subtree. Git sorts by
/// just that.
#[derive(Default)]
pub(crate) struct Tree {
    data: Vec<u8>,
    entries: Vec<(Range<usize>, Entry)>,
}

/// What paths are to hold. A path that ends in `/` drops a whole folder or submodule.
pub(crate) type Edits<'a> = BTreeMap<&'a [u8], Option<Entry>>;

/// A path that two trees fill differently.
pub(crate) struct Difference<'a> {
    pub(crate) path: &'a [u8],
    pub(crate) old: Option<Entry>,
    pub(crate) new: Option<Entry>,
}

impl Tree {
    pub(crate) fn parse(mut data: Vec<u8>, format: Format) -> Option<Self> {
        let (mut entries, mut at) = (Vec::new(), 0);
        while at < data.len() {
            let (mode, rest) = split_once(&data[at..], b' ')?;
            let (name, rest) = split_once(rest, 0)?;
            let id = Id::from_bytes(rest.get(..format.id_bytes())?)?;
            let start = at + mode.len() + 1;
            let mut key = start..start + name.len();
            let mode = Mode::from_octal(mode)?;
            at = key.end + 1 + format.id_bytes();
            if mode == Mode::TREE {
                data[key.end] = b'/';
                key.end += 1;
            }
            entries.push((key, Entry { mode, id }));
        }
        Some(Self { data, entries })
    }

    fn iter(&self) -> impl Iterator<Item = (&[u8], Entry)> {
        self.entries.iter().map(|(key, entry)| (&self.data[key.clone()], *entry))
    }

    fn get(&self, wanted: &[u8]) -> Option<Entry> {
        let at = self.entries.binary_search_by(|(key, _)| self.data[key.clone()].cmp(wanted));
        at.ok().map(|at| self.entries[at].1)
    }
}

fn keys(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    path.split_inclusive(|&byte| byte == b'/')
}

fn first_key(path: &[u8]) -> &[u8] {
    keys(path).next().unwrap_or_default()
}

impl Objects {
    /// The file, link or submodule at `path`; or the folder, if `path` ends in `/`.
    pub(crate) fn lookup(&self, root: Id, path: &[u8]) -> Result<Option<Entry>> {
        let mut found = None;
        for key in keys(path) {
            found = self.tree(found.map_or(root, |folder: Entry| folder.id))?.get(key);
            if found.is_none() {
                break;
            }
        }
        Ok(found)
    }

    /// The tree that `root` becomes. Only the folders above an edit are read and hashed.
    pub(crate) fn edit(&self, root: Id, edits: Edits<'_>) -> Result<Id> {
        self.edit_folder(root, &edits.into_iter().collect::<Vec<_>>())
    }

    fn edit_folder(&self, id: Id, edits: &[(&[u8], Option<Entry>)]) -> Result<Id> {
        let tree = self.tree(id)?;
        let empty = self.empty_tree();
        let mut changed = Edits::new();
        for group in edits.chunk_by(|a, b| first_key(a.0) == first_key(b.0)) {
            let (path, entry) = group[0];
            let key = first_key(path);
            let old = tree.get(key);
            let new = match key.strip_suffix(b"/") {
                None => entry,
                Some(name) if key == path => {
                    if tree.get(name).is_some_and(|entry| entry.mode == Mode::SUBMODULE) {
                        changed.entry(name).or_insert(None);
                    }
                    None
                }
                Some(_) => {
                    let inner: Vec<_> =
                        group.iter().map(|&(path, entry)| (&path[key.len()..], entry)).collect();
                    let id = self.edit_folder(old.map_or(empty, |folder| folder.id), &inner)?;
                    (id != empty).then_some(Entry { mode: Mode::TREE, id })
                }
            };
            if new != old {
                changed.insert(key, new);
            }
        }
        if changed.is_empty() {
            return Ok(id);
        }

        let mut data = Vec::with_capacity(tree.data.len());
        for (key, old, new) in join(tree.iter(), changed.into_iter()) {
            if let Some(Entry { mode, id }) = new.unwrap_or(old) {
                let _ = write!(data, "{:o} ", mode.0);
                data.extend(key.strip_suffix(b"/").unwrap_or(key));
                data.push(0);
                data.extend(id.as_bytes());
            }
        }
        Ok(self.imagine(data))
    }

    /// Shows `visit` every file that differs. Folders that are the same are not read.
    pub(crate) fn diff(
        &self,
        old: Id,
        new: Id,
        mut visit: impl FnMut(Difference<'_>),
    ) -> Result<()> {
        let empty = self.empty_tree();
        let mut folders = vec![(Vec::new(), old, new)];
        while let Some((mut path, old, new)) = folders.pop() {
            let (old, new) = (self.tree_in_passing(old)?, self.tree_in_passing(new)?);
            let folder = path.len();
            for (key, old, new) in join(old.iter(), new.iter()).filter(|(_, old, new)| old != new) {
                path.truncate(folder);
                path.extend(key);
                if key.ends_with(b"/") {
                    let id = |entry: Option<Entry>| entry.map_or(empty, |entry| entry.id);
                    folders.push((path.clone(), id(old), id(new)));
                } else {
                    visit(Difference { path: &path, old, new });
                }
            }
        }
        Ok(())
    }
}

/// Pairs up two sequences that are sorted by key.
fn join<'a, L, R>(
    left: impl Iterator<Item = (&'a [u8], L)>,
    right: impl Iterator<Item = (&'a [u8], R)>,
) -> impl Iterator<Item = (&'a [u8], Option<L>, Option<R>)> {
    let (mut left, mut right) = (left.peekable(), right.peekable());
    std::iter::from_fn(move || {
        let (key, order) = match (left.peek(), right.peek()) {
            (Some(&(a, _)), Some(&(b, _))) => (a.min(b), a.cmp(b)),
            (Some(&(a, _)), None) => (a, Ordering::Less),
            (None, Some(&(b, _))) => (b, Ordering::Greater),
            (None, None) => return None,
        };
        let left = left.next_if(|_| order.is_le()).map(|(_, value)| value);
        Some((key, left, right.next_if(|_| order.is_ge()).map(|(_, value)| value)))
    })
}
