//! Answers questions about commits and tracked files.

use std::collections::{HashMap, HashSet};

use wtk_model::{Blob, Commit, ObjectId, RepoPath};

use crate::error::if_present;
use crate::id::{Id, Mode};
use crate::process::{Git, records};
use crate::{Error, Repository, Result};

/// How a path left HEAD's history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Removal {
    /// The commit that removed it.
    pub removed_by: Commit,
    /// That commit's parent, which still has it.
    pub last_in: ObjectId,
}

impl Repository {
    /// The one commit whose id starts with these digits. No branch or tag can stand in for it.
    pub fn resolve(&self, hex_prefix: &str) -> Result<Option<ObjectId>> {
        let objects = self.objects();
        let lengths = 4..=objects.format.id_bytes() * 2;
        if !lengths.contains(&hex_prefix.len())
            || !hex_prefix.bytes().all(|b| b.is_ascii_hexdigit())
        {
            return Ok(None);
        }
        let candidates = match objects.starting_with(hex_prefix) {
            Some(candidates) => candidates,
            None => ids(self.git("rev-parse").arg(format!("--disambiguate={hex_prefix}")))?,
        };
        let mut commits = Vec::new();
        for id in candidates {
            commits.extend(objects.read("commit", id)?.map(|_| id));
        }
        Ok(if let [only] = commits[..] { Some(only.into()) } else { None })
    }

    /// The bytes of a file in a commit; none if it is not there, or this clone lacks them.
    pub fn read_at(&self, commit: &ObjectId, path: &RepoPath) -> Result<Option<Vec<u8>>> {
        let objects = self.objects();
        let entry = objects.commit(commit.into());
        let entry = entry.and_then(|commit| objects.lookup(commit.tree, &path.to_bytes()));
        match if_present(entry)?.flatten() {
            Some(entry) if entry.mode != Mode::SUBMODULE => objects.read("blob", entry.id),
            _ => Ok(None),
        }
    }

    /// The paths that differ between two commits, planning files among them, in order.
    pub fn paths_between(&self, old: &ObjectId, new: &ObjectId) -> Result<Vec<RepoPath>> {
        let objects = self.objects();
        let (old, new) = (objects.commit(old.into())?, objects.commit(new.into())?);
        let mut paths = Vec::new();
        objects.diff(old.tree, new.tree, |file| paths.push(RepoPath::new(file.path)))?;
        paths.sort();
        Ok(paths)
    }

    /// Up to `limit` commits of HEAD that changed a file or folder, newest first.
    pub fn commits_touching(&self, path: &RepoPath, limit: usize) -> Result<Vec<ObjectId>> {
        let limit = i32::try_from(limit).unwrap_or(i32::MAX);
        let git = self.walk_from_head().arg(format!("--max-count={limit}"));
        Ok(ids(git.paths([path.to_bytes()]))?.into_iter().map(Into::into).collect())
    }

    /// When a commit of HEAD last changed each of `paths`, in seconds since 1970, if one has since
    /// the second `since`.
    pub fn last_changed(&self, paths: &[&RepoPath], since: i64) -> Result<HashMap<RepoPath, i64>> {
        self.times_of_changes(paths, &[&format!("--max-age={}", since.max(0))])
    }

    /// The same for each file in `folders`, as far as the latest `commits` of any kind tell.
    pub fn lately_changed(
        &self,
        folders: &[&RepoPath],
        commits: usize,
    ) -> Result<HashMap<RepoPath, i64>> {
        self.times_of_changes(folders, &["--sparse", &format!("--max-count={commits}")])
    }

    fn times_of_changes(
        &self,
        paths: &[&RepoPath],
        bounds: &[&str],
    ) -> Result<HashMap<RepoPath, i64>> {
        let mut changed = HashMap::new();
        if paths.is_empty() || self.head()?.is_none() {
            return Ok(changed);
        }
        let options =
            ["-z", "--format=/%ct", "--name-only", "--no-renames", "--no-show-signature", "--root"];
        let git = self.git("log").args(options).args(bounds);
        let output = git.paths(paths.iter().map(|path| path.to_bytes())).run()?;
        let mut time = 0;
        for record in records(&output, 0).map(|it| it.strip_prefix(b"\n").unwrap_or(it)) {
            // No path starts with a slash.
            match record.strip_prefix(b"/") {
                Some(seconds) => time = String::from_utf8_lossy(seconds).parse().unwrap_or(0),
                None => _ = changed.entry(RepoPath::new(record)).or_insert(time),
            }
        }
        Ok(changed)
    }

    /// What HEAD has at `path`.
    pub fn committed(&self, path: &RepoPath) -> Result<Option<Blob>> {
        let tree = self.objects().tree_of(self.head()?.as_ref().map(Id::from))?;
        Ok(self.objects().lookup(tree, &path.to_bytes())?.map(Into::into))
    }

