//! A task's ownership on a Git remote. The remote is written first, since it decides who has won.

use serde::{Deserialize, Serialize};
use wtk_git::{SharedRef, Swap};
use wtk_model::{
    Dispatch, ErrorClass, ErrorCode, KeptLedger, Ledger, ObjectId, Ownership, Record, Says,
};
use wtk_reconcile::ownership::{Step, record_step, take_shared_step};
use wtk_reconcile::showing;

use super::{in_project, shared_name};
use crate::saved_work::{Parcel, work_ref};
use crate::write::{Mode, Peer, amend_with, now};
use crate::{Error, LoadedTask, Project, ProjectView, Result, SavedWork, Written};

const VERSION: u64 = 2;

/// What the remote's ref holds.
#[derive(Serialize, Deserialize)]
struct Document {
    version: u64,
    /// What the facts show, for people. Format 1 has nothing else.
    #[serde(rename = "custody")]
    ownership: Ownership,
    ledger: Option<Ledger>,
}

/// The part of a [`Document`] that every version has.
#[derive(Deserialize)]
struct Header {
    version: u64,
}

/// The place on a remote where one task's ownership is kept.
pub(super) struct Remote<'a> {
    project: &'a Project,
    name: &'a str,
    /// The ref for each name that the task has had. It stays on the first that it was shared under.
    refs: Vec<SharedRef<'a>>,
    /// Which of them is in use.
    chosen: usize,
    /// What it held when last read, and the write that put it there.
    held: Option<(ObjectId, Ledger)>,
    has_the_step: bool,
    /// The work that is to be sent before the step, and where to.
    work: Option<(SharedRef<'a>, Option<&'a SavedWork>)>,
}

impl<'a> Remote<'a> {
    pub(super) fn of(
        view: &'a ProjectView<'_>,
        name: &'a str,
        loaded: &LoadedTask,
        (step, work): (&Step, Option<&'a SavedWork>),
    ) -> Result<Self> {
        let repo = view.git.repo.as_ref().ok_or_else(|| {
            Error::new(ErrorCode::NoGit, "--remote needs a Git repository", "leave it out")
        })?;
        let own = shared_name(view.project, &loaded.task.id);
        let former =
            loaded.stored.record.ledger.names.iter().map(|it| in_project(view.project, it));
        let names = former.filter(|former| *former != own).chain([own.clone()]);
        let refs = names.map(|task| repo.shared_ref(name, &task)).collect();
        let sends_work = matches!(step, Step::Offer { with_work: true, .. });
        let work = sends_work.then(|| (work_ref(view.project, repo, name, loaded), work));
        Ok(Self {
            project: view.project,
            name,
            refs,
            work,
            chosen: 0,
            held: None,
            has_the_step: false,
        })
    }

    /// Takes `step` on the remote, then in the block.
    pub(super) fn take(
        mut self,
        view: &ProjectView<'_>,
        loaded: LoadedTask,
        step: &Step,
    ) -> Result<(Written, Ownership)> {
        let (name, task, before) =
            (self.name, loaded.task.id.clone(), loaded.stored.record.clone());
        let taken = amend_with(
            view,
            loaded,
            (step.command(), Mode::Exclusive),
            &mut self,
            |remote, _, task_state| {
                let held =
                    remote.held.as_ref().map(|(_, ledger)| showing(ledger.clone()).books.ownership);
                let ownership = take_shared_step(task_state, (name, held.as_ref()), step, now())?;
                Ok((record_step(task_state, step, ownership.clone())?, ownership))
            },
        );
        let Err(error) = taken else { return taken };
        if self.has_the_step {
            return Err(Error::new(
                ErrorCode::StepIncomplete,
                format!("`{name}` has the step, but the block does not: {error}"),
                "mend that, then run the same command again to complete the step",
            ));
        }
        // `recover` uses no network, and would go on pointing to the offer.
        if let (Step::Accept { .. }, ErrorClass::Conflict, Some((_, mut ledger))) =
            (step, error.class(), self.held)
            && ledger.facts().any(|fact| before.ledger.fact(fact.id).is_none())
            && let Ok(lock) = view.project.lock()
        {
            ledger.ids.clone_from(&before.ledger.ids);
            let epoch = ledger.epoch;
            ledger.too_late.extend(view.project.caller.name.clone().map(|name| (name, epoch)));
            let kept = KeptLedger {
                task: task.clone(),
                outline: before.outline(),
                ledger,
                is_whole: false,
            };
            let _ = view.project.note_ledger(&lock, &task, kept);
        }
        Err(error)
    }

    fn parse(&self, text: &str) -> Result<Document> {
        let (remote, name) = (self.name, self.refs[self.chosen].name());
        let garbled = |cause: serde_json::Error| {
            Error::new(
                ErrorCode::RemoteGarbled,
                format!("{name} on `{remote}` is not a record of ownership: {cause}"),
                format!("if nothing else uses it, run `git push {remote} --delete {name}`"),
            )
        };
        let Header { version } = serde_json::from_str(text).map_err(garbled)?;
        if version > VERSION {
            let path = format!("{name} on `{remote}`").into();
            return Err(wtk_store::Error::Newer { path, version }.into());
        }
        serde_json::from_str(text).map_err(garbled)
    }
}

impl Peer for Remote<'_> {
    fn facts(&mut self, own: &Record) -> Result<Option<Ledger>> {
        self.held = None;
        for index in 0..self.refs.len() {
            self.chosen = index;
            if let Some(held) = self.refs[index].read()? {
                let Document { ownership, ledger, .. } = self.parse(&held.text)?;
                let ledger = ledger.unwrap_or_else(|| from_format_1(&ownership, &own.ledger));
                self.held = Some((held.commit, ledger));
                break;
            }
        }
        Ok(self.held.as_ref().map(|(_, ledger)| ledger.clone()))
    }

    fn agrees(&mut self, record: &Record) -> Result<bool> {
        if let Some((target, work)) = self.work.take() {
            Parcel::send(self.project, &target, work)?;
        }
        let ledger = record.ledger.of_ownership();
        if self.held.as_ref().is_none_or(|(_, held)| *held != ledger) {
            let document = Document {
                version: VERSION,
                ownership: record.books.ownership.clone(),
                ledger: Some(ledger),
            };
            let text = serde_json::json!(document).to_string();
            if self.refs[self.chosen].swap(self.held.as_ref().map(|(commit, _)| commit), &text)?
                != Swap::Won
            {
                return Ok(false);
            }
        }
        self.has_the_step = true;
        Ok(true)
    }
}

/// The facts of a document in format 1. A dispatch that it has counted, and does not list, has ended.
fn from_format_1(held: &Ownership, own: &Ledger) -> Ledger {
    let mut ledger = Ledger::from_format_1(held);
    let counted = own.compacted().filtered(|fact| {
        matches!(&fact.says, Says::Dispatch(it) if Dispatch::number(&it.id) <= Some(held.dispatched))
    });
    ledger.join(&counted.changes_to(&ledger, 1, |_| None));
    ledger
}
