//! A task's ownership on a Git remote. The remote is written first, since it decides who has won.

use serde::{Deserialize, Serialize};
use wtk_git::{SharedRef, Swap};
use wtk_model::{ErrorCode, ObjectId, Ownership, TaskId, words};
use wtk_reconcile::ownership::{Step, record_step, take_shared_step};

use crate::write::{Mode, amend_if, now};
use crate::{Error, LoadedTask, ProjectView, Result, Written};

const VERSION: u64 = 1;

/// What the remote's ref holds.
#[derive(Serialize, Deserialize)]
struct Document {
    version: u64,
    #[serde(rename = "custody")]
    ownership: Ownership,
}

/// The part of a [`Document`] that every version has.
#[derive(Deserialize)]
struct Header {
    version: u64,
}

/// The place on a remote where one task's ownership is kept.
pub(super) struct Remote<'a> {
    name: &'a str,
    shared: SharedRef<'a>,
}

/// A step that has been decided.
struct Decided {
    ownership: Ownership,
    /// What the remote held at the time, and the write that put it there.
    seen: Option<(ObjectId, Ownership)>,
}

impl<'a> Remote<'a> {
    pub(super) fn of(view: &'a ProjectView<'_>, name: &'a str, task: &TaskId) -> Result<Self> {
        let repo = view.git.repo.as_ref().ok_or_else(|| {
            Error::new(ErrorCode::NoGit, "--remote needs a Git repository", "leave it out")
        })?;
        // A feature changes its route when it gains a checklist, and must keep its owner.
        let task = if task.is_private() { task.to_string() } else { task.name.clone() };
        let parts = [view.project.prefix.as_str(), &task];
        let key = words::joined(parts.into_iter().filter(|part| !part.is_empty()), "/");
        Ok(Self { name, shared: repo.shared_ref(name, &key) })
    }

    /// Takes `step` on the remote, then in the block.
    pub(super) fn take(
        &self,
        view: &ProjectView<'_>,
        loaded: LoadedTask,
        step: &Step,
    ) -> Result<(Written, Ownership)> {
        let mut is_on_remote = false;
        let taken = amend_if(
            view,
            loaded,
            (step.command(), Mode::Normal),
            |_, task_state| {
                let seen = self.read()?;
                let remote = (self.name, seen.as_ref().map(|(_, ownership)| ownership));
                let ownership = take_shared_step(task_state, remote, step, now())?;
                Ok((record_step(task_state, step, ownership.clone())?, Decided { ownership, seen }))
            },
            |loaded, decided| {
                let agrees = view.project.still_has(&loaded.task, &loaded.stored)?
                    && self.publish(decided)? == Swap::Won;
                is_on_remote |= agrees;
                Ok(agrees)
            },
        );
        match taken {
            Ok((written, decided)) => Ok((written, decided.ownership)),
            Err(error) if is_on_remote => Err(self.half_done(&error)),
            Err(error) => Err(error),
        }
    }

    fn read(&self) -> Result<Option<(ObjectId, Ownership)>> {
        let Some(held) = self.shared.read()? else { return Ok(None) };
        let (remote, name) = (self.name, self.shared.name());
        let garbled = |cause: serde_json::Error| {
            Error::new(
                ErrorCode::RemoteGarbled,
                format!("{name} on `{remote}` is not a record of ownership: {cause}"),
                format!("if nothing else uses it, run `git push {remote} --delete {name}`"),
            )
        };
        let Header { version } = serde_json::from_str(&held.text).map_err(garbled)?;
        if version > VERSION {
            let path = format!("{name} on `{remote}`").into();
            return Err(wtk_store::Error::Newer { path, version }.into());
        }
        let Document { ownership, .. } = serde_json::from_str(&held.text).map_err(garbled)?;
        Ok(Some((held.commit, ownership)))
    }

    fn publish(&self, Decided { ownership, seen }: &Decided) -> Result<Swap> {
        if seen.as_ref().is_some_and(|(_, theirs)| theirs == ownership) {
            return Ok(Swap::Won);
        }
        let document = Document { version: VERSION, ownership: ownership.clone() };
        let text = serde_json::json!(document).to_string();
        Ok(self.shared.swap(seen.as_ref().map(|(commit, _)| commit), &text)?)
    }

    fn half_done(&self, cause: &Error) -> Error {
        Error::new(
            ErrorCode::StepIncomplete,
            format!("`{}` has the step, but the block does not: {cause}", self.name),
            "mend that, then run the same command again to complete the step",
        )
    }
}
