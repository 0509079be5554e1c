//! Links, reading at an offset, and the parts of a file's metadata that tell whether it is still the same.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::{FileExt as _, MetadataExt as _};
use std::path::Path;

/// Fills `buffer` from `offset` on, and leaves the file's own position as it is.
#[inline]
pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(buffer, offset)
}

/// The file's number in its file system. A rename keeps it, and a copy gets another.
#[inline]
pub fn inode(metadata: &Metadata) -> u64 {
    metadata.ino()
}

/// When the content was last written, in seconds since 1970.
#[inline]
pub fn modified_seconds(metadata: &Metadata) -> i64 {
    metadata.mtime()
}

/// When the content or the metadata last changed, in seconds since 1970. No program can set it.
#[inline]
pub fn changed_seconds(metadata: &Metadata) -> i64 {
    metadata.ctime()
}

/// The nanoseconds that [`changed_seconds`] leaves out.
#[inline]
pub fn changed_nanoseconds(metadata: &Metadata) -> i64 {
    metadata.ctime_nsec()
}

/// Makes a symbolic link at `link`.
pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}
