//! Looks into trees, compares them and edits them, all in memory.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::io::Write as _;

use crate::Result;
use crate::id::{Id, Mode, TreeEntry};
use crate::objects::Objects;

/// What paths are to hold. A path that ends in `/` drops a whole folder or submodule.
pub(crate) type Edits<'a> = BTreeMap<&'a [u8], Option<TreeEntry>>;

/// A path that two trees fill differently.
pub(crate) struct Difference<'a> {
    pub(crate) path: &'a [u8],
    pub(crate) old: Option<TreeEntry>,
    pub(crate) new: Option<TreeEntry>,
}

fn keys(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    path.split_inclusive(|&byte| byte == b'/')
}

fn first_key(path: &[u8]) -> &[u8] {
    keys(path).next().unwrap_or_default()
}

impl Objects {
    /// The file, link or submodule at `path`; or the folder, if `path` ends in `/`.
    pub(crate) fn lookup(&self, root: Id, path: &[u8]) -> Result<Option<TreeEntry>> {
        let mut found = None;
        for key in keys(path) {
            found = self.tree(found.map_or(root, |folder: TreeEntry| folder.id))?.get(key);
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

    fn edit_folder(&self, id: Id, edits: &[(&[u8], Option<TreeEntry>)]) -> Result<Id> {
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
                    (id != empty).then_some(TreeEntry { mode: Mode::TREE, id })
                }
            };
            if new != old {
                changed.insert(key, new);
            }
        }
        if changed.is_empty() {
            return Ok(id);
        }

        let mut data = Vec::with_capacity(tree.size());
        for (key, old, new) in join(tree.iter(), changed.into_iter()) {
            if let Some(TreeEntry { mode, id }) = new.unwrap_or(old) {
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
                    let id = |entry: Option<TreeEntry>| entry.map_or(empty, |entry| entry.id);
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
