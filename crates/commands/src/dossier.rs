//! All that is known about one task, gathered for the rules to judge.

mod claims;
mod covers;
mod losses;
mod route;

use wtk_artifacts::Artifacts;
use wtk_model::report::{ChosenBy, TaskRef};
use wtk_model::{Checkout, Contract, Notes, Route, Source, Statement, Task, TaskId};
use wtk_reconcile::{BlockState, Candidate, Case, Observed, RouteFacts, Situation};
use wtk_render::block::Found;

use crate::Result;
use crate::stored::Stored;
use crate::survey::{Survey, has_checklist};

/// One task: its files, its record, and what has been looked up about the record's claims.
#[derive(Debug)]
pub(crate) struct Dossier {
    pub(crate) task: Task,
    /// What names it in a shell.
    pub(crate) argument: String,
    pub(crate) chosen_by: Option<ChosenBy>,
    pub(crate) contract: Contract,
    pub(crate) notes: Notes,
    pub(crate) stored: Stored,
    pub(crate) route: Option<RouteFacts>,
    pub(crate) observed: Observed,
}

impl Dossier {
    /// Reads the task's files, which is enough to tell whether it is finished.
    pub(crate) fn read(survey: &Survey<'_>, task: &Task, rule: Option<ChosenBy>) -> Result<Self> {
        let Artifacts { contract, notes } = wtk_artifacts::read(task, survey.project)?;
        let mut dossier = Self {
            task: task.clone(),
            argument: survey.argument(&task.id),
            chosen_by: rule,
            contract,
            notes,
            route: route::facts(survey.project, &task.id),
            stored: Stored::read(survey, task)?,
            observed: Observed::default(),
        };
        if dossier.situation(survey, None).with(&dossier.stored.record).is_of_a_namesake() {
            dossier.stored.start_afresh();
        }
        if !task.id.is_project() {
            dossier.contract.binding.extend_from_slice(&survey.overall.binding);
        }
        dossier.share_project_notes(survey);
        dossier.notice_strange_blocks();
        dossier.look_for_losses(survey)?;
        Ok(dossier)
    }

    /// Looks up the record's claims, and gives the case.
    pub(crate) fn examine<'a>(&'a mut self, survey: &'a Survey<'_>) -> Result<Case<'a>> {
        self.look_up_claims(survey)?;
        self.case(survey)
    }

    /// The case, with the claims as [`Dossier::examine`] last found them.
    pub(crate) fn case<'a>(&'a self, survey: &'a Survey<'_>) -> Result<Case<'a>> {
        Ok(self.situation(survey, survey.checkout()?).with(&self.stored.record))
    }

    /// The task as results name it.
    pub(crate) fn reference(&self) -> TaskRef {
        TaskRef::new(&self.task, self.argument.clone(), self.chosen_by)
    }

    /// The task as one that could be meant; nothing if it is finished, or only points to another.
    pub(crate) fn candidate(&self, survey: &Survey<'_>) -> Option<Candidate> {
        let record = &self.stored.record;
        let baseline = record.facts.baseline.as_ref();
        let branch = baseline.map(|it| it.git.as_ref().and_then(|git| git.branch.as_ref()));
        let only_points = record.facts.active.is_some() && record.next.is_none();
        let is_finished = self.situation(survey, None).with(record).finished().is_some();
        (!is_finished && !only_points).then(|| Candidate {
            id: self.task.id.clone(),
            on_this_branch: branch == Some(survey.branch.as_ref()),
            has_handoff: self.has_handoff(),
        })
    }

    /// Whether the task has a record or hand-written notes.
    pub(crate) fn has_handoff(&self) -> bool {
        let has_notes = !self.notes.text.is_empty() || self.notes.sibling.is_some();
        has_notes || self.stored.block.state != BlockState::Absent
    }

    /// Whether this stands for work, as a state file that holds nothing but decisions does not.
    pub(crate) fn is_task(&self) -> bool {
        !self.task.id.is_project() || self.has_handoff()
    }

    fn situation<'a>(&'a self, survey: &'a Survey<'_>, now: Option<&'a Checkout>) -> Situation<'a> {
        Situation {
            task: &self.task,
            argument: &self.argument,
            chosen_by: self.chosen_by,
            contract: &self.contract,
            notes: &self.notes,
            block: &self.stored.block,
            route: self.route.as_ref(),
            decisions: &survey.decisions,
            project: &survey.project.prefix,
            instructions: &survey.instructions,
            checkout: now,
            observed: &self.observed,
            caller: &survey.project.caller,
        }
    }

    /// The state file's notes are about the feature that they name, and about no other.
    fn share_project_notes(&mut self, survey: &Survey<'_>) {
        let (id, shared, own) = (&self.task.id, &survey.notes, &mut self.notes);
        let Some(named) = survey.catalog.pointed_to(shared) else { return };
        if named.id == *id && has_checklist(id) {
            own.next = own.next.take().or_else(|| shared.next.clone());
            own.blockers = own.blockers.take().or_else(|| shared.blockers.clone());
            let whole = |source| Statement { text: shared.text.clone(), source };
            own.sibling = own.sibling.take().or_else(|| shared.source.clone().map(whole));
        } else if named.id.name != id.name && id.route == Route::Project && !id.is_project() {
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

    /// A renamed or copied feature brings along a block that is not its own.
    fn notice_strange_blocks(&mut self) {
        if self.stored.found != Found::Nothing || !has_checklist(&self.task.id) {
            return;
        }
        for name in wtk_render::block::tasks_in(self.stored.text()) {
            self.contract.problems.push(Statement {
                text: format!(
                    "The file has a block of the task {name}, which is not read for this one. If \
                     the task was renamed, checkpoint what still binds, then delete that block"
                ),
                source: Source { path: self.task.handoff.clone(), line: 1 },
            });
        }
    }
}
