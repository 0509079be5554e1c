//! Lets `git status` use the user's untracked cache.
//!
//! That cache serves only a status which lists untracked files in the way that it was made for:
//! as a rule, whole folders. Then a second command lists the files of those folders.

use std::fs;

use crate::cache::Cache;
use crate::process::records;
use crate::status::{ContentSource, Status};
use crate::{Repository, Result};

/// Is there while the index, when it was last read, had a cache that lists whole folders.
const HINT: &str = "git-lists-folders";
/// With more folders than this, it is cheaper and safer to have Git search everywhere.
const MOST_NAMED: usize = 200;

/// How `git status` names untracked files. Both ways end in the same paths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Listing {
    #[default]
    Files,
    Folders,
}

impl Cache {
    /// The faster way. The index tells which that is only once Git has been started.
    pub(crate) fn listing(&self) -> Listing {
        if self.dir.join(HINT).exists() { Listing::Folders } else { Listing::Files }
    }

    pub(crate) fn prefer(&self, listing: Listing) {
        let _ = match listing {
            Listing::Folders => fs::write(self.dir.join(HINT), ""),
            Listing::Files => fs::remove_file(self.dir.join(HINT)),
        };
    }
}

impl Status {
    /// The untracked files and nested repositories that `folders` stand for.
    pub(crate) fn files_in(
        &self,
        repo: &Repository,
        mut folders: Vec<Vec<u8>>,
    ) -> Result<Vec<Vec<u8>>> {
        // Git does not name an untracked folder that stands where the index has a file.
        let is_folder =
            |path: &[u8]| repo.file(path).symlink_metadata().is_ok_and(|it| it.is_dir());
        let replaced = self
            .paths
            .iter()
            .filter(|(path, it)| it.source == ContentSource::Disk && is_folder(path));
        folders.extend(replaced.map(|(path, _)| path.clone()));
        if folders.is_empty() {
            return Ok(folders);
        }
        let named = folders.iter().filter(|_| folders.len() <= MOST_NAMED);
        let output = repo
            .git("ls-files")
            .args(["-z", "--others", "--exclude-standard"])
            .paths(named)
            .run()?;
        Ok(records(&output, 0)
            .map(|path| path.strip_suffix(b"/").unwrap_or(path).to_vec())
            .collect())
    }
}
