//! Where HEAD is, for a caller that has no use for the working tree's status.

use wtk_model::ObjectId;

use crate::{Repository, Result};

impl Repository {
    /// The commit that is checked out; none before the first.
    pub fn head(&self) -> Result<Option<ObjectId>> {
        Ok(self.commit_named("HEAD")?.map(Into::into))
    }
}
