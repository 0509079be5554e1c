//! Works out what `git add` would store for a path, without storing it.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read as _};
use std::os::unix::fs::MetadataExt as _;
use std::path::Path;

use memchr::{memchr, memmem, memrchr_iter};

use crate::attributes::{Attributes, Conversion, Endings};
use crate::fingerprint::nested_id;
use crate::id::{Entry, Format, Id, Mode};
use crate::process::{quoted, records};
use crate::status::{Suspect, Truth};
use crate::tree::Edits;
use crate::{Error, Planning, Repository, Result};

/// What each of the `suspects` holds now.
pub(crate) fn read<'a>(
    repo: &'a Repository,
    suspects: &'a BTreeMap<Vec<u8>, Suspect>,
    attributes: Attributes,
    planning: &'a Planning,
) -> Result<Edits<'a>> {
    let mut reader = Reader {
        repo,
        planning,
        folders: HashMap::new(),
        settings: HashMap::new(),
        buffer: vec![0; 64 << 10],
    };
    let (mut found, mut files) = (Edits::new(), Vec::new());
    for (path, &suspect) in suspects {
        match reader.look(path, suspect)? {
            Found::Entry(entry) => drop(found.insert(path, entry)),
            Found::File(file) => files.push(file),
        }
    }

    let conversions = attributes.of(files.iter().map(|file| file.path))?;
    let mut converted = Vec::new();
    for file in files {
        if reader.is_converted(&file, conversions.get(file.path).copied().unwrap_or_default())? {
            converted.push(file);
        } else {
            found.insert(file.path, Some(file.raw));
        }
    }
    for (file, id) in converted.iter().zip(hash_through_git(repo, &converted)?) {
        found.insert(file.path, Some(Entry { id, ..file.raw }));
    }
    Ok(found)
}

enum Found<'a> {
    Entry(Option<Entry>),
    File(RawFile<'a>),
}

/// A regular file, before any conversion.
struct RawFile<'a> {
    path: &'a [u8],
    raw: Entry,
    indexed: Option<Entry>,
    traits: Traits,
}

/// What in a content decides whether Git converts its line endings.
#[derive(Default)]
struct Traits {
    has_crlf: bool,
    has_nul: bool,
    ends_in_cr: bool,
}

impl Traits {
    fn update(&mut self, chunk: &[u8]) {
        self.has_crlf = self.has_crlf
            || (self.ends_in_cr && chunk.starts_with(b"\n"))
            || memmem::find(chunk, b"\r\n").is_some();
        self.has_nul = self.has_nul || memchr(0, chunk).is_some();
        self.ends_in_cr = chunk.ends_with(b"\r");
    }
}

struct Reader<'a> {
    repo: &'a Repository,
    planning: &'a Planning,
    /// Whether each path seen so far is a real folder, and not a link to one.
    folders: HashMap<&'a [u8], bool>,
    settings: HashMap<&'static str, bool>,
    buffer: Vec<u8>,
}

