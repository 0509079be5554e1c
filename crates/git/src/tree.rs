//! Reads one tree object.

use std::ops::Range;

use crate::id::{Format, Id, Mode, TreeEntry};
use crate::process::split_once;

/// One folder. Its entries go by key: the name, with `/` after that of a subtree. Git sorts by
/// just that.
#[derive(Default)]
pub(crate) struct Tree {
    data: Vec<u8>,
    entries: Vec<(Range<usize>, TreeEntry)>,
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
            entries.push((key, TreeEntry { mode, id }));
        }
        Some(Self { data, entries })
    }

    /// How many bytes the object has.
    pub(crate) fn size(&self) -> usize {
        self.data.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&[u8], TreeEntry)> {
        self.entries.iter().map(|(key, entry)| (&self.data[key.clone()], *entry))
    }

    pub(crate) fn get(&self, wanted: &[u8]) -> Option<TreeEntry> {
        let at = self.entries.binary_search_by(|(key, _)| self.data[key.clone()].cmp(wanted));
        at.ok().map(|at| self.entries[at].1)
    }
}
