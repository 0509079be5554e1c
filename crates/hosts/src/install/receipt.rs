//! The little that an uninstall cannot tell from the files themselves.
//!
//! An uninstall removes each list, object, file and folder that it leaves empty. The receipt names
//! those that were there, empty, before the install. It holds none of the user's settings, and
//! most installs need none.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use wtk_store::{Error, Store};

const FILE: &str = "install.json";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Receipt {
    pub(super) files: BTreeMap<String, Original>,
    /// Relative to the project, with links resolved.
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

impl Receipt {
    pub(super) fn load(root: &Path) -> Result<Self, Error> {
        Ok(Store::at(root).load(FILE)?.unwrap_or_default())
    }

    pub(super) fn save(&self, root: &Path) -> Result<(), Error> {
        let store = Store::at(root);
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
