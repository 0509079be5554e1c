//! The folders of a checkout that hold code which no fingerprint covers.

use std::path::{Path, PathBuf};

use wtk_platform::path::to_bytes;

use crate::{Repository, Result};

impl Repository {
    /// Those of `folders` that Git ignores. Each is absolute, and has no link on its way.
    pub fn ignored_folders(&self, folders: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
        let inner = |folder: &Path| {
            Some(to_bytes(folder.strip_prefix(self.root()).ok()?).to_vec())
                .filter(|it| !it.is_empty())
        };
        let folders: Vec<_> =
            folders.into_iter().filter_map(|it| Some((inner(&it)?, it))).collect();
        let ignored = self.ignored(folders.iter().map(|(path, _)| path.as_slice()))?;
        Ok(folders
            .into_iter()
            .filter(|(path, _)| ignored.contains(path))
            .map(|(_, it)| it)
            .collect())
    }
}

/// Whether `folder` is the top of a jj workspace that is no Git checkout.
pub fn is_jj_workspace(folder: &Path) -> bool {
    folder.join(".jj/working_copy").is_dir() && !folder.join(".git").exists()
}
