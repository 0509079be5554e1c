//! What follows from having another workflow's plan for a contract.

use std::borrow::Cow;

use wtk_model::report::{Cited, PlanReport};
use wtk_model::{Digest, Plan, Step, StepCount, StepState, words};

use crate::TaskState;

/// The most characters of a step that are shown. Its place has the rest.
const STEP_CHARS: usize = 400;
const ALL_TICKED: &str =
    "Check the work against the plan, which has no open step; then end the task with --done";
const NO_STEPS: &str =
    "Read the plan, which has no steps yet, and record the first one with --next";

impl TaskState<'_> {
    /// The plan, if the next action is to be taken from it.
    fn leading_plan(&self) -> Option<&Plan> {
        self.contract
            .plan
            .as_ref()
            .filter(|_| self.record.next.is_none() && self.contract.missing.is_empty())
    }

    /// The step that is the next action.
    pub(crate) fn next_step(&self) -> Option<&Step> {
        self.leading_plan()?.open_steps().next()
    }

    /// The next action, if the plan gives it.
    pub(crate) fn planned_action(&self) -> Option<Cow<'_, str>> {
        let otherwise = if self.leading_plan()?.steps.is_empty() { NO_STEPS } else { ALL_TICKED };
        Some(self.next_step().map_or(otherwise.into(), |step| cite(step).text.into()))
    }

    /// What is stored to say that the next action does not wait for the item with this `text`.
    /// Given for one step of a plan, it does not hold for another.
    pub(crate) fn independence_of(&self, text: &str) -> Digest {
        let item = Digest::of_words(text);
        self.next_step().map_or(item, |step| Digest::combine([item, step.digest, step.heading]))
    }

    pub(crate) fn plan_report(&self) -> Option<PlanReport> {
        let plan = self.contract.plan.as_ref()?;
        let known = self.record.books.following.as_ref().map(|it| &it.ticked);
        let is_new = |step: &&Step| known.is_some_and(|known| !known.contains(&step.digest));
        Some(PlanReport {
            ticked_since: plan.ticked_steps().filter(is_new).map(cite).collect(),
            ..plan_report(plan)
        })
    }
}

/// How far `plan` says that it is.
pub fn plan_report(plan: &Plan) -> PlanReport {
    let later = plan.steps.iter().skip_while(|step| step.state != StepState::Open);
    PlanReport {
        ticked_later: later.filter(|step| step.state == StepState::Ticked).count(),
        path: plan.id.path.clone(),
        workflow: plan.id.workflow,
        steps: StepCount::of(plan.steps.iter().map(|step| step.state)),
        next_step: plan.open_steps().next().map(cite),
        ticked_since: Vec::new(),
        progress: plan.progress.as_ref().map(crate::recovery::cite),
        follow: None,
    }
}

/// Masked first, since a credential that is cut short is no longer found.
fn cite(Step { statement, .. }: &Step) -> Cited {
    Cited {
        text: words::clip(&wtk_secrets::mask(&statement.text), STEP_CHARS),
        source: statement.source.to_string(),
    }
}
