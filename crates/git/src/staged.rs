//! The code that a commit would have, if it were made now from an index.

use std::path::Path;

use wtk_model::{Checkout, Fingerprint, ObjectId};

use crate::id::{TreeEntry, head};
use crate::planning::{Folders, TreeWithFolders};
use crate::process::records;
use crate::tree_walk::Edits;
use crate::{Error, Planning, Repository, Result};

impl Repository {
    /// The fingerprint of what is staged in `index`, as Git names that to a hook. None if it is an
    /// index of another checkout.
    pub fn staged(
        &self,
        index: &Path,
        now: &Checkout,
        planning: &Planning,
    ) -> Result<Option<Fingerprint>> {
        let index = self.root().join(index).canonicalize().ok();
        let Some(index) = index.filter(|it| it.parent() == Some(self.git_dir())) else {
            return Ok(None);
        };
        let objects = self.objects();
        let tree = objects.tree_of(head(&now.content))?;
        let git = self.git("diff-index").env("GIT_INDEX_FILE", index);
        let options = ["--cached", "--raw", "-z", "--no-renames", "--ita-invisible-in-index"];
        let output = git
            .args(options)
            .arg("--ignore-submodules=none")
            .arg(ObjectId::from(tree).as_str())
            .run()?;

        let mut folders = Folders::default();
        objects.diff(objects.empty_tree(), tree, |file| {
            folders.note(file.path, file.new.map(|it| it.mode));
        })?;
        let mut edits = Edits::new();
        for pair in records(&output, 0).collect::<Vec<_>>().chunks(2) {
            let fields: Vec<&[u8]> = records(pair[0], b' ').collect();
            let (&[_, mode, _, id, _], &[_, path]) = (&fields[..], pair) else {
                return Err(Error::garbled("diff-index"));
            };
            let entry = TreeEntry::parse(mode, id);
            if !planning.covers(path, entry.map(|it| it.mode)) {
                edits.insert(path, entry);
            }
        }
        self.fingerprint(TreeWithFolders { tree, folders }, edits, planning).map(Some)
    }
}
