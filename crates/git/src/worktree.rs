//! Works out what `git add` would store for a path, without storing it.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read as _};
use std::path::Path;

use memchr::memchr_iter;
use wtk_model::RepoPath;
use wtk_platform::path;
use wtk_platform::permissions::is_executable_by_owner;

use crate::attributes::Attributes;
use crate::convert::{self, ContentTraits, RawFile};
use crate::fingerprint::nested_id;
use crate::id::{Format, Mode, TreeEntry};
use crate::large_files::{Hashed, LargeFiles};
use crate::status::{ContentSource, Suspect};
use crate::tree_walk::Edits;
use crate::{Error, Planning, Repository, Result};

/// What each of the `suspects` holds now, and which of them may not be read.
pub(crate) fn read<'a>(
    repo: &'a Repository,
    suspects: &'a BTreeMap<Vec<u8>, Suspect>,
    attributes: Attributes,
    planning: &'a Planning,
) -> Result<(Edits<'a>, Vec<RepoPath>)> {
    let mut reader = Reader {
        repo,
        planning,
        folders: HashMap::new(),
        settings: HashMap::new(),
        unreadable: Vec::new(),
        large: LargeFiles::new(repo.cache.as_ref()),
        buffer: vec![0; 64 << 10],
    };
    let (mut found, mut files) = (Edits::new(), Vec::new());
    for (path, &suspect) in suspects {
        match reader.look(path, suspect)? {
            Found::Entry(entry) => drop(found.insert(path, entry)),
            Found::File(file) => files.push(file),
        }
    }

    reader.large.keep();

    found.extend(
        convert::apply(repo, files, attributes)?
            .into_iter()
            .map(|(path, entry)| (path, Some(entry))),
    );
    Ok((found, reader.unreadable))
}

enum Found<'a> {
    Entry(Option<TreeEntry>),
    File(RawFile<'a>),
}

struct Reader<'a> {
    repo: &'a Repository,
    planning: &'a Planning,
    /// Whether each path seen so far is a real folder, and not a link to one.
    folders: HashMap<&'a [u8], bool>,
    settings: HashMap<&'static str, bool>,
    unreadable: Vec<RepoPath>,
    large: LargeFiles<'a>,
    buffer: Vec<u8>,
}

impl<'a> Reader<'a> {
    fn look(&mut self, path: &'a [u8], Suspect { indexed, source }: Suspect) -> Result<Found<'a>> {
        if source == ContentSource::Index {
            return Ok(Found::Entry(indexed));
        }
        let absent = Found::Entry(None);
        if !self.is_reachable(path) {
            return Ok(absent);
        }
        let file = self.repo.file(path);
        let Some(metadata) = unless_gone(file.symlink_metadata(), &file)? else {
            return Ok(absent);
        };
        let format = self.repo.objects().format;
        let entry = if metadata.is_file() {
            let mode = self.mode(&metadata, indexed)?;
            let hashed =
                self.large.get((path, &metadata), || hash_file(&file, format, &mut self.buffer));
            if hashed.as_ref().is_err_and(|error| error.kind() == ErrorKind::PermissionDenied) {
                self.unreadable.push(RepoPath::new(path));
                let outside = format!("{} {:?}", metadata.len(), metadata.modified().ok());
                let id = format.hash("unreadable", outside.as_bytes());
                return Ok(Found::Entry(Some(TreeEntry { mode, id })));
            }
            let Some((id, traits)) = unless_gone(hashed, &file)? else { return Ok(absent) };
            return Ok(Found::File(RawFile { path, raw: TreeEntry { mode, id }, indexed, traits }));
        } else if metadata.is_symlink() {
            unless_gone(fs::read_link(&file), &file)?.map(|target| TreeEntry {
                mode: Mode::SYMLINK,
                id: format.hash("blob", path::to_bytes(&target)),
            })
        } else if let Some(nested) = Repository::rooted_at(&file)? {
            let seen = nested.observe()?.see(&nested, &self.planning.inside(path))?;
            Some(TreeEntry { mode: Mode::SUBMODULE, id: nested_id(&seen.content, format) })
        } else {
            // A submodule that is not checked out is a plain folder.
            indexed.filter(|entry| entry.mode == Mode::SUBMODULE)
        };
        Ok(Found::Entry(entry))
    }

    /// Whether only real folders lead to `path`. To Git, nothing lies beyond a symbolic link.
    fn is_reachable(&mut self, path: &'a [u8]) -> bool {
        memchr_iter(b'/', path).all(|end| {
            let folder = &path[..end];
            let is_real = || self.repo.file(folder).symlink_metadata().is_ok_and(|it| it.is_dir());
            *self.folders.entry(folder).or_insert_with(is_real)
        })
    }

    /// The mode of a regular file. Where the file system cannot be trusted, the index's stands.
    fn mode(&mut self, file: &Metadata, indexed: Option<TreeEntry>) -> Result<Mode> {
        let on_disk = if is_executable_by_owner(file) { Mode::EXECUTABLE } else { Mode::FILE };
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
}

fn hash_file(path: &Path, format: Format, buffer: &mut [u8]) -> io::Result<Hashed> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let (mut hasher, mut traits) = (format.hasher("blob", size), ContentTraits::default());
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

/// Files come and go while we look, and one that is gone is no failure.
fn unless_gone<T>(result: io::Result<T>, path: &Path) -> Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        other => other.map(Some).map_err(Error::io(path)),
    }
}
