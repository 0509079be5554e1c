//! All that is known about one task, gathered for the rules to judge.

mod claims;
mod covers;
mod losses;
mod route;

use wtk_artifacts::{Artifacts, has_checklist, is_planned};
use wtk_model::report::{ChosenBy, TaskRef};
use wtk_model::{Checkout, Contract, Digest, Notes, Source, Statement, Task, TaskId};
use wtk_reconcile::{BlockState, Candidate, Observed, RouteFacts, TaskContext, TaskState};
use wtk_render::block::{Header, headers_in};

use crate::stored::StoredRecord;
use crate::{ProjectView, Result};

/// One task: its files, its record, and what has been looked up about the record's claims.
#[derive(Debug)]
pub struct LoadedTask {
    /// Which one.
    pub task: Task,
    /// What names it in a shell.
    pub argument: String,
    /// The rule that chose it.
    pub chosen_by: Option<ChosenBy>,
    /// What its files say.
    pub contract: Contract,
    /// What was written by hand beside its block.
    pub notes: Notes,
    /// Its record.
    pub stored: StoredRecord,
    /// Its frozen route.
    pub route: Option<RouteFacts>,
    pub(crate) observed: Observed,
}

impl LoadedTask {
    /// Reads the task's files, which is enough to tell whether it is finished.
    pub fn read(view: &ProjectView<'_>, task: &Task, rule: Option<ChosenBy>) -> Result<Self> {
        let Artifacts { contract, notes } = wtk_artifacts::read(task, view.project)?;
        let objective = contract.objective.as_ref().map(|it| Digest::of_words(&it.text));
        let stored =
            StoredRecord::read(view.sources(), task, objective, &view.former_names(&task.id))?;
        // In a clone, only history tells that the record went on in a checklist that is now gone.
        if let (Some(checklist), true) = (&stored.lost_checklist, stored.file.is_empty()) {
            let lost = Self::read(view, &view.locate(checklist), rule)?;
            if lost.stored.block.state != BlockState::Absent {
                return Ok(lost);
            }
        }
        let mut loaded = Self {
            task: task.clone(),
            argument: view.argument(&task.id),
            chosen_by: rule,
            contract,
            notes,
            route: route::facts(view.project, &task.id),
            stored,
            observed: Observed::default(),
        };
        if !task.id.is_project() {
            loaded.contract.binding.extend_from_slice(&view.project_record.binding);
        }
        loaded.share_project_notes(view);
        loaded.notice_strange_blocks();
        loaded.look_for_losses(view)?;
        Ok(loaded)
    }

    /// Looks up the record's claims, and gives the task as the rules judge it.
    pub fn examine<'a>(&'a mut self, view: &'a ProjectView<'_>) -> Result<TaskState<'a>> {
        self.look_up_claims(view)?;
        self.state(view)
    }

    /// The same, with the claims as [`LoadedTask::examine`] last found them.
    pub fn state<'a>(&'a self, view: &'a ProjectView<'_>) -> Result<TaskState<'a>> {
        Ok(self.context(view, view.git.checkout()?).with(&self.stored.record))
    }

    /// The task as results name it.
    pub fn reference(&self) -> TaskRef {
        TaskRef::new(&self.task, self.argument.clone(), self.chosen_by)
    }

    /// The task as one that could be meant; nothing if it is finished, or only points to another.
    pub fn candidate(&self, view: &ProjectView<'_>) -> Option<Candidate> {
        let record = &self.stored.record;
        let baseline = record.books.baseline.as_ref();
        let branch = baseline.map(|it| it.git.as_ref().and_then(|git| git.branch.as_ref()));
        let only_points = record.books.active.is_some() && record.next.is_none();
        let is_finished = self.context(view, None).with(record).finished().is_some();
        if is_finished || only_points {
            return None;
        }
        Some(Candidate {
            id: self.task.id.clone(),
            on_this_branch: branch == Some(view.git.branch.as_ref()),
            has_handoff: self.has_handoff(),
        })
    }

    /// Whether the task has a record or hand-written notes.
    pub fn has_handoff(&self) -> bool {
        let has_notes = !self.notes.text.is_empty() || self.notes.sibling.is_some();
        has_notes || self.stored.block.state != BlockState::Absent
    }

    /// Whether this stands for work, as a state file that holds nothing but decisions does not.
    pub fn is_task(&self) -> bool {
        !self.task.id.is_project() || self.has_handoff()
    }

    fn context<'a>(
        &'a self,
        view: &'a ProjectView<'_>,
        now: Option<&'a Checkout>,
    ) -> TaskContext<'a> {
        TaskContext {
            task: &self.task,
            argument: &self.argument,
            chosen_by: self.chosen_by,
            contract: &self.contract,
            notes: &self.notes,
            block: &self.stored.block,
            route: self.route.as_ref(),
            decisions: &view.decisions,
            project: &view.project.prefix,
            instructions: &view.instructions,
            checkout: now,
            observed: &self.observed,
            caller: &view.project.caller,
        }
    }

    /// The state file's notes are about the feature that they name, and about no other.
    fn share_project_notes(&mut self, view: &ProjectView<'_>) {
        let (id, shared, own) = (&self.task.id, &view.notes, &mut self.notes);
        let Some(named) = view.catalog.pointed_to(shared) else { return };
        if named.id == *id && has_checklist(id) {
            own.next = own.next.take().or_else(|| shared.next.clone());
            own.blockers = own.blockers.take().or_else(|| shared.blockers.clone());
            let whole = |source| Statement { text: shared.text.clone(), source };
            own.sibling = own.sibling.take().or_else(|| shared.source.clone().map(whole));
        } else if named.id.name != id.name && is_planned(id) {
            (own.next, own.blockers) = (None, None);
        }
    }

    /// Notes outlive the feature that they are about, and must not start it again.
    pub(crate) fn notice_finished(&mut self, feature: &TaskId) {
        let Some(named) = &self.notes.feature else { return };
        self.contract.problems.push(Statement {
            text: format!("These notes name {}, which is finished. Do not resume it", feature.name),
            source: named.source.clone(),
        });
    }

    /// A copied feature brings along a block that is not its own.
    fn notice_strange_blocks(&mut self) {
        if !self.stored.file.is_empty() || !has_checklist(&self.task.id) {
            return;
        }
        for Header { task: name, .. } in headers_in(self.stored.text()) {
            self.contract.problems.push(Statement {
                text: format!(
                    "The file has a block of the task {name}, which is other work and is not read for \
                     this one. Delete that block"
                ),
                source: Source { path: self.task.handoff.clone(), line: 1 },
            });
        }
    }
}
