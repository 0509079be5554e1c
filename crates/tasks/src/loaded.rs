//! All that is known about one task, gathered for the rules to judge.

mod claims;
mod covers;
mod losses;
mod other_content;
mod plan;
mod reports;
mod route;
mod work;

use wtk_artifacts::{Artifacts, has_checklist, is_planned};
use wtk_model::report::{ChosenBy, TaskRef};
use wtk_model::{
    Checkout, Contract, Digest, Following, Notes, Source, Statement, Task, TaskId, Timestamp,
};
use wtk_reconcile::{
    BlockState, Candidate, Observed, Progress, RouteFacts, TaskContext, TaskState, has_only_rules,
};
use wtk_render::block::{Header, headers_in};
use wtk_store::JournalEntry;

use crate::stored::StoredRecord;
use crate::{ProjectView, Result, to_the_second};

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
    /// The plan that it is about to follow, in place of any that its record names.
    pub(crate) new_plan: Option<Following>,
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
            new_plan: None,
        };
        loaded.read_plan(view);
        loaded.share_project_notes(view);
        loaded.notice_strange_blocks();
        if loaded.stored.record.books.baseline.is_none() {
            loaded.observed.verified_wordings = loaded.verified_wordings(view, &loaded.contract)?;
        }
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
        let is_only_rules =
            self.has_only_rules() && self.stored.block.revision.is_some() && !self.has_notes();
        if is_finished || only_points || is_only_rules {
            return None;
        }
        Some(Candidate {
            id: self.task.id.clone(),
            on_this_branch: branch == Some(view.git.branch.as_ref()),
            progress: self.progress(),
        })
    }

    /// Whether its last checkpoint, if it has had one, was made on the branch that is checked out.
    pub fn is_on_its_branch(&self, view: &ProjectView<'_>) -> bool {
        let recorded = self.stored.record.books.baseline.as_ref().and_then(|it| it.git.as_ref());
        recorded.is_none_or(|git| git.branch == view.git.branch)
    }

    /// When its record was last written.
    pub fn updated(&self, view: &ProjectView<'_>) -> Option<Timestamp> {
        let checkpointed = self.stored.record.books.baseline.as_ref().map(|it| it.at);
        let last = view.project.last_revision(&self.task.id);
        let is_this_one =
            |last: &JournalEntry| self.stored.block.revision.is_some_and(|it| it.id == last.id);
        last.filter(is_this_one).map(|last| to_the_second(last.at)).or(checkpointed)
    }

    fn progress(&self) -> Progress {
        // A feature with no checklist is shown the state file's notes, which are not its own.
        let has_notes = self.has_notes() && !is_planned(&self.task.id);
        match &self.contract.receipt {
            _ if self.stored.block.state != BlockState::Absent && !self.has_only_rules() => {
                Progress::Recorded
            }
            _ if self.is_idle() => Progress::Idle,
            _ if has_notes => Progress::Noted,
            Some(receipt) if receipt.granted => Progress::Approved,
            Some(_) => Progress::Unapproved,
            None => Progress::Planned,
        }
    }

    /// Whether this is the project's own handoff, and only says that no feature is active.
    fn is_idle(&self) -> bool {
        self.has_only_rules() && self.notes.is_idle
    }

    /// Whether this is the project's own handoff, and its record, if any, says nothing of any work.
    pub fn has_only_rules(&self) -> bool {
        self.task.id.is_project() && has_only_rules(&self.stored.record, &self.stored.block)
    }

    fn has_notes(&self) -> bool {
        !self.notes.text.is_empty() || self.notes.sibling.is_some()
    }

    /// Whether the task has a record or hand-written notes.
    pub fn has_handoff(&self) -> bool {
        self.has_notes() || self.stored.block.state != BlockState::Absent
    }

    /// Whether this stands for work, as a state file does not that is idle or has only decisions and rules.
    pub fn is_task(&self) -> bool {
        !self.has_only_rules() || (self.has_notes() && !self.is_idle())
    }

    pub(crate) fn context<'a>(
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
            project_items: if self.task.id.is_project() {
                &[]
            } else {
                &view.project_record.binding
            },
            needs_witness: view.needs_witness,
            shared_faults: &view.faults,
            project: &view.project.prefix,
            default_inputs: view.default_inputs(&self.task.id),
            is_in_jj_workspace: view.project.is_in_jj_workspace,
            instructions: &view.instructions,
            checkout: now,
            observed: &self.observed,
            caller: &view.project.caller,
            standpoint: &view.project.standpoint,
        }
    }

    /// The state file's notes are about the feature that they name, and about no other.
    fn share_project_notes(&mut self, view: &ProjectView<'_>) {
        let (id, shared, own) = (&self.task.id, &view.notes, &mut self.notes);
        let Some(named) = view.catalog.pointed_to(shared) else { return };
        if named.id == *id && has_checklist(id) {
            own.next = own.next.take().or_else(|| shared.next.clone());
            if own.blockers.is_empty() {
                own.blockers.clone_from(&shared.blockers);
            }
            let whole = |source| Statement { text: shared.text.clone(), source };
            own.sibling = own.sibling.take().or_else(|| shared.source.clone().map(whole));
        } else if named.id.name != id.name && is_planned(id) {
            (own.next, own.blockers) = (None, Vec::new());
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
