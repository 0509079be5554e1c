//! Files that are named almost as artifacts are. Passing over one would lose a contract in silence.

use std::fs;
use std::path::Path;

use miette::Diagnostic;

use crate::paths::{CHECKS, FEATURE_FILES, FEATURES, SPECS, TASKS};

/// The files and folders that all of a project's tasks depend on, by the folder that they are in.
const OF_THE_PROJECT: [(&str, &[&str]); 4] = [
    ("", &[SPECS, TASKS, CHECKS, ".agentit"]),
    (SPECS, &["features", "STATE.md", "HANDOFF.md"]),
    (".specs/project", &["STATE.md"]),
    (".agentit", &["STATE.md"]),
];

/// The files that are read for a feature with a checklist.
const OF_A_CHECKLIST: [&str; 3] = ["plan.md", "spec.md", "proofs.md"];

/// The files that are read for any feature.
const OF_ANY_FEATURE: [&str; 3] = ["checks.md", "verification.md", "validation.md"];

/// A file or folder that is not read under the name that it has.
#[derive(Clone, Debug, thiserror::Error, Diagnostic)]
pub enum Misnamed {
    /// It has an artifact's name in another letter case.
    #[error("{path} cannot be read: its name is in another letter case")]
    #[diagnostic(help("rename it to {expected}"))]
    OtherCase {
        /// Its path.
        path: String,
        /// The path that would be read.
        expected: String,
    },
    /// It has a name that no block can hold.
    #[error("{0} cannot be read: its name is not UTF-8")]
    #[diagnostic(help("rename it"))]
    NotUnicode(String),
}

impl Misnamed {
    /// The file or folder.
    pub fn path(&self) -> &str {
        let (Self::OtherCase { path, .. } | Self::NotUnicode(path)) = self;
        path
    }
}

/// The misnamed files and folders that belong to the whole project in `dir`.
pub(crate) fn of_project(dir: &Path) -> Vec<Misnamed> {
    let each = OF_THE_PROJECT.into_iter().map(|(folder, names)| of_folder(dir, folder, names));
    each.filter_map(Result::err).collect()
}

/// Refuses a misnamed file of the feature `name`.
pub(crate) fn of_feature(dir: &Path, name: &str, has_checklist: bool) -> Result<(), Misnamed> {
    let names: &[&str] = if has_checklist { &OF_A_CHECKLIST } else { &FEATURE_FILES };
    of_folder(dir, &format!("{FEATURES}/{name}"), &[names, &OF_ANY_FEATURE].concat())
}

/// A folder that cannot be listed shows no fault. Reading a file in it says why.
fn of_folder(dir: &Path, folder: &str, names: &[&str]) -> Result<(), Misnamed> {
    for entry in fs::read_dir(dir.join(folder)).into_iter().flatten().flatten() {
        let found = entry.file_name();
        if let Some(expected) = names.iter().find(|name| found.eq_ignore_ascii_case(name)) {
            of_entry(dir, folder, &found.to_string_lossy(), expected)?;
        }
    }
    Ok(())
}

/// Refuses the entry `found`, unless `folder` also has `expected`, as on a disk that ignores case.
pub(crate) fn of_entry(
    dir: &Path,
    folder: &str,
    found: &str,
    expected: &str,
) -> Result<(), Misnamed> {
    if found == expected || dir.join(folder).join(expected).symlink_metadata().is_ok() {
        return Ok(());
    }
    let [path, expected] =
        [found, expected].map(|name| Path::new(folder).join(name).display().to_string());
    Err(Misnamed::OtherCase { path, expected })
}

/// The stem of the Markdown file `name`, and its ending as that must be spelled.
pub(crate) fn split_ending(name: &str) -> Option<(&str, &'static str)> {
    [".verified.md", ".md"].into_iter().find_map(|ending| {
        let (stem, own) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        own.eq_ignore_ascii_case(ending).then_some((stem, ending))
    })
}