impl<'a> Reader<'a> {
    fn look(&mut self, path: &'a [u8], Suspect { indexed, truth }: Suspect) -> Result<Found<'a>> {
        let absent = Found::Entry(indexed.filter(|_| truth != Truth::Disk));
        if truth == Truth::Index || !self.is_reachable(path) {
            return Ok(absent);
        }
        let file = self.repo.file(path);
        let Some(metadata) = unless_gone(file.symlink_metadata(), &file)? else {
            return Ok(absent);
        };
        let format = self.repo.objects().format;
        let entry = if metadata.is_file() {
            let mode = self.mode(&metadata, indexed)?;
            let hashed = hash_file(&file, format, &mut self.buffer);
            let Some((id, traits)) = unless_gone(hashed, &file)? else { return Ok(absent) };
            return Ok(Found::File(RawFile { path, raw: Entry { mode, id }, indexed, traits }));
        } else if metadata.is_symlink() {
            unless_gone(fs::read_link(&file), &file)?.map(|target| Entry {
                mode: Mode::SYMLINK,
                id: format.hash("blob", target.as_os_str().as_encoded_bytes()),
            })
        } else if let Some(nested) = Repository::rooted_at(&file)? {
            let (content, _) = nested.observe()?.content(&nested, &self.planning.inside(path))?;
            Some(Entry { mode: Mode::SUBMODULE, id: nested_id(&content, format) })
        } else {
            // A submodule that is not checked out is a plain folder.
            indexed.filter(|entry| entry.mode == Mode::SUBMODULE)
        };
        Ok(Found::Entry(entry))
    }

    /// Whether only real folders lead to `path`. To Git, nothing lies beyond a symbolic link.
    fn is_reachable(&mut self, path: &'a [u8]) -> bool {
        memrchr_iter(b'/', path).rev().all(|end| {
            let folder = &path[..end];
            let is_real = || self.repo.file(folder).symlink_metadata().is_ok_and(|it| it.is_dir());
            *self.folders.entry(folder).or_insert_with(is_real)
        })
    }

    /// The mode of a regular file. Where the file system cannot be trusted, the index's stands.
    fn mode(&mut self, file: &Metadata, indexed: Option<Entry>) -> Result<Mode> {
        let on_disk = if file.mode() & 0o100 == 0 { Mode::FILE } else { Mode::EXECUTABLE };
        let indexed = indexed.map(|entry| entry.mode);
        if indexed == Some(Mode::SYMLINK) && !self.is_on("core.symlinks")? {
            return Ok(Mode::SYMLINK);
        }
        let before = indexed.filter(|mode| mode.is_file()).unwrap_or(Mode::FILE);
        Ok(if on_disk == before || self.is_on("core.fileMode")? { on_disk } else { before })
    }

    /// A setting that is on by default.
    fn is_on(&mut self, name: &'static str) -> Result<bool> {
        if let Some(&known) = self.settings.get(name) {
            return Ok(known);
        }
        let value = self.repo.git("config").args(["--bool", "--get", name]).ask()?;
        Ok(*self.settings.entry(name).or_insert(value.is_none_or(|value| value != b"false\n")))
    }

    /// Whether Git might store other bytes than the file's.
    fn is_converted(&self, file: &RawFile<'_>, conversion: Conversion) -> Result<bool> {
        let RawFile { traits, indexed, .. } = file;
        Ok(match conversion.endings() {
            _ if !traits.has_crlf => conversion.filtered,
            Endings::Normalised => true,
            Endings::Guessed if !traits.has_nul => !self.is_crlf_text(*indexed)?,
            Endings::Guessed | Endings::Kept => conversion.filtered,
        })
    }

    /// `git add` keeps CRLF where the index has it. `git hash-object` reads no index, and would
    /// hide an edit to the line endings of such a file.
    fn is_crlf_text(&self, indexed: Option<Entry>) -> Result<bool> {
        let Some(entry) = indexed else { return Ok(false) };
        let blob = self.repo.objects().read("blob", entry.id)?;
        // Where the clone lacks the blob, the file's own bytes are what cannot hide an edit.
        Ok(blob.is_none_or(|blob| memmem::find(&blob, b"\r\n").is_some() && !is_binary(&blob)))
    }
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

fn hash_file(path: &Path, format: Format, buffer: &mut [u8]) -> io::Result<(Id, Traits)> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let (mut hasher, mut traits) = (format.hasher("blob", size), Traits::default());
    // A file that shrinks meanwhile gets an id that no content has, and so matches nothing.
    let mut file = file.take(size);
    loop {
        match file.read(buffer) {
            Ok(0) => return Ok((hasher.finish(), traits)),
            Ok(length) => {
                hasher.update(&buffer[..length]);
                traits.update(&buffer[..length]);
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

fn hash_through_git(repo: &Repository, files: &[RawFile<'_>]) -> Result<Vec<Id>> {
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let input: Vec<u8> =
        files.iter().flat_map(|file| quoted(file.path).into_iter().chain([b'\n'])).collect();
    let output = repo.git("hash-object").arg("--stdin-paths").spawn()?.finish(&input)?;
    let ids: Option<Vec<Id>> = records(&output, b'\n').map(Id::from_hex).collect();
    ids.filter(|ids| ids.len() == files.len()).ok_or_else(|| Error::garbled("hash-object"))
}

/// Files come and go while we look, and one that is gone is no failure.
fn unless_gone<T>(result: io::Result<T>, path: &Path) -> Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        other => other.map(Some).map_err(Error::io(path)),
    }
}
