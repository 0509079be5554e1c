//! The project's own program that leases ports and databases to parallel workers. It is never run here.

use std::path::Path;

use wtk_platform::permissions::is_executable;

pub(crate) const RULE: &str =
    "the relative path of an executable file in the project, with no `..` and no symbolic link";

/// A tidy relative path: `./a//b` is kept as `a/b`.
pub(crate) struct ResourceProvider(String);

impl ResourceProvider {
    pub(crate) fn parse(written: &str) -> Result<Self, &'static str> {
        let parts: Vec<_> = written.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        if written.starts_with('/') {
            Err("is an absolute path")
        } else if parts.contains(&"..") {
            Err("has a `..` part")
        } else if parts.is_empty() {
            Err("names no file")
        } else {
            Ok(Self(parts.join("/")))
        }
    }

    pub(crate) fn check_on_disk(&self, root: &Path) -> Result<(), &'static str> {
        let mut path = root.to_path_buf();
        let mut executable = false;
        for part in self.0.split('/') {
            path.push(part);
            let metadata =
                path.symlink_metadata().map_err(|_| "names a file that cannot be found")?;
            if metadata.is_symlink() {
                return Err("goes through a symbolic link");
            }
            executable = metadata.is_file() && is_executable(&metadata);
        }
        if executable { Ok(()) } else { Err("is not an executable file") }
    }
}

impl From<ResourceProvider> for String {
    fn from(path: ResourceProvider) -> Self {
        path.0
    }
}
