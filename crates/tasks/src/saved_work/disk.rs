//! Reads and writes one path of the working tree exactly, and never through a link.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use wtk_model::RepoPath;
use wtk_model::limits::SAVED_FILE_BYTES;
use wtk_model::saved_work::{ContentId, Holds};
use wtk_platform::{file, path, permissions};
use wtk_store::Store;

/// What a path of the working tree has.
pub(super) enum Found {
    /// This, with its bytes.
    Plain(Holds, Vec<u8>),
    TooLarge,
    Folder,
    /// Nothing can be there, since a file or a link stands in the place of one of its folders.
    Barred,
}

/// One path of a checkout. It leads nowhere else, and not into Git's files or ours.
pub(super) struct Spot<'a> {
    root: &'a Path,
    file: PathBuf,
}

impl<'a> Spot<'a> {
    pub(super) fn new(root: &'a Path, path: &RepoPath) -> Option<Self> {
        let bytes = path.to_bytes();
        let is_plain = bytes.split(|byte| *byte == b'/').all(is_plain_name);
        is_plain.then(|| Self { root, file: root.join(path::from_bytes(&bytes)) })
    }

    pub(super) fn is_under(&self, folder: &Path) -> bool {
        self.file.starts_with(folder)
    }

    /// The folders between the root and the file, innermost first.
    fn folders(&self) -> impl Iterator<Item = &Path> {
        self.file.ancestors().skip(1).take_while(|folder| *folder != self.root)
    }

    pub(super) fn read(&self) -> io::Result<Found> {
        if self.folders().any(|folder| folder.symlink_metadata().is_ok_and(|it| !it.is_dir())) {
            return Ok(Found::Barred);
        }
        let found: Metadata = match self.file.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Ok(Found::Plain(Holds::Nothing, Vec::new()));
            }
            found => found?,
        };
        Ok(if found.is_symlink() {
            let target = path::to_bytes(&fs::read_link(&self.file)?).to_vec();
            Found::Plain(Holds::Link(ContentId::of(&target)), target)
        } else if !found.is_file() {
            Found::Folder
        } else if found.len() > SAVED_FILE_BYTES {
            Found::TooLarge
        } else {
            let bytes = fs::read(&self.file)?;
            Found::Plain(
                Holds::File { content: ContentId::of(&bytes), mode: permissions::mode(&found) },
                bytes,
            )
        })
    }

    /// Removes the folder that stands here, if it holds no file.
    pub(super) fn clear_folder(&self) -> bool {
        let entries = walkdir::WalkDir::new(&self.file).contents_first(true).into_iter();
        let folders: Option<Vec<_>> =
            entries.map(|it| it.ok().filter(|it| it.file_type().is_dir())).collect();
        folders.is_some_and(|folders| folders.iter().all(|it| fs::remove_dir(it.path()).is_ok()))
    }

    /// Makes the path hold `holds`, in one step. [`Spot::read`] must not have found it barred.
    pub(super) fn write(&self, holds: &Holds, bytes: &[u8]) -> io::Result<()> {
        if *holds == Holds::Nothing {
            fs::remove_file(&self.file)?;
            // As in Git, a folder goes with its last file.
            let _ = self.folders().try_for_each(fs::remove_dir);
            return Ok(());
        }

        let folder = self.file.parent().unwrap_or(self.root);
        fs::create_dir_all(folder)?;
        let make = |staged: &Path| match holds {
            Holds::File { mode, .. } => {
                let mut options = permissions::Access::Private.open_options();
                io::Write::write_all(
                    &mut options.write(true).create_new(true).open(staged)?,
                    bytes,
                )?;
                permissions::set_mode(staged, mode & 0o777)
            }
            _ => file::symlink(path::from_bytes(bytes), staged),
        };
        let staged = tempfile::Builder::new().prefix(".wtk-handoff-").make_in(folder, make)?;
        staged.persist(&self.file).map_err(|error| error.error)
    }
}

/// Some file systems pass over letter case, final dots and invisible characters in a name.
fn is_plain_name(name: &[u8]) -> bool {
    let is_invisible = |c: &char| matches!(c, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}');
    let seen: String = String::from_utf8_lossy(name).chars().filter(|c| !is_invisible(c)).collect();
    let folded = seen.trim_end_matches(['.', ' ']).to_lowercase();
    !matches!(name, b"" | b"." | b"..")
        && !name.contains(&0)
        && ![".git", "git~1", Store::FOLDER].contains(&&*folded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_leads_out_of_the_checkout_or_into_git() {
        let is_taken = |path| Spot::new(Path::new("/app"), &RepoPath::new(path)).is_some();

        for path in ["a", "src/.gitignore", ".github/x", "a b/...", "-rf"] {
            assert!(is_taken(path), "{path}");
        }
        for path in [
            "",
            "/etc/x",
            "../x",
            "a/../../x",
            "a//b",
            "a/",
            ".git/config",
            "sub/.GIT/x",
            ".git./x",
            ".g\u{200c}it/x",
            ".wtk-handoff/lock",
        ] {
            assert!(!is_taken(path), "{path}");
        }
    }
}
