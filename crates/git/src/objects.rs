//! Reads objects: through `git2` where it can, and through `git cat-file` where it cannot.

use std::collections::HashMap;
use std::io::{self, BufRead as _, BufReader, Read as _, Write as _};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, ChildStdout};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wtk_model::Commit;

use crate::id::{Format, Id};
use crate::process::{Git, Running, split_once};
use crate::tree::Tree;
use crate::{Error, Result};

/// A repository's objects, and the trees that exist only in our memory.
pub(crate) struct Objects {
    pub(crate) format: Format,
    root: PathBuf,
    odb: Option<git2::Odb<'static>>,
    cat_file: Mutex<Option<CatFile>>,
    trees: Mutex<HashMap<Id, Arc<Tree>>>,
}

/// The parts of a commit that we use.
pub(crate) struct CommitObject {
    pub(crate) id: Id,
    pub(crate) tree: Id,
    pub(crate) parents: Vec<Id>,
    /// Who wrote it and when, which an amend and a rebase both keep.
    pub(crate) author: String,
    pub(crate) subject: String,
}

impl Objects {
    pub(crate) fn open(root: &Path, common_dir: &Path) -> Self {
        let format = git2::Config::open(&common_dir.join("config"))
            .and_then(|config| config.get_string("extensions.objectformat"));
        let format =
            if format.is_ok_and(|name| name == "sha256") { Format::Sha256 } else { Format::Sha1 };
        Self {
            format,
            root: root.to_owned(),
            odb: if format == Format::Sha1 { open_odb(common_dir) } else { None },
            cat_file: Mutex::default(),
            trees: Mutex::new([(format.hash("tree", b""), Arc::default())].into()),
        }
    }

    /// The content of an object, if this clone has it and it is of that kind.
    pub(crate) fn read(&self, kind: &str, id: Id) -> Result<Option<Vec<u8>>> {
        if id.as_bytes().len() != self.format.id_bytes() {
            return Ok(None);
        }
        if let Some(odb) = &self.odb {
            match git2::Oid::from_bytes(id.as_bytes()).and_then(|id| odb.read(id)) {
                Ok(found) if found.kind().str() == kind => return Ok(Some(found.data().into())),
                Ok(_) => return Ok(None),
                Err(error) if error.code() == git2::ErrorCode::NotFound => return Ok(None),
                Err(_) => {}
            }
        }
        let mut slot = lock(&self.cat_file);
        let mut cat_file = slot.take().map_or_else(|| CatFile::start(&self.root), Ok)?;
        let found = cat_file
            .read(kind, id)
            .map_err(|error| Error::Git { command: "cat-file", reason: error.to_string() })?;
        *slot = Some(cat_file);
        Ok(found)
    }

    /// The objects whose ids start with these digits; none if only `git` can tell.
    pub(crate) fn starting_with(&self, hex: &str) -> Option<Vec<Id>> {
        match self.odb.as_ref()?.exists_prefix(hex.parse().ok()?, hex.len()) {
            Ok(id) => Some(vec![Id::from_bytes(id.as_bytes())?]),
            Err(error) if error.code() == git2::ErrorCode::NotFound => Some(Vec::new()),
            Err(_) => None,
        }
    }

    pub(crate) fn commit(&self, id: Id) -> Result<CommitObject> {
        self.read("commit", id)?
            .and_then(|data| CommitObject::parse(id, &data))
            .ok_or_else(|| Error::MissingObject(id.into()))
    }

    /// The tree of a commit, or the empty tree before the first commit.
    pub(crate) fn tree_of(&self, commit: Option<Id>) -> Result<Id> {
        commit.map_or_else(|| Ok(self.empty_tree()), |commit| Ok(self.commit(commit)?.tree))
    }

    pub(crate) fn empty_tree(&self) -> Id {
        self.format.hash("tree", b"")
    }

    /// Reads a tree, and keeps it for the next time.
    pub(crate) fn tree(&self, id: Id) -> Result<Arc<Tree>> {
        let tree = self.tree_in_passing(id)?;
        lock(&self.trees).entry(id).or_insert_with(|| Arc::clone(&tree));
        Ok(tree)
    }

    /// Reads a tree without keeping it, so that a walk of the whole repository holds little.
    pub(crate) fn tree_in_passing(&self, id: Id) -> Result<Arc<Tree>> {
        if let Some(tree) = lock(&self.trees).get(&id) {
            return Ok(Arc::clone(tree));
        }
        self.read("tree", id)?
            .and_then(|data| Tree::parse(data, self.format))
            .map(Arc::new)
            .ok_or_else(|| Error::MissingObject(id.into()))
    }

    /// Makes a tree readable as if Git had it, and gives the id that it would have.
    pub(crate) fn imagine(&self, data: Vec<u8>) -> Id {
        let id = self.format.hash("tree", &data);
        if let Some(tree) = Tree::parse(data, self.format) {
            lock(&self.trees).insert(id, Arc::new(tree));
        }
        id
    }
}

/// Opens the object database alone. A whole `git2::Repository` would read every config file, and
/// refuse a repository for the form of its refs.
fn open_odb(common_dir: &Path) -> Option<git2::Odb<'static>> {
    // Git does not hash what it reads either, and zlib's checksum already catches damage.
    git2::opts::strict_hash_verification(false);
    let odb = git2::Odb::new().ok()?;
    odb.add_disk_alternate(common_dir.join("objects").to_str()?).ok()?;
    Some(odb)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl CommitObject {
    fn parse(id: Id, data: &[u8]) -> Option<Self> {
        let mut lines = data.split(|&byte| byte == b'\n');
        let tree = Id::from_hex(lines.next()?.strip_prefix(b"tree ")?)?;
        let (mut parents, mut author) = (Vec::new(), String::new());
        for header in lines.by_ref().take_while(|line| !line.is_empty()) {
            match split_once(header, b' ') {
                Some((b"parent", id)) => parents.push(Id::from_hex(id)?),
                Some((b"author", who)) => author = String::from_utf8_lossy(who).into_owned(),
                _ => {}
            }
        }
        let subject = lines.map(<[u8]>::trim_ascii).find(|line| !line.is_empty());
        let subject = String::from_utf8_lossy(subject.unwrap_or_default()).into_owned();
        Some(Self { id, tree, parents, author, subject })
    }
}

impl From<CommitObject> for Commit {
    fn from(commit: CommitObject) -> Self {
        Self { id: commit.id.into(), subject: commit.subject }
    }
}

/// A `git cat-file --batch` that stays up to answer one question after another.
struct CatFile {
    questions: ChildStdin,
    answers: BufReader<ChildStdout>,
    _process: Running,
}

impl CatFile {
    fn start(root: &Path) -> Result<Self> {
        let mut process = Git::local(root, "cat-file").arg("--batch").without_warnings().spawn()?;
        let (questions, answers) = process.pipes().ok_or_else(|| Error::garbled("cat-file"))?;
        Ok(Self { questions, answers: BufReader::new(answers), _process: process })
    }

    fn read(&mut self, kind: &str, id: Id) -> io::Result<Option<Vec<u8>>> {
        self.questions.write_all(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        match header.split_whitespace().collect::<Vec<_>>()[..] {
            [_, "missing"] => Ok(None),
            [_, found, size] => {
                let mut data = vec![0; size.parse().map_err(io::Error::other)?];
                self.answers.read_exact(&mut data)?;
                self.answers.skip_until(b'\n')?;
                Ok((found == kind).then_some(data))
            }
            _ => Err(io::Error::other(format!("it gave no answer for {id}"))),
        }
    }
}
