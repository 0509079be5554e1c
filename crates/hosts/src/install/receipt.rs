//! The little that an uninstall cannot tell from the files themselves.
//!
//! An uninstall removes each list, object, file and folder that it leaves empty. The receipt names
//! those that were there, empty, before the install. It holds none of the user's settings, and
//! most installs need none.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use wtk_store::{Access, Error, Store, read_limited, write_atomically};

use super::site::Site;
use crate::host::Scope;

/// In the project's private folder.
const FILE: &str = "install.json";
/// In the home folder, where a private folder would make one project of all that is below it.
const USERS_FILE: &str = ".wtk-handoff-install.json";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Receipt {
    pub(super) files: BTreeMap<String, Original>,
    /// From the site's root, with links resolved.
    pub(super) empty_folders: BTreeSet<PathBuf>,
}

/// How one settings file was before the install.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Original {
    /// The file existed, and held no value.
    pub(super) blank: bool,
    /// The white space inside each empty list or object that we filled, by its JSON pointer.
    pub(super) empty: BTreeMap<String, String>,
    /// The user had registered our MCP server by hand, so it is theirs to remove.
    pub(super) had_server: bool,
    pub(super) version: Option<Version>,
}

/// How the `version` key of Cursor's hooks was, where an uninstall would guess wrong.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Version {
    /// It was the file's only key.
    Alone,
    /// The file had this many hooks and no version.
    Absent { hooks: usize },
}

impl Original {
    /// Nothing is known, but that the MCP server is to stay.
    pub(super) fn with_server() -> Self {
        Self { had_server: true, ..Self::default() }
    }
}

impl Receipt {
    pub(super) fn load(site: &Site) -> Result<Self, Error> {
        let receipt = match site.scope {
            Scope::Project => Store::at(&site.root).load(FILE)?,
            Scope::User => read_limited(&site.root.join(USERS_FILE))?
                .and_then(|json| serde_json::from_slice(&json).ok()),
        };
        Ok(receipt.unwrap_or_default())
    }

    pub(super) fn save(&self, site: &Site) -> Result<(), Error> {
        match site.scope {
            Scope::Project => self.save_in_store(&Store::at(&site.root)),
            Scope::User => self.save_as(&site.root.join(USERS_FILE)),
        }
    }

    fn save_as(&self, path: &Path) -> Result<(), Error> {
        if *self == Self::default() {
            return fs::remove_file(path).map_err(Error::io("remove", path));
        }
        let json = serde_json::to_vec(self).map_err(|it| Error::io("write", path)(it.into()))?;
        write_atomically(path, &json, Access::Private)
    }

    fn save_in_store(&self, store: &Store) -> Result<(), Error> {
        if *self != Self::default() {
            return store.save(FILE, self);
        }
        // With nothing but its `.gitignore` left, the private folder was there for the receipt alone.
        if store.remove(FILE)?
            && fs::read_dir(store.path("")).is_ok_and(|entries| entries.count() == 1)
        {
            store.remove(".gitignore")?;
            // Another command may have begun to use it.
            let _ = fs::remove_dir(store.path(""));
        }
        Ok(())
    }
}
