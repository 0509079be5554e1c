//! Who may read, write and run a file.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::unix::fs::{
    DirBuilderExt as _, MetadataExt as _, OpenOptionsExt as _, PermissionsExt as _, fchown,
};
use std::path::Path;

/// Who may read a file or folder that we create. One that exists keeps its mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Whoever the umask allows.
    Shared,
    /// The owner alone.
    Private,
}

impl Access {
    /// Creates `folder`, and those above it that are missing.
    pub fn create_folder(self, folder: &Path) -> io::Result<()> {
        DirBuilder::new().recursive(true).mode(self.folder_mode()).create(folder)
    }

    /// Options that give this access to a file that they create.
    pub fn open_options(self) -> OpenOptions {
        let mut options = OpenOptions::new();
        options.mode(self.file_mode());
        options
    }

    /// The permissions to create a file with.
    pub fn file_permissions(self) -> Permissions {
        Permissions::from_mode(self.file_mode())
    }

    fn file_mode(self) -> u32 {
        self.folder_mode() & 0o666
    }

    fn folder_mode(self) -> u32 {
        match self {
            Self::Shared => 0o777,
            Self::Private => 0o700,
        }
    }
}

/// Gives `path` exactly these permission bits, as `chmod` does.
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// Gives `file` the owner and the group of `original`.
pub fn copy_owner(original: &Metadata, file: &File) -> io::Result<()> {
    fchown(file, Some(original.uid()), Some(original.gid()))
}

/// Whether this user may write to `path`, which exists. It writes nothing to find out.
pub fn can_write(path: &Path) -> bool {
    rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_ok()
}

/// Whether anybody but the owner has any permission.
pub fn is_open_to_others(metadata: &Metadata) -> bool {
    metadata.mode() & 0o077 != 0
}

/// Whether anybody may run the file.
pub fn is_executable(metadata: &Metadata) -> bool {
    metadata.mode() & 0o111 != 0
}

/// Whether its owner may run the file.
#[inline]
pub fn is_executable_by_owner(metadata: &Metadata) -> bool {
    metadata.mode() & 0o100 != 0
}

/// The file's permission bits, without setuid and its kin.
pub fn mode(metadata: &Metadata) -> u32 {
    metadata.mode() & 0o777
}
