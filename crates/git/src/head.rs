//! Where HEAD is, for a caller that has no use for the working tree's status.

use std::fs;

use wtk_model::ObjectId;

use crate::id::Id;
use crate::{Repository, Result};

impl Repository {
    /// The commit that is checked out; none before the first.
    pub fn head(&self) -> Result<Option<ObjectId>> {
        match self.head_in_files() {
            Some(head) => Ok(Some(head.into())),
            None => Ok(self.commit_named("HEAD")?.map(Into::into)),
        }
    }

    /// The commits that an open merge is bringing in.
    pub fn merge_heads(&self) -> Vec<ObjectId> {
        let heads = fs::read(self.git_dir().join("MERGE_HEAD")).unwrap_or_default();
        heads.split(|&byte| byte == b'\n').filter_map(Id::from_hex).map(Into::into).collect()
    }

    /// HEAD, where plain files tell it, which saves a process.
    fn head_in_files(&self) -> Option<Id> {
        if self.has_reftable() {
            return None;
        }
        let head = fs::read(self.git_dir().join("HEAD")).ok()?;
        let Some(name) = head.strip_prefix(b"ref:").map(<[u8]>::trim_ascii) else {
            return Id::from_hex(&head);
        };
        if let Ok(loose) = fs::read(self.common_dir.join(wtk_platform::path::from_bytes(name))) {
            return Id::from_hex(&loose);
        }
        let packed = fs::read(self.common_dir.join("packed-refs")).ok()?;
        let end = memchr::memmem::find(&packed, &[b" ", name, b"\n"].concat())?;
        Id::from_hex(packed[..end].rsplit(|&byte| byte == b'\n').next()?)
    }
}
