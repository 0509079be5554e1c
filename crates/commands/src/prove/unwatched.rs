//! Code that a proof may depend on, and that no fingerprint covers.

use std::path::{Path, PathBuf};

use wtk_git::is_jj_workspace;
use wtk_tasks::ProjectView;

use crate::Result;

/// Why a pass of `command` would say nothing of the checkout: it runs in an ignored folder, or
/// names a path in an ignored repository.
pub(super) fn reason(view: &ProjectView<'_>, dir: &Path, command: &str) -> Result<Option<String>> {
    let is_exclusion = |word: &&str| word.starts_with("--exclude") || word.starts_with("--ignore");
    let words = command.split_whitespace().filter(|word| !is_exclusion(word));
    let words = words.flat_map(|word| word.split(|c| "'\"`;&|()<>=:,".contains(c)));
    let words = words.map(|word| word.trim_start_matches("$PWD/").trim_start_matches("${PWD}/"));
    let paths = words.filter(|word| !word.is_empty()).map(|word| dir.join(word));
    let real = paths.filter_map(|path| path.ancestors().find_map(|it| it.canonicalize().ok()));
    let folders =
        real.filter_map(|path| path.ancestors().find(|it| is_repository(it)).map(Path::to_owned));
    let ignored = ignored(view, folders.chain([dir.to_owned()]))?;
    Ok(ignored.first().map(|folder| {
        format!(
            "Git ignores {folder}, so a change there would not be seen; prove it from a repository \
             that tracks it"
        )
    }))
}

/// What to say of the ignored repositories in `dir`, which a proof may enter by itself.
pub(super) fn notice(view: &ProjectView<'_>, dir: &Path) -> Result<Option<String>> {
    let entries = dir.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let ignored = ignored(view, entries.filter(|it| !it.is_symlink() && it.join(".git").is_dir()))?;
    Ok((!ignored.is_empty()).then(|| {
        let names = wtk_model::words::some_of(ignored, 6);
        format!("Git ignores the nested repositories {names}. They are not watched, so a change there makes no result stale.")
    }))
}

fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists() || is_jj_workspace(folder)
}

/// The paths from the root of those `folders` that Git ignores.
fn ignored(view: &ProjectView<'_>, folders: impl Iterator<Item = PathBuf>) -> Result<Vec<String>> {
    let Some(repo) = &view.git.repo else { return Ok(Vec::new()) };
    let ignored = repo.ignored_folders(folders.collect())?;
    Ok(ignored.iter().map(|folder| view.project.in_repo(folder).to_string()).collect())
}
