//! Finds a checkout, and answers what its files alone can tell.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fmt, fs};

use wtk_platform::path;

use crate::cache::Cache;
use crate::objects::Objects;
use crate::planning::TreeWithFolders;
use crate::process::Git;
use crate::walked::Walked;
use crate::{Error, Result, is_jj_workspace};

/// One checkout of a Git repository. Nothing is read until it is asked for.
pub struct Repository {
    root: PathBuf,
    git_dir: PathBuf,
    /// What the repository's worktrees share.
    pub(crate) common_dir: PathBuf,
    pub(crate) cache: Option<Cache>,
    /// The first tree that was fingerprinted.
    pub(crate) first_tree: OnceLock<TreeWithFolders>,
    pub(crate) walked: Walked,
    pub(crate) packed_refs: OnceLock<Vec<u8>>,
    objects: OnceLock<Objects>,
}

impl Repository {
    /// Finds the checkout that holds `dir`, without starting a process.
    ///
    /// The folder alone decides. `GIT_DIR` and `GIT_INDEX_FILE` are ignored, since inside a Git
    /// hook they may name another repository or a half-made commit.
    pub fn discover(dir: impl AsRef<Path>) -> Result<Option<Self>> {
        let dir = dir.as_ref();
        let dir = dir.canonicalize().map_err(Error::io(dir))?;
        let ceilings: Vec<PathBuf> = env::var_os("GIT_CEILING_DIRECTORIES")
            .iter()
            .flat_map(env::split_paths)
            .filter(|ceiling| ceiling.is_absolute())
            .filter_map(|ceiling| ceiling.canonicalize().ok())
            .collect();
        let is_ceiling = |folder: &Path| folder != dir && ceilings.iter().any(|top| top == folder);
        // The files of a jj workspace are not those of a checkout around it.
        dir.ancestors()
            .take_while(|folder| !is_ceiling(folder) && !is_jj_workspace(folder))
            .find_map(|folder| Self::rooted_at(folder).transpose())
            .transpose()
    }

    /// Opens the checkout whose root is exactly `root`.
    pub(crate) fn rooted_at(root: &Path) -> Result<Option<Self>> {
        let dot_git = root.join(".git");
        let git_dir = if dot_git.is_file() {
            follow(&dot_git, "gitdir: ")
                .filter(|target| has_head(target))
                .ok_or(Error::BrokenLink(dot_git))?
        } else if has_head(&dot_git) {
            dot_git
        } else {
            return Ok(None);
        };
        Ok(Some(Self {
            root: root.to_owned(),
            common_dir: follow(&git_dir.join("commondir"), "").unwrap_or_else(|| git_dir.clone()),
            git_dir,
            cache: None,
            first_tree: OnceLock::new(),
            walked: Walked::default(),
            packed_refs: OnceLock::new(),
            objects: OnceLock::new(),
        }))
    }

    /// Names a folder in which costly answers may be kept.
    ///
    /// It may be absent or read-only. It is never created, and is written only after slow work.
    pub fn with_cache(self, dir: impl Into<PathBuf>) -> Self {
        Self { cache: std::path::absolute(dir.into()).ok().map(Cache::new), ..self }
    }

    /// The checkout's top folder, with symbolic links resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The Git directory of this checkout; a linked worktree has its own.
    pub fn git_dir(&self) -> &Path {
        &self.git_dir
    }

    /// The Git directory that all worktrees of the repository share.
    pub fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    /// The current branch; none when HEAD is detached.
    pub fn branch(&self) -> Result<Option<String>> {
        let file = self.git_dir.join("HEAD");
        let target = if self.has_reftable() || file.is_symlink() {
            self.git("symbolic-ref").args(["--quiet", "HEAD"]).ask()?
        } else {
            let head = fs::read(&file).map_err(Error::io(&file))?;
            head.strip_prefix(b"ref:").map(<[u8]>::to_vec)
        };
        Ok(target.and_then(|target| {
            let name = target.trim_ascii().strip_prefix(b"refs/heads/")?;
            Some(String::from_utf8_lossy(name).into_owned())
        }))
    }

    /// The roots of the repository's checkouts that still exist, this one among them, in order.
    pub fn worktrees(&self) -> Vec<PathBuf> {
        let linked = fs::read_dir(self.common_dir.join("worktrees")).into_iter().flatten();
        let mut roots: Vec<PathBuf> = linked
            .filter_map(|entry| follow(&entry.ok()?.path().join("gitdir"), ""))
            .chain([self.common_dir.clone()])
            .filter(|dot_git| dot_git.ends_with(".git"))
            .filter_map(|dot_git| dot_git.parent().map(Path::to_owned))
            .chain([self.root.clone()])
            .collect();
        roots.sort();
        roots.dedup();
        roots
    }

    /// The roots of the linked worktrees that Git still lists, and that are not there.
    pub fn gone_worktrees(&self) -> Vec<PathBuf> {
        let linked =
            fs::read_dir(self.common_dir.join("worktrees")).into_iter().flatten().flatten();
        let links = linked
            .map(|entry| entry.path().join("gitdir"))
            .filter(|link| follow(link, "").is_none());
        let root = |link: PathBuf| {
            let dot_git =
                link.parent()?.join(path::from_bytes(fs::read(&link).ok()?.trim_ascii_end()));
            dot_git.parent().map(Path::to_owned)
        };
        links.filter_map(root).collect()
    }

    /// The version of the `git` program, such as `2.47.3`.
    pub fn version(&self) -> Result<String> {
        let output = self.git("version").run()?;
        Ok(String::from_utf8_lossy(&output).trim().trim_start_matches("git version ").to_owned())
    }

    pub(crate) fn has_reftable(&self) -> bool {
        self.common_dir.join("reftable").is_dir()
    }

    pub(crate) fn git(&self, subcommand: &'static str) -> Git {
        Git::local(&self.root, subcommand)
    }

    pub(crate) fn objects(&self) -> &Objects {
        self.objects.get_or_init(|| Objects::open(&self.root, &self.common_dir))
    }

    pub(crate) fn index(&self) -> PathBuf {
        self.git_dir.join("index")
    }

    /// Where a path from the root is on disk.
    pub(crate) fn file(&self, path: &[u8]) -> PathBuf {
        self.root.join(path::from_bytes(path))
    }
}

impl fmt::Debug for Repository {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Repository").field("root", &self.root).finish_non_exhaustive()
    }
}

fn has_head(git_dir: &Path) -> bool {
    git_dir.join("HEAD").symlink_metadata().is_ok()
}

/// Reads a file that names a path after `prefix`, perhaps from the file's own folder.
fn follow(file: &Path, prefix: &str) -> Option<PathBuf> {
    let text = fs::read(file).ok()?;
    let target = text.strip_prefix(prefix.as_bytes())?.trim_ascii_end();
    file.parent()?.join(path::from_bytes(target)).canonicalize().ok()
}
