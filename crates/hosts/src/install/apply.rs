//! Carrying out a plan: all of it, or none.

use std::fs;
use std::path::Path;

use wtk_store::{Access, write_atomically};

use super::error::Error;
use super::file::File;
use super::plan::{FileChange, Plan};
use crate::host::Scope;

impl Plan {
    /// Makes the changes, each in one step. If one fails, those before it are undone.
    pub fn apply(&self) -> Result<(), Error> {
        for change in &self.changes {
            let now = File::read(&self.site, change.part)?;
            if now.text != change.old || now.real != change.real {
                return Err(Error::Overtaken(change.path.clone()));
            }
        }
        // Removals come last, since undoing one cannot bring back the file's mode.
        let mut changes: Vec<_> = self.changes.iter().collect();
        changes.sort_by_key(|change| change.new.is_none());

        let mut begun = Vec::new();
        let written = changes.into_iter().try_for_each(|change| {
            begun.push(change);
            self.set(change, change.new.as_deref())
        });
        let outcome = written.and_then(|()| {
            if self.receipt == self.old_receipt { Ok(()) } else { self.receipt.save(&self.site) }
        });
        if outcome.is_err() {
            for change in begun.into_iter().rev() {
                // The first failure is the one to report, and the other files are still worth restoring.
                let _ = self.set(change, change.old.as_deref());
            }
        }
        Ok(outcome?)
    }

    fn set(&self, change: &FileChange, text: Option<&str>) -> Result<(), wtk_store::Error> {
        let path = &change.real;
        if let Some(text) = text {
            // Hosts go on to keep credentials in the user's settings.
            let is_users = self.site.scope == Scope::User;
            let access = if is_users { Access::Private } else { Access::Shared };
            return write_atomically(path, text.as_bytes(), access);
        }
        if path.exists() {
            fs::remove_file(path).map_err(wtk_store::Error::io("remove", path))?;
        }
        for folder in path.ancestors().skip(1).take_while(|folder| !self.was_there_before(folder)) {
            // This fails, as it should, on a folder that holds anything else.
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    }

    fn was_there_before(&self, folder: &Path) -> bool {
        let mut noted = self.old_receipt.empty_folders.union(&self.receipt.empty_folders);
        let root = &self.site.root;
        root.starts_with(folder) || noted.any(|empty| root.join(empty) == folder)
    }
}
