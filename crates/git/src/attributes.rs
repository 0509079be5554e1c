//! Asks Git how it would convert files on their way into the repository.

use std::collections::HashMap;

use crate::id::TreeEntry;
use crate::index::IndexScan;
use crate::process::Running;
use crate::{Repository, Result};

/// What a file's attributes make of it. See `gitattributes(5)`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Conversion {
    /// Whether a filter, `ident` or an encoding may change any of its bytes.
    pub(crate) filtered: bool,
    text: Option<Endings>,
    crlf: Option<Endings>,
    has_eol: bool,
}

/// What becomes of CRLF.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Endings {
    Kept,
    Normalised,
    /// Settings decide; but it is kept in a binary file, and where the index has it already.
    Guessed,
}

impl Conversion {
    pub(crate) fn endings(self) -> Endings {
        let unspecified = if self.has_eol { Endings::Normalised } else { Endings::Guessed };
        self.text.or(self.crlf).unwrap_or(unspecified)
    }

    fn set(&mut self, attribute: &[u8], value: &[u8]) {
        let endings = match value {
            b"set" | b"input" => Some(Endings::Normalised),
            b"unset" => Some(Endings::Kept),
            b"auto" => Some(Endings::Guessed),
            _ => None,
        };
        match attribute {
            b"filter" | b"ident" | b"working-tree-encoding" => self.filtered |= value != b"unset",
            b"text" => self.text = endings,
            b"crlf" => self.crlf = endings,
            b"eol" => self.has_eol = matches!(value, b"lf" | b"crlf"),
            _ => {}
        }
    }
}

/// A `git check-attr` that starts up while `git status` runs, and then waits for its paths.
pub(crate) struct Attributes {
    git: Running,
    /// The attribute files that Git may have to read from the index.
    pub(crate) in_index: Vec<(Vec<u8>, TreeEntry)>,
}

impl Attributes {
    pub(crate) fn start(repo: &Repository, scan: &IndexScan) -> Result<Self> {
        let mut git = repo.git("check-attr").args(["--stdin", "-z", "--all"]).env("GIT_FLUSH", "0");
        if scan.sparse_attributes.is_empty() {
            // Git would load the whole index, only to find nothing in it.
            git = git.env("GIT_INDEX_FILE", repo.git_dir().join("wtk-handoff-absent"));
        }
        Ok(Self { git: git.spawn()?, in_index: scan.sparse_attributes.clone() })
    }

    /// The conversions of those `paths` that have any attribute.
    pub(crate) fn of<'a>(
        self,
        paths: impl Iterator<Item = &'a [u8]>,
    ) -> Result<HashMap<Vec<u8>, Conversion>> {
        let input: Vec<u8> = paths.flat_map(|path| path.iter().copied().chain([0])).collect();
        let mut conversions = HashMap::<_, Conversion>::new();
        if !input.is_empty() {
            let output = self.git.finish(&input)?;
            let fields: Vec<&[u8]> = output.split(|&byte| byte == 0).collect();
            for [path, attribute, value] in fields.as_chunks().0 {
                conversions.entry(path.to_vec()).or_default().set(attribute, value);
            }
        }
        Ok(conversions)
    }
}
