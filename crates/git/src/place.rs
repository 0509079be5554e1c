//! Tells one checkout from another.

use std::env;
use std::path::Path;
use std::time::UNIX_EPOCH;

use wtk_model::{Digest, Place};
use wtk_platform::file::inode;
use wtk_platform::path;

use crate::Repository;

impl Repository {
    /// Which checkout this is. It starts no process and writes nothing.
    pub fn place(&self) -> Place {
        let home = env::var_os("HOME").unwrap_or_default();
        let users = [env::var("USER").ok(), env::var("LOGNAME").ok(), last_part(home.as_ref())];
        let name = last_part(self.root())
            .filter(|name| !users.iter().flatten().any(|user| mentions(name, user)))
            .unwrap_or_else(|| "checkout".to_owned());
        Place { name, id: identity(self.git_dir()) }
    }
}

/// A move keeps a folder's inode and birth time. A copy or a clone gets new ones.
fn identity(git_dir: &Path) -> Digest {
    match birth(git_dir) {
        Some(born) => Digest::of([born]),
        None => Digest::of([path::to_bytes(git_dir)]),
    }
}

/// The folder's inode and birth time, where the file system keeps one.
fn birth(folder: &Path) -> Option<String> {
    let metadata = folder.metadata().ok()?;
    let time = metadata.created().ok()?.duration_since(UNIX_EPOCH).ok()?;
    if time.is_zero() {
        return None;
    }
    Some(format!("{} {}", inode(&metadata), time.as_nanos()))
}

fn last_part(path: &Path) -> Option<String> {
    path.file_name().map(|name| name.to_string_lossy().into_owned())
}

/// Whether `user` stands in `name` as whole words.
fn mentions(name: &str, user: &str) -> bool {
    let words = |text: &str| {
        format!(" {} ", text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " "))
    };
    !user.is_empty() && words(name).contains(&words(user))
}

#[cfg(test)]
mod tests {
    use super::mentions;

    #[test]
    fn a_user_is_found_as_whole_words_only() {
        assert!(mentions("Dev", "dev"));
        assert!(mentions("app-dev_one", "dev.one"));
        assert!(!mentions("devtools", "dev"));
        assert!(!mentions("a--b", ""));
    }
}
