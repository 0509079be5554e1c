//! What a session's log says of the work, with its edits checked against the checkout.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use wtk_git::Repository;
use wtk_history::{Account, LoggedEdit, LoggedRun, SessionLog};
use wtk_model::recap::{EditedFile, FileState, Recap, TestRun};
use wtk_model::report::Recovery;
use wtk_model::{Checkout, RepoPath, TaskId, Timestamp, Verdict};
use wtk_reconcile::reminders::unrecorded_turns;
use wtk_tasks::ProjectView;

use crate::{Project, Result};

/// The most files that are looked up, of those edited last.
const FILES: usize = 200;

/// A recap whose files have not been looked up yet.
pub(crate) struct Unchecked {
    recap: Recap,
    edits: Vec<LoggedEdit>,
    folder: Option<PathBuf>,
}

/// Reads `log`, from `since` on if that is given. It needs no Git.
pub(crate) fn read(log: &SessionLog, since: Option<Timestamp>) -> Unchecked {
    let Account { messages, todo, edits, runs } = log.account(since, &wtk_proof::runs_tests);
    let judge = |LoggedRun { reference, command, exit_code, output, offset }| {
        let (counts, has_failure) = wtk_proof::read_output(&output);
        // The tests may have passed, and a later command of the line failed.
        let may_be_anothers = counts.is_some()
            && wtk_shell::simple_commands(&command).is_some_and(|it| {
                it.last().is_some_and(|last| !wtk_proof::runs_tests(&last.join(" ")))
            });
        let failed = has_failure || (exit_code.is_some_and(|code| code != 0) && !may_be_anothers);
        let edited_after = edits.last().is_some_and(|edit| edit.offset > offset);
        TestRun { reference, command, exit_code, counts, failed, edited_after }
    };
    let runs = runs.into_iter().map(judge).collect();
    let recap =
        Recap { reference: log.reference.clone(), since, messages, todo, runs, ..Recap::default() };
    Unchecked { recap, edits, folder: log.folder.clone() }
}

/// `recovery`, with what `log` has to add to it.
pub(crate) fn added_to(
    mut recovery: Recovery,
    view: &ProjectView<'_>,
    log: &SessionLog,
) -> Recovery {
    // Another session's checkpoint records nothing that was said in this one.
    let task = recovery.task.as_ref().map(|task| TaskId::new(task.layout, &task.name));
    let is_anothers = task.is_some_and(|task| view.project.is_anothers(&task));
    let recap = read(log, recovery.checkpointed_at.filter(|_| !is_anothers)).check(view);

    recovery.findings.extend(unrecorded_turns(&recap));
    Recovery { session: Some(recap), ..recovery }
}

/// The recovery of a session that has no task.
pub(crate) fn alone(recap: Unchecked, view: &ProjectView<'_>) -> Recovery {
    let edited = recap
        .edits
        .iter()
        .rev()
        .take(FILES)
        .map(|edit| locate(view.project, recap.folder.as_deref(), edit));
    let plan = view.plan_among(&Vec::from_iter(edited.collect::<BTreeSet<_>>()));
    let (session, binding) = (Some(recap.check(view)), view.rules());
    Recovery { verdict: Verdict::Unrecorded, session, plan, binding, ..Recovery::default() }
}

impl Unchecked {
    pub(crate) fn is_empty(&self) -> bool {
        self.recap.is_empty() && self.edits.is_empty()
    }

    /// Says of each edited file what has become of it. Trouble with Git costs only that.
    pub(crate) fn check(self, view: &ProjectView<'_>) -> Recap {
        let Self { recap, edits, folder } = self;
        let project = view.project;
        let mut seen = HashSet::new();
        let located =
            edits.iter().rev().map(|edit| (locate(project, folder.as_deref(), edit), edit));
        let mut edits: Vec<_> =
            located.filter(|(path, _)| seen.insert(path.clone())).take(FILES).collect();
        edits.reverse();

        let git = view.git.repo.as_ref().zip(view.git.checkout().ok().flatten());
        let states =
            git.and_then(|(repo, now)| states(repo, now, &edits).ok()).unwrap_or_else(|| {
                edits
                    .iter()
                    .map(|(path, edit)| unwatched(&project.root().join(path.as_str()), edit))
                    .collect()
            });
        let shown = |path: &RepoPath| {
            let is_outside = path.as_str().starts_with('/');
            let path = if is_outside { path.to_string() } else { path.seen_from(&project.prefix) };
            wtk_secrets::mask(&path).into_owned()
        };
        let files = edits
            .iter()
            .zip(states)
            .map(|((path, _), state)| EditedFile { path: shown(path), state });
        // A record has rows of its own for what is uncommitted.
        let changes = git
            .into_iter()
            .filter(|_| recap.since.is_none())
            .flat_map(|(_, now)| &now.content.changes);
        let others = changes.map(|change| &change.path).filter(|path| !seen.contains(*path));
        Recap { files: files.collect(), also_uncommitted: others.map(shown).collect(), ..recap }
    }
}

/// The edited file from the checkout's root; its whole path if it is outside.
fn locate(project: &Project, folder: Option<&Path>, edit: &LoggedEdit) -> RepoPath {
    let path = folder.unwrap_or(project.dir()).join(&edit.path);
    // The agent may have been started through a link to the project.
    let real = path
        .ancestors()
        .skip(1)
        .find_map(|above| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?)));
    project.in_repo(real.unwrap_or(path))
}

fn states(
    repo: &Repository,
    now: &Checkout,
    edits: &[(RepoPath, &LoggedEdit)],
) -> Result<Vec<FileState>> {
    let changed: HashSet<_> =
        now.content.changes.iter().map(|it| &it.path).chain(&now.planning).collect();
    // Each state that is not known yet is that of a file that Git shows no change in.
    let mut known = Vec::new();
    let mut unclear = Vec::new();
    for (path, edit) in edits {
        let file = repo.root().join(path.as_str());
        known.push(if changed.contains(path) {
            Some(FileState::Uncommitted)
        } else if path.as_str().starts_with('/') {
            Some(unwatched(&file, edit))
        } else if file.symlink_metadata().is_ok() && repo.committed(path)?.is_none() {
            Some(FileState::Unwatched)
        } else {
            let bytes = wtk_store::read_limited(&file).ok().flatten();
            let is_there =
                edit.trace.is_in(bytes.as_deref().map(String::from_utf8_lossy).as_deref());
            is_there.map(|is_there| if is_there { FileState::Committed } else { FileState::Gone })
        });
        if known.last() == Some(&None) {
            unclear.push(path);
        }
    }

    let second = |edit: &LoggedEdit| edit.time.map_or(0, Timestamp::as_second);
    let earliest = edits.iter().map(|(_, edit)| second(edit)).min().unwrap_or(0);
    let commits = repo.last_changed(&unclear, earliest)?;
    let by_time = |(path, edit): &(RepoPath, &LoggedEdit)| {
        let is_committed = commits.get(path).is_some_and(|time| *time >= second(edit));
        if is_committed { FileState::Committed } else { FileState::Gone }
    };
    Ok(known
        .into_iter()
        .zip(edits)
        .map(|(state, edit)| state.unwrap_or_else(|| by_time(edit)))
        .collect())
}

fn unwatched(file: &Path, edit: &LoggedEdit) -> FileState {
    let is_as_left = file.exists() || edit.trace.is_in(None) == Some(true);
    if is_as_left { FileState::Unwatched } else { FileState::Gone }
}
