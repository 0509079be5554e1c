//! The fingerprint: the id of the tree that `git add -A` would make, less the planning files.
//!
//! Records store it, so this definition must never change. It departs from Git's tree only where
//! Git would miss an edit:
//!
//! - A file that is marked assume-unchanged counts as it is on disk. So does a file that is marked
//!   skip-worktree, if it is there.
//! - A submodule or nested repository with uncommitted code has the id given by [`nested_id`] in
//!   place of its commit's.
//! - A file that may not be read, which Git refuses to add, counts by its size and time.

use wtk_model::{Content, Fingerprint, ObjectId};

use crate::id::{Format, Id, TreeEntry};
use crate::planning::{Folders, TreeWithFolders};
use crate::tree_walk::Edits;
use crate::{Planning, Repository, Result};

impl Repository {
    /// The fingerprint of a commit: that of a clean checkout of it.
    pub fn fingerprint_at(&self, commit: &ObjectId, planning: &Planning) -> Result<Fingerprint> {
        let objects = self.objects();
        let tree = objects.commit(commit.into())?.tree;
        let (known, mut folders) = match self.first_tree.get() {
            Some(first) => (first.tree, first.folders.clone()),
            None => (objects.empty_tree(), Folders::default()),
        };
        objects.diff(known, tree, |file| folders.note(file.path, file.new.map(|new| new.mode)))?;
        self.fingerprint(TreeWithFolders { tree, folders }, Edits::new(), planning)
    }

    /// The fingerprint of a tree with `changes` laid over it.
    pub(crate) fn fingerprint(
        &self,
        base: TreeWithFolders,
        changes: Edits<'_>,
        planning: &Planning,
    ) -> Result<Fingerprint> {
        let left_out = base.folders.iter().chain(planning.files()).map(|path| (path, None));
        let mut edits: Edits<'_> = changes;
        edits.extend(left_out);
        let code = self.objects().edit(base.tree, edits)?;
        self.first_tree.get_or_init(|| base);
        Ok(Fingerprint(code.into()))
    }

    /// The tree of a commit with the listed changes laid over it. Planning files stay in it.
    pub(crate) fn tree_with_changes(&self, content: &Content) -> Result<Id> {
        let paths: Vec<_> = content.changes.iter().map(|change| change.path.to_bytes()).collect();
        let works = content.changes.iter().map(|change| change.work.as_ref().map(TreeEntry::from));
        let edits = paths.iter().map(AsRef::as_ref).zip(works).filter(|(path, _)| is_path(path));
        let head = self.objects().tree_of(content.head.as_ref().map(Id::from))?;
        self.objects().edit(head, edits.collect())
    }
}

/// Whether a checkout could hold such a path. A record is a user's file, and may say anything.
pub(crate) fn is_path(path: &[u8]) -> bool {
    const LONGEST: usize = 4096;
    // Editing a tree takes stack for each folder.
    const DEEPEST: usize = 512;
    let is_name = |name: &[u8]| !matches!(name, b"" | b"." | b"..") && !name.contains(&0);
    let mut names = path.split(|&byte| byte == b'/');
    path.len() <= LONGEST && names.clone().count() <= DEEPEST && names.all(is_name)
}

/// What stands for a nested checkout in its parent's tree.
pub(crate) fn nested_id(content: &Content, format: Format) -> Id {
    match &content.head {
        Some(head) if content.changes.is_empty() => head.into(),
        head => {
            let head = head.as_ref().map_or("", ObjectId::as_str);
            format.hash("checkout", format!("{head} {}", content.fingerprint.0).as_bytes())
        }
    }
}
