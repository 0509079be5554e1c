//! Finds the Git command that waits to be continued.

use std::fs;

use wtk_model::Operation;

use crate::{Repository, Result};

/// What each operation leaves in the Git directory. A rebase merges and picks, so it goes first.
const TRACES: [(&str, Operation); 6] = [
    ("rebase-apply/applying", Operation::Am),
    ("rebase-apply", Operation::Rebase),
    ("rebase-merge", Operation::Rebase),
    ("MERGE_HEAD", Operation::Merge),
    PICKS[0],
    PICKS[1],
];

/// The traces that are refs, which a reftable keeps out of sight.
const PICKS: [(&str, Operation); 2] =
    [("CHERRY_PICK_HEAD", Operation::CherryPick), ("REVERT_HEAD", Operation::Revert)];

impl Repository {
    pub(crate) fn operation(&self) -> Result<Option<Operation>> {
        let exists = |name| self.git_dir().join(name).exists();
        if let Some((_, operation)) = TRACES.into_iter().find(|&(name, _)| exists(name)) {
            return Ok(Some(operation));
        }
        if self.has_reftable() {
            for (name, operation) in PICKS {
                if self.commit_named(name)?.is_some() {
                    return Ok(Some(operation));
                }
            }
        }
        // Between two steps of a series there is only the list of those that remain.
        Ok(match fs::read(self.git_dir().join("sequencer/todo")) {
            Ok(steps) if steps.starts_with(b"revert") => Some(Operation::Revert),
            Ok(_) => Some(Operation::CherryPick),
            Err(_) if exists("BISECT_LOG") => Some(Operation::Bisect),
            Err(_) => None,
        })
    }
}
