//! Whether the private folder can be written, and is hidden from Git and from other users.

use wtk_model::words;
use wtk_platform::permissions::{can_write, is_open_to_others};
use wtk_store::Store;

use super::Diagnosis;
use crate::Project;

const NAME: &str = "state";

pub(super) fn examine(project: &Project) -> Vec<Diagnosis> {
    let folder = project.root().join(Store::FOLDER);
    let shown = project.shown(&folder);
    let word = words::shell_word(&shown);
    let problem =
        |what: &str, fix: String| Diagnosis::problem(NAME, format!("{shown} {what}"), fix);

    let Ok(found) = folder.symlink_metadata() else {
        return vec![if can_write(project.root()) {
            Diagnosis::ok(NAME, format!("the first checkpoint creates {shown}"))
        } else {
            problem("cannot be created", "make the checkout writable".into())
        }];
    };
    if !found.is_dir() {
        return vec![problem("is not a folder of its own", format!("mv {word} {word}.old"))];
    }

    let mut problems = Vec::new();
    if !can_write(&folder) {
        problems.push(problem("cannot be written", format!("chmod -R u+w {word}")));
    }
    if is_open_to_others(&found) {
        problems.push(problem("is open to other users", format!("chmod 700 {word}")));
    }
    // A failure of Git has a line of its own.
    if let Ok(Some(repo)) = project.repository() {
        let inside = project.in_repo(&folder);
        if repo.tracked_under(&inside).is_ok_and(|tracked| !tracked.is_empty()) {
            problems.push(problem("is tracked by Git", format!("git rm -r --cached {word}")));
        } else if repo.files_under(&inside).is_ok_and(|seen| !seen.is_empty()) {
            problems
                .push(problem("is not ignored by Git", format!("echo '*' > {word}/.gitignore")));
        }
    }
    if problems.is_empty() {
        problems.push(Diagnosis::ok(NAME, format!("{shown} is private and writable")));
    }
    problems
}
