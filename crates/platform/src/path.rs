//! Paths as the bytes that Git and the file system use, which need not be UTF-8.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt as _;
use std::path::Path;

/// The path that `bytes` spell.
#[inline]
pub fn from_bytes(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// The bytes that spell `path`.
#[inline]
pub fn to_bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_bytes()
}
