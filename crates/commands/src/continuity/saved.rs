//! The checkpoint files that are on disk.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wtk_model::Timestamp;

use super::Position;
use super::folder::{CHECKPOINTS, Folder};
use crate::Result;

const LISTED_CHECKPOINTS: usize = 20;

/// The newest checkpoint files.
#[derive(Debug, Default)]
pub(super) struct Saved {
    pub(super) checkpoints: Vec<String>,
    pub(super) last: Option<LastCheckpoint>,
    /// What is wrong with those that cannot be read.
    pub(super) problems: Vec<String>,
}

/// The newest checkpoint file that can be read.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct LastCheckpoint {
    #[serde(skip_deserializing)]
    path: String,
    #[schemars(with = "String")]
    created_at: Timestamp,
    /// Agentit's own files have none.
    pub(super) git: Option<Position>,
    /// Whether the branch or the commit is another now; null where that is not known.
    #[serde(skip_deserializing)]
    pub(super) moved: Option<bool>,
}

impl Saved {
    pub(super) fn read(folder: &Folder) -> Result<Self> {
        let folder = folder.path(CHECKPOINTS)?;
        let mut saved = Self::default();
        for path in newest(&folder).map_err(wtk_store::Error::io("list", &folder))? {
            saved.checkpoints.push(path.display().to_string());
            match LastCheckpoint::read(&path) {
                // Within one second, the names sort by label.
                Ok(read) => {
                    let later = saved.last.filter(|last| last.created_at >= read.created_at);
                    saved.last = later.or(Some(read));
                }
                Err(problem) => saved.problems.push(wtk_secrets::mask(&problem).into_owned()),
            }
        }
        Ok(saved)
    }
}

impl LastCheckpoint {
    fn read(path: &Path) -> Result<Self, String> {
        let bytes = wtk_store::read_limited(path).map_err(|error| error.to_string())?;
        let path = path.display().to_string();
        match serde_json::from_slice(&bytes.unwrap_or_default()) {
            Ok(read) => Ok(Self { path, ..read }),
            Err(cause) => Err(format!("{path} is not a checkpoint: {cause}")),
        }
    }
}

/// The checkpoint files that sort last, last first. Only names are read, however many there are.
fn newest(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(none) if matches!(none.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Vec::new());
        }
        entries => entries?,
    };
    let mut names = entries.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| name.as_encoded_bytes().ends_with(b".json"));
    names.sort_unstable();
    Ok(names.iter().rev().take(LISTED_CHECKPOINTS).map(|name| folder.join(name)).collect())
}
