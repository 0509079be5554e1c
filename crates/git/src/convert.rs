//! Applies filters and line-ending rules as `git add` would, by the cheapest way that is exact.

use std::collections::HashMap;

use memchr::{memchr, memmem};
use tempfile::TempDir;

use crate::attributes::{Attributes, Conversion, Endings};
use crate::id::{Id, TreeEntry};
use crate::index::listed;
use crate::process::{quoted, records};
use crate::{Error, Repository, Result};

/// A regular file, before any conversion.
pub(crate) struct RawFile<'a> {
    pub(crate) path: &'a [u8],
    pub(crate) raw: TreeEntry,
    pub(crate) indexed: Option<TreeEntry>,
    pub(crate) traits: ContentTraits,
}

/// What in a content decides whether Git converts its line endings.
#[derive(Clone, Copy, Default)]
pub(crate) struct ContentTraits {
    has_crlf: bool,
    has_nul: bool,
    ends_in_cr: bool,
}

impl ContentTraits {
    pub(crate) fn update(&mut self, chunk: &[u8]) {
        self.has_crlf = self.has_crlf
            || (self.ends_in_cr && chunk.starts_with(b"\n"))
            || memmem::find(chunk, b"\r\n").is_some();
        self.has_nul = self.has_nul || memchr(0, chunk).is_some();
        self.ends_in_cr = chunk.ends_with(b"\r");
    }

    /// Those of a whole file, as the cache has them.
    pub(crate) fn to_number(self) -> u8 {
        u8::from(self.has_crlf) + 2 * u8::from(self.has_nul)
    }

    pub(crate) fn from_number(number: u8) -> Self {
        Self { has_crlf: number & 1 != 0, has_nul: number & 2 != 0, ends_in_cr: false }
    }
}

/// How a file's id is found.
enum Method {
    /// Nothing converts it.
    Raw,
    HashObject,
    /// `git add` keeps CRLF where the index has it. `git hash-object` reads no index, and would
    /// hide an edit to the line endings of such a file.
    ScratchIndex,
}

/// What Git would store for each file.
pub(crate) fn apply<'a>(
    repo: &Repository,
    files: Vec<RawFile<'a>>,
    mut attributes: Attributes,
) -> Result<Vec<(&'a [u8], TreeEntry)>> {
    let rules = std::mem::take(&mut attributes.in_index);
    let conversions = attributes.of(files.iter().map(|file| file.path))?;
    let (mut stored, mut plain, mut indexed) = (Vec::new(), Vec::new(), Vec::new());
    for file in files {
        match method(repo, &file, conversions.get(file.path).copied().unwrap_or_default())? {
            Method::Raw => stored.push((file.path, file.raw)),
            Method::HashObject if rules.is_empty() => plain.push(file),
            Method::HashObject | Method::ScratchIndex => indexed.push(file),
        }
    }
    let ids = [hash_object(repo, &plain)?, add_to_scratch_index(repo, &indexed, &rules)?].concat();
    let converted = plain.iter().chain(&indexed).zip(ids);
    stored.extend(converted.map(|(file, id)| (file.path, TreeEntry { id, ..file.raw })));
    Ok(stored)
}

fn method(repo: &Repository, file: &RawFile<'_>, conversion: Conversion) -> Result<Method> {
    let ContentTraits { has_crlf, has_nul, .. } = file.traits;
    let index_has_crlf = || -> Result<bool> {
        let Some(entry) = file.indexed else { return Ok(false) };
        let blob = repo.objects().read("blob", entry.id)?;
        // Where the clone lacks the blob, keeping CRLF is what cannot hide an edit.
        Ok(blob.is_none_or(|blob| memmem::find(&blob, b"\r\n").is_some() && !is_binary(&blob)))
    };
    Ok(match (conversion.filtered, conversion.endings()) {
        (true, Endings::Guessed) if index_has_crlf()? => Method::ScratchIndex,
        (true, _) => Method::HashObject,
        (false, Endings::Normalised) if has_crlf => Method::HashObject,
        (false, Endings::Guessed) if has_crlf && !has_nul && !index_has_crlf()? => {
            Method::HashObject
        }
        (false, _) => Method::Raw,
    })
}

/// Git's guess at whether line endings mean anything in this content.
fn is_binary(content: &[u8]) -> bool {
    let content = content.strip_suffix(b"\x1a").unwrap_or(content);
    let (mut printable, mut other) = (0_usize, 0);
    for (at, &byte) in content.iter().enumerate() {
        match byte {
            0 => return true,
            b'\r' if content.get(at + 1) != Some(&b'\n') => return true,
            b'\r' | b'\n' => {}
            0x08 | b'\t' | 0x0c | 0x1b => printable += 1,
            _ if byte.is_ascii_control() => other += 1,
            _ => printable += 1,
        }
    }
    printable / 128 < other
}

fn hash_object(repo: &Repository, files: &[RawFile<'_>]) -> Result<Vec<Id>> {
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let output = repo.git("hash-object").arg("--stdin-paths").spawn()?.finish(&lines(files))?;
    let ids: Option<Vec<Id>> = records(&output, b'\n').map(Id::from_hex).collect();
    ids.filter(|ids| ids.len() == files.len()).ok_or_else(|| Error::garbled("hash-object"))
}

/// Updates the files in an index that holds only them and the attribute files in `rules`.
fn add_to_scratch_index(
    repo: &Repository,
    files: &[RawFile<'_>],
    rules: &[(Vec<u8>, TreeEntry)],
) -> Result<Vec<Id>> {
    let Some(scratch) = files.first().and_then(|_| TempDir::with_prefix("wtk-handoff-").ok())
    else {
        // With nowhere to write, a file's own bytes may look changed, but never unchanged.
        return Ok(files.iter().map(|file| file.raw.id).collect());
    };
    let git = |command| repo.git(command).env("GIT_INDEX_FILE", scratch.path().join("index"));
    let empty = repo.objects().format.hash("blob", b"");
    let rules = rules.iter().map(|(path, entry)| (path.as_slice(), *entry));
    let entries: Vec<u8> =
        rules
            .chain(files.iter().map(|file| {
                (file.path, file.indexed.unwrap_or(TreeEntry { id: empty, ..file.raw }))
            }))
            .flat_map(|(path, TreeEntry { mode, id })| {
                [format!("{:o} {id}\t", mode.0).as_bytes(), path, b"\0"].concat()
            })
            .collect();
    let update =
        |options: [&str; 2], input: &[u8]| git("update-index").args(options).spawn()?.finish(input);
    update(["-z", "--index-info"], &entries)?;
    update(["--info-only", "--stdin"], &lines(files))?;

    let output = git("ls-files").args(["-z", "-v", "--stage"]).run()?;
    let ids: HashMap<_, _> =
        records(&output, 0).filter_map(listed).map(|(path, entry, _)| (path, entry.id)).collect();
    let ids: Option<_> = files.iter().map(|file| ids.get(file.path).copied()).collect();
    ids.ok_or_else(|| Error::garbled("ls-files"))
}

fn lines(files: &[RawFile<'_>]) -> Vec<u8> {
    files.iter().flat_map(|file| quoted(file.path).into_iter().chain([b'\n'])).collect()
}
