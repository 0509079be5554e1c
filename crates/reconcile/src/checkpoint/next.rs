//! The next action, and the conditions that belong to it.

use std::collections::{BTreeMap, HashMap};

use wtk_model::report::Approval;
use wtk_model::{CheckId, Conditions, Digest, ErrorCode, TaskCommand, words};

use super::Checkpointing;
use crate::{Many, Refusal};

impl Checkpointing<'_> {
    pub(super) fn set_next(&mut self) -> Result<(), Refusal> {
        let request = self.request;
        let new_phase = self.set("Phase", request.phase.as_deref(), |it| &mut it.phase)?;
        let mut new_action = self.set("Next", request.next.as_deref(), |it| &mut it.next)?;
        let goes_by_plan = request.plan.is_some() && request.next.is_none();
        if goes_by_plan && self.record.next.take().is_some() {
            self.changes.push("The next action follows the plan".into());
            new_action = true;
        }
        let (needs, after) = (self.check_ids(&request.needs)?, self.check_ids(&request.after)?);
        let independent_of = self.independent_of()?;
        let has_conditions = !(needs.is_empty() && after.is_empty() && independent_of.is_empty());
        self.require_next(new_phase, has_conditions)?;

        let before = self.record.books.conditions.clone();
        let conditions = &mut self.record.books.conditions;
        if request.next.is_some() || goes_by_plan {
            let mut met = std::mem::take(&mut conditions.met);
            met.retain(|id| !new_action && after.contains(id));
            *conditions = Conditions { needs, after, met, independent_of };
            self.record.books.is_reopened = self.context.contract.closed.is_some();
            if self.record.books.done.take().is_some() {
                self.changes.push("Reopened".into());
            }
        } else {
            // With no new action, these add to the conditions of the one on record.
            for (own, more) in [(&mut conditions.needs, needs), (&mut conditions.after, after)] {
                let more: Vec<_> = more.into_iter().filter(|id| !own.contains(id)).collect();
                own.extend(more);
            }
            conditions.independent_of.extend(independent_of);
        }
        if !new_action && before != self.record.books.conditions {
            self.changes.push("Changed what the next action waits for".into());
            self.point_out_released(&before);
        }
        Ok(())
    }

    /// Stating the same action again, without its conditions, ends them. That is easily not meant.
    fn point_out_released(&mut self, before: &Conditions) {
        let now = &self.record.books.conditions;
        let kept = |id: &&CheckId| now.needs.contains(id) || now.after.contains(id);
        let awaited = before.after.iter().filter(|id| !before.met.contains(*id));
        let released = words::list(before.needs.iter().chain(awaited).filter(|id| !kept(id)));
        if !released.is_empty() {
            self.notices.push(format!(
                "The next action no longer waits for {released}: --needs and --after belong to \
                 one --next. Give them again if it should."
            ));
        }
    }

    /// Says how to go on past the approvals and blockers that have just come to hold the action.
    pub(super) fn point_out_holds(&mut self) {
        let task_state = self.state();
        let is_new = |id: &str| {
            self.request.next.is_some()
                || self.request.plan.is_some()
                || self.added.iter().any(|it| it.to_string() == id)
        };
        let all = task_state.approvals();
        let (own, others): (Vec<_>, Vec<_>) =
            all.iter().partition(|it| task_state.is_asked_for(&all, &it.id));
        let open = others.into_iter().filter(|it| it.status.is_open());
        let open = open.map(|approval| (approval.id.clone(), approval.scope.clone()));
        let blockers = task_state.blockers().into_iter().map(|blocker| (blocker.id, blocker.text));
        let holding = open
            .chain(blockers)
            .filter(|(id, text)| is_new(id) && task_state.holds_next(&all, id, text));
        let ids: Vec<String> = holding.take(12).map(|(id, _)| id).collect();

        let mut notices = Vec::new();
        if !ids.is_empty() && self.has_next() {
            let named = ids.join(",");
            let command = task_state.repair(TaskCommand::SetIndependent(ids));
            notices.push(format!("If the next action does not depend on {named}: {command}"));
        }
        let independent_of = &self.record.books.conditions.independent_of;
        for Approval { id, .. } in own.into_iter().filter(|it| independent_of.contains_key(&it.id))
        {
            notices.push(format!(
                "The next action is what {id} asks for, so it waits for {id} all the same."
            ));
        }
        self.notices.append(&mut notices);
    }

    fn has_next(&self) -> bool {
        self.record.next.is_some() || self.record.books.following.is_some()
    }

    fn require_next(&self, new_phase: bool, has_conditions: bool) -> Result<(), Refusal> {
        let (request, books) = (self.request, &self.record.books);
        let only_ends =
            request.done || request.drop.ids().chain(request.accept.ids()).next().is_some();
        let reason = match (&request.next, request.done) {
            (Some(_), true) => {
                let message = "a finished task has no next action";
                return Err(Refusal::new(
                    ErrorCode::Usage,
                    message,
                    "give --done or --next, not both",
                ));
            }
            (Some(_), false) => return Ok(()),
            (None, false) if request.plan.is_some() => return Ok(()),
            // Nobody would be shown what a finished task gains.
            _ if books.done.is_some() && !(only_ends && self.added.is_empty()) => {
                "the task is finished, and only --next reopens it"
            }
            (None, true) => return Ok(()),
            _ if books.baseline.is_none() && request.active.is_none() => {
                "a first checkpoint needs --next"
            }
            _ if new_phase && (self.record.next.is_some() || !self.has_next()) => {
                "a change of phase needs --next"
            }
            _ if has_conditions && !self.has_next() => "conditions belong to a --next",
            _ => return Ok(()),
        };
        Err(Refusal::new(ErrorCode::MissingNext, reason, "add --next \"NEXT ACTION\""))
    }

    fn check_ids(&self, given: &Many) -> Result<Vec<CheckId>, Refusal> {
        let task_state = self.state();
        let mut ids = Vec::new();
        for id in given.ids() {
            let id = &task_state.check(id)?.id;
            if !ids.contains(id) {
                ids.push(id.clone());
            }
        }
        Ok(ids)
    }

    fn independent_of(&self) -> Result<BTreeMap<String, Digest>, Refusal> {
        let task_state = self.state();
        let approvals =
            task_state.approvals().into_iter().map(|approval| (approval.id, approval.scope));
        let blockers = task_state.blockers().into_iter().map(|blocker| (blocker.id, blocker.text));
        let known: Vec<(String, String)> = approvals.chain(blockers).collect();
        let by_id: HashMap<_, _> = known.iter().map(|it| (it.0.to_ascii_lowercase(), it)).collect();
        let find = |id: &str| {
            let now =
                task_state.item(id).map_or_else(|| id.to_owned(), |item| item.id().to_string());
            let found = by_id.get(&now.to_ascii_lowercase());
            found.map(|(id, text)| (id.clone(), task_state.independence_of(text))).ok_or_else(
                || {
                    let ids = known.iter().map(|(id, _)| id);
                    task_state.unknown(ErrorCode::UnknownId, "approval or blocker", id, ids)
                },
            )
        };
        self.request.independent_of.ids().map(find).collect()
    }
}

#[cfg(test)]
mod tests;
