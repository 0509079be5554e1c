//! Uncommitted work on a Git remote, where an offer leaves it for a successor.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use wtk_git::{Repository, SharedRef};
use wtk_model::ErrorCode;
use wtk_model::saved_work::{ContentId, SavedFile};

use super::SavedWork;
use super::disk::Spot;
use crate::step::shared_name;
use crate::{Error, LoadedTask, Project, ProjectView, Result};

const VERSION: u64 = 2;

/// What the ref's commit says. Its files are the contents, each under its id.
#[derive(Serialize, Deserialize)]
struct Document {
    version: u64,
    files: Vec<SavedFile>,
}

/// The work that an offer has sent.
pub(crate) struct Parcel {
    pub(super) files: Vec<SavedFile>,
    pub(super) contents: HashMap<ContentId, Vec<u8>>,
}

/// The ref that has the work of `task` on `remote`.
pub(crate) fn work_ref<'a>(
    project: &Project,
    repo: &'a Repository,
    remote: &str,
    task: &LoadedTask,
) -> SharedRef<'a> {
    repo.shared_ref(remote, &shared_name(project, &task.task.id)).beside("work")
}

impl Parcel {
    /// Replaces what `target` has with the `saved` work.
    pub(crate) fn send(
        project: &Project,
        target: &SharedRef<'_>,
        saved: Option<&SavedWork>,
    ) -> Result<()> {
        let files: Vec<_> =
            saved.into_iter().flat_map(SavedWork::portable_files).cloned().collect();
        let ids: BTreeSet<&ContentId> =
            files.iter().filter_map(|file| file.holds.content()).collect();
        let content = |id: &ContentId| {
            let lost = || {
                Error::new(
                    ErrorCode::Io,
                    "the saved work cannot be read back",
                    "run the command again",
                )
            };
            Ok((id.to_string(), project.saved_content(id).ok_or_else(lost)?))
        };
        let contents = ids.into_iter().map(content).collect::<Result<Vec<_>>>()?;
        let text = serde_json::json!(Document { version: VERSION, files }).to_string();
        Ok(target.replace(&text, &contents)?)
    }

    /// Nothing of it is trusted: one path that leads astray refuses the whole.
    pub(super) fn fetch(
        view: &ProjectView<'_>,
        repo: &Repository,
        remote: &str,
        task: &LoadedTask,
    ) -> Result<Self> {
        let source = work_ref(view.project, repo, remote, task);
        let place = format!("{} on `{remote}`", source.name());
        let Some(shared) = source.read()? else {
            let help = "the owner sends it with `transfer offer --with-work`";
            let message = format!("`{remote}` has no work of {}", task.task.id.name);
            return Err(Error::new(ErrorCode::NoSavedWork, message, help));
        };
        let garbled = |why: String| {
            let help = "nothing was written; have the owner abort, and offer again";
            Error::new(ErrorCode::RemoteGarbled, format!("{place} is no saved work: {why}"), help)
        };

        let Document { version, files } =
            serde_json::from_str(&shared.text).map_err(|it| garbled(it.to_string()))?;
        if version > VERSION {
            return Err(wtk_store::Error::Newer { path: place.into(), version }.into());
        }
        let contents: HashMap<_, _> =
            shared.files.into_iter().map(|bytes| (ContentId::of(&bytes), bytes)).collect();
        for SavedFile { path, holds, .. } in &files {
            if Spot::new(repo.root(), path).is_none() {
                return Err(garbled(format!("{path} is outside the working tree")));
            }
            if holds.content().is_some_and(|id| !contents.contains_key(id)) {
                return Err(garbled(format!("it lacks the content of {path}")));
            }
        }
        Ok(Self { files, contents })
    }
}
