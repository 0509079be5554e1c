//! Puts together what the checkout holds now.

use std::collections::BTreeMap;

use wtk_model::{Blob, Change, Checkout, Content, RepoPath};

use crate::attributes::Attributes;
use crate::cache::Cache;
use crate::id::{Id, Mode, TreeEntry};
use crate::index::IndexScan;
use crate::index_copy::IndexCopy;
use crate::planning::{TreeWithFolders, folder_of};
use crate::process::Running;
use crate::status::{ContentSource, Status, Suspect};
use crate::tree_walk::Edits;
use crate::untracked::Listing;
use crate::{Planning, Repository, Result, worktree};

/// A look at the checkout that is under way. Dropping it ends its processes.
#[derive(Debug)]
#[must_use = "an observation tells nothing until it is finished"]
pub struct Observation {
    status: Running,
    index_copy: Option<IndexCopy>,
    listing: Listing,
}

/// The parts of a [`Checkout`] that come from its files.
pub(crate) struct Seen {
    pub(crate) content: Content,
    staged: BTreeMap<RepoPath, Blob>,
    planning: Vec<RepoPath>,
    projects: Vec<RepoPath>,
    unreadable: Vec<RepoPath>,
}

impl Repository {
    /// Starts `git status` and returns at once, so that the caller's work overlaps it.
    pub fn observe(&self) -> Result<Observation> {
        Observation::start(self, self.cache.as_ref().and_then(|cache| cache.index_copy(self)))
    }
}

impl Observation {
    fn start(repo: &Repository, index_copy: Option<IndexCopy>) -> Result<Self> {
        let listing = repo.cache.as_ref().map(Cache::listing).unwrap_or_default();
        let status = Status::start(repo, index_copy.as_ref().map(IndexCopy::path), listing)?;
        Ok(Self { status, index_copy, listing })
    }

    /// Waits for Git, and gives the state of `repo`, which began this observation.
    pub fn finish(self, repo: &Repository, planning: &Planning) -> Result<Checkout> {
        let (place, branch, operation) = (repo.place(), repo.branch()?, repo.operation()?);
        let Seen { content, staged, planning, projects, unreadable } = self.see(repo, planning)?;
        Ok(Checkout { place, branch, content, staged, planning, projects, unreadable, operation })
    }

    pub(crate) fn see(self, repo: &Repository, planning: &Planning) -> Result<Seen> {
        let (Status { head, paths: mut suspects, .. }, scan, attributes) = self.wait(repo)?;
        let objects = repo.objects();
        let tree = objects.tree_of(head)?;

        // Every path of HEAD is in the index or in the status, so no tree need be searched.
        let mut folders = scan.planning;
        let mut plans = Vec::new();
        suspects.retain(|path, suspect| {
            let mode = if folder_of(path, Some(Mode::SUBMODULE)) == Some(path) {
                mode_of_namesake(repo, tree, path, suspect.indexed)
            } else {
                None
            };
            folders.note(path, mode);
            let is_code = !planning.covers(path, mode);
            if !is_code {
                plans.push(RepoPath::new(path));
            }
            is_code
        });
        for (path, entry) in scan.unwatched {
            if !planning.covers(&path, Some(entry.mode)) {
                suspects
                    .insert(path, Suspect { indexed: Some(entry), source: ContentSource::Disk });
            }
        }

        let (mut found, unreadable) = worktree::read(repo, &suspects, attributes, planning)?;
        let displaced = displaced(repo, tree, &found, planning)?;
        found.extend(displaced.iter().map(|path| (path.as_slice(), None)));

        let (mut changes, mut edits, mut staged) = (Vec::new(), Edits::new(), BTreeMap::new());
        for (path, work) in found {
            let base = objects.lookup(tree, path)?;
            if work != base {
                edits.insert(path, work);
                let indexed = suspects.get(path).and_then(|suspect| suspect.indexed);
                if let Some(entry) = indexed.filter(|_| indexed != base && indexed != work) {
                    staged.insert(RepoPath::new(path), entry.into());
                }
                let (base, work) = (base.map(Into::into), work.map(Into::into));
                changes.push(Change { path: RepoPath::new(path), base, work });
            }
        }
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        plans.sort();
        let projects = folders.parents();
        let fingerprint = repo.fingerprint(TreeWithFolders { tree, folders }, edits, planning)?;
        let content = Content { head: head.map(Into::into), fingerprint, changes, unlisted: 0 };
        Ok(Seen { content, staged, planning: plans, projects, unreadable })
    }

    /// Does all that needs no status, and then waits for it.
    fn wait(self, repo: &Repository) -> Result<(Status, IndexScan, Attributes)> {
        let index =
            self.index_copy.as_ref().map_or_else(|| repo.index(), |copy| copy.path().to_owned());
        let scan = IndexScan::of(repo, &index)?;
        let attributes = Attributes::start(repo, &scan)?;
        let touched = repo.cache.as_ref().map(|cache| (cache, scan.sample.touched(repo)));
        read_ahead(repo, &scan);

        if let Some(cache) = repo.cache.as_ref().filter(|_| scan.listing != self.listing) {
            cache.prefer(scan.listing);
        }

        let status = Status::finish(repo, self.status, self.listing);
        if self.index_copy.is_some_and(|copy| !copy.confirm(repo, status.is_ok())) {
            return Self::start(repo, None)?.wait(repo);
        }
        let status = status?;
        if let Some((cache, touched)) = touched
            && touched.are_costly(|path| status.paths.contains_key(path))
            && !scan.is_sparse
        {
            cache.refresh_index(repo);
        }
        Ok((status, scan, attributes))
    }
}

/// The paths whose folder is now a file or a link.
///
/// `git status` leaves them out if the link is a loop, or if they are marked skip-worktree.
fn displaced(
    repo: &Repository,
    tree: Id,
    found: &Edits<'_>,
    planning: &Planning,
) -> Result<Vec<Vec<u8>>> {
    let objects = repo.objects();
    let mut paths = Vec::new();
    for (path, _) in found.iter().filter(|(_, entry)| entry.is_some()) {
        let folder = [path, &b"/"[..]].concat();
        let listed = found.range(folder.as_slice()..).map(|(path, _)| *path);
        paths.extend(listed.take_while(|path| path.starts_with(&folder)).map(<[u8]>::to_vec));
        if let Some(old) = objects.lookup(tree, &folder)? {
            objects.diff(old.id, objects.empty_tree(), |file| {
                let path = [&folder, file.path].concat();
                if !planning.covers(&path, file.old.map(|old| old.mode)) {
                    paths.push(path);
                }
            })?;
        }
    }
    Ok(paths)
}

/// The mode of something that is named like a planning folder. It is one if it is a repository,
/// and code if it is a file or a link.
fn mode_of_namesake(
    repo: &Repository,
    tree: Id,
    path: &[u8],
    indexed: Option<TreeEntry>,
) -> Option<Mode> {
    let known = repo.objects().lookup(tree, path).ok().flatten().or(indexed);
    match repo.file(path).symlink_metadata() {
        Ok(found) if !found.is_dir() => None,
        _ if known.is_some() => known.map(|entry| entry.mode),
        found => found.ok().map(|_| Mode::SUBMODULE),
    }
}

/// Loads the trees that the fingerprint will need. Only a guess at HEAD is needed for that.
fn read_ahead(repo: &Repository, scan: &IndexScan) -> Option<Id> {
    let objects = repo.objects();
    let tree = objects.commit(repo.head_in_files()?).ok()?.tree;
    objects.edit(tree, scan.planning.iter().map(|folder| (folder, None)).collect()).ok()
}