    /// The newest commit of HEAD that removed a file or folder.
    pub fn removal(&self, path: &RepoPath) -> Result<Option<Removal>> {
        let objects = self.objects();
        let path = path.to_bytes();
        let folder = [&path[..], b"/"].concat();
        let has_it = |commit| -> Result<bool> {
            let tree = objects.commit(commit)?.tree;
            Ok(objects.lookup(tree, &path)?.is_some() || objects.lookup(tree, &folder)?.is_some())
        };
        // Only the full history shows a file that came and went on a branch that was merged.
        for scope in ["--max-count=1", "--full-history"] {
            for id in ids(self.walk_from_head().arg(scope).paths([&path]))? {
                if has_it(id)? {
                    continue;
                }
                let commit = objects.commit(id)?;
                for &parent in &commit.parents {
                    if has_it(parent)? {
                        let last_in = parent.into();
                        return Ok(Some(Removal { removed_by: commit.into(), last_in }));
                    }
                }
            }
        }
        Ok(None)
    }

    /// The files on disk under a path that are tracked or not ignored, in order.
    pub fn files_under(&self, path: &RepoPath) -> Result<Vec<RepoPath>> {
        let mut files = self.list(path, &["--cached", "--others", "--exclude-standard"])?;
        files.retain(|file| {
            self.file(&file.to_bytes()).symlink_metadata().is_ok_and(|found| !found.is_dir())
        });
        Ok(files)
    }

    /// The files under a path that the index has, in order.
    pub fn tracked_under(&self, path: &RepoPath) -> Result<Vec<RepoPath>> {
        self.list(path, &["--cached"])
    }

    /// Whether `git add` would pass over the path. A tracked file is never ignored.
    pub fn is_ignored(&self, path: &RepoPath) -> Result<bool> {
        Ok(!self.ignored([&*path.to_bytes()])?.is_empty())
    }

    /// Those of `paths` that `git add` would pass over.
    ///
    /// Beyond a symbolic link or inside another repository, the answer is that for the link or the
    /// repository.
    pub(crate) fn ignored<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a [u8]>,
    ) -> Result<HashSet<Vec<u8>>> {
        let question = |path: &'a [u8]| {
            let mut folders = memchr::memchr_iter(b'/', path).map(|end| &path[..end]);
            let border = folders.find(|folder| {
                let folder = self.file(folder);
                folder.is_symlink() || folder.join(".git").exists()
            });
            // The `./` keeps a leading colon from being read as pathspec magic.
            (path, [b"./", border.unwrap_or(path)].concat())
        };
        let asked: Vec<_> = paths.into_iter().map(question).collect();
        if asked.is_empty() {
            return Ok(HashSet::new());
        }
        let input: Vec<u8> =
            asked.iter().flat_map(|(_, it)| it.iter().copied().chain([0])).collect();
        let output = self.git("check-ignore").args(["-z", "--stdin"]).spawn()?.answer(&input)?;
        let output = output.unwrap_or_default();
        let ignored: HashSet<&[u8]> = records(&output, 0).collect();
        let fitting = asked.iter().filter(|(_, question)| ignored.contains(question.as_slice()));
        Ok(fitting.map(|(path, _)| path.to_vec()).collect())
    }

    /// How many commits of HEAD no remote-tracking ref has.
    pub fn unpushed(&self) -> Result<usize> {
        let output = self.walk_from_head().args(["--count", "--not", "--remotes", "--"]).run()?;
        String::from_utf8_lossy(&output).trim().parse().map_err(|_| Error::garbled("rev-list"))
    }

    /// The commit that a ref names, if it exists.
    pub(crate) fn commit_named(&self, name: &str) -> Result<Option<Id>> {
        let id = self.git("rev-parse").args(["--quiet", "--verify", name]).ask()?;
        Ok(id.and_then(|id| Id::from_hex(&id)))
    }

    /// A walk that is empty before the first commit.
    fn walk_from_head(&self) -> Git {
        self.git("rev-list").args(["--ignore-missing", "HEAD"])
    }

    fn list(&self, path: &RepoPath, which: &[&str]) -> Result<Vec<RepoPath>> {
        let output = self.git("ls-files").arg("-z").args(which).paths([path.to_bytes()]).run()?;
        let mut files: Vec<_> = records(&output, 0).map(RepoPath::new).collect();
        files.sort();
        files.dedup();
        Ok(files)
    }
}

/// Runs a command that prints one id on each line.
pub(crate) fn ids(git: Git) -> Result<Vec<Id>> {
    let ids: Option<_> = records(&git.run()?, b'\n').map(Id::from_hex).collect();
    ids.ok_or_else(|| Error::garbled("rev-list"))
}
