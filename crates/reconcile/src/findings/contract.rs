//! Findings about what binds the task: its contract, decisions, review and route.

use std::collections::{BTreeSet, HashMap};

use similar::{ChangeTag, TextDiff};
use wtk_model::{
    Decision, DecisionStatus, Digest, Effect, Finding, FindingCode, GitCommand, ItemKind, ObjectId,
    Repair, Statement, TaskCommand, cited_decisions, words,
};

use crate::terms::{digests, terms};
use crate::{Kept, Missing, TaskState};

impl TaskState<'_> {
    pub(super) fn contract_findings(&self) -> Vec<Finding> {
        // Files that were removed after their proofs are not missed, whatever else is still open.
        if self.context.observed.closed_out.is_some() {
            return Vec::new();
        }
        if let Some(fault) = &self.context.observed.plan_fault {
            return vec![file_unreadable(fault)];
        }
        let mut findings = self.contract_missing();
        if findings.is_empty() {
            findings.extend(self.contract_changed());
        }
        findings.extend(self.contract_unread());
        findings.extend(self.context.shared_faults.iter().map(file_unreadable));
        if self.context.shared_faults.is_empty() {
            findings.extend(self.decisions_superseded());
        }
        findings.extend(self.review_stale());
        findings.extend(self.route_findings());
        findings
    }

    pub(crate) fn contract_missing(&self) -> Vec<Finding> {
        let blocked = |message: String, repair: Repair| {
            Finding::new(FindingCode::ContractMissing, Effect::Blocked, message, repair)
        };
        let gone = self.context.observed.missing.iter().map(|Missing { path, kept }| match kept {
            Some(Kept::InCommit(commit)) => blocked(
                format!("{path} is gone; commit {} had it.", commit.short()),
                self.restore_from(commit),
            ),
            Some(Kept::OutsideCheckout) => {
                let folder = path.rsplit_once('/').map_or(".", |(folder, _)| folder);
                blocked(
                    format!("{path} is committed, but this sparse checkout leaves it out."),
                    GitCommand::WidenCheckout(folder.to_owned()).into(),
                )
            }
            None if *path != self.context.task.handoff => blocked(
                format!("{path} is gone, and no commit here has it. Only the user can give it back, or an --objective in its place."),
                self.state_objective(),
            )
            .asking(format!("Do you have {path}? If not, what is this work to achieve?")),
            None => blocked(
                format!("{path} is gone, and no commit here has it. Only if the user has given the task up, end it with --done."),
                self.repair(TaskCommand::GiveUp),
            )
            .asking(format!("Do you have {path}, or is this task given up?")),
        });
        let mut findings: Vec<Finding> = gone.collect();
        if let (Some(first), Some(_)) = (findings.first_mut(), &self.record.books.following) {
            first.message +=
                " If the plan has only moved, follow it there with `checkpoint --plan PATH`.";
        }

        // The project's own handoff has no contract file. It needs an objective once it is
        // checkpointed as work of its own.
        let books = &self.record.books;
        let exempt = self.context.task.id.is_project()
            && (books.baseline.is_none() || books.active.is_some());
        if findings.is_empty() && self.contract.objective.is_none() && !exempt {
            let message = "No objective can be found in the task's files. Do not guess one; record the user's with --objective.";
            let finding = blocked(message.into(), self.state_objective());
            findings.push(finding.asking("What is this work to achieve?"));
        }
        findings
    }

    /// The command that brings back every lost file which `commit` has.
    fn restore_from(&self, commit: &ObjectId) -> Repair {
        let is_there =
            |it: &&Missing| matches!(&it.kept, Some(Kept::InCommit(last)) if last == commit);
        let paths = self.context.observed.missing.iter().filter(is_there).map(|it| it.path.clone());
        // A plan that is gone as a whole has more files than those that are missed.
        let is_gone_plan = self.contract.plan.is_some() && !self.contract.missing.is_empty();
        let paths = if is_gone_plan { self.contract.missing.clone() } else { paths.collect() };
        GitCommand::Restore { commit: commit.clone(), paths }.into()
    }

    fn state_objective(&self) -> Repair {
        match self.record.books.baseline {
            Some(_) => self.repair(TaskCommand::SetObjective),
            None => self.repair(TaskCommand::Start),
        }
    }

    pub(crate) fn contract_changed(&self) -> Option<Finding> {
        let recorded = &self.record.books.baseline.as_ref()?.terms;
        let now = terms(&self.contract);
        let (still_there, known) = (digests(&now), recorded.values().collect::<BTreeSet<_>>());
        let newcomers: HashMap<_, _> =
            now.iter().filter(|it| !known.contains(&it.digest)).map(|it| (&it.name, it)).collect();

        let (mut differing, mut diff) = (Vec::new(), Vec::new());
        for (name, digest) in recorded.iter().filter(|(_, digest)| !still_there.contains(digest)) {
            let new = newcomers.get(name);
            differing.push(match new {
                Some(term) => format!("{name} was reworded ({})", term.statement.source),
                None => format!("{name} was removed"),
            });
            if let Some(old) = self.context.observed.old_terms.get(digest) {
                let new = new.map(|term| term.text()).unwrap_or_default();
                diff.push(format!("{name}: {}", word_diff(old, &new)));
            }
        }
        if differing.is_empty() {
            return None;
        }
        let message = format!("The contract changed: {}.", words::some_of(&differing, 12));
        let finding =
            Finding::new(FindingCode::ContractChanged, Effect::Stale, message, self.renew());
        Some(finding.with_detail(diff))
    }

    pub(crate) fn contract_unread(&self) -> Vec<Finding> {
        let unreadable = self.contract.unreadable.iter().map(|place| {
            let message = format!(
                "No check can be read in {}. A check is a line `**C1** - claim` with `Proof:` \
                 lines below it, or a table row with an id, a claim and a Proof column.",
                place.path
            );
            Finding::new(
                FindingCode::ChecksUnreadable,
                Effect::Info,
                message,
                Repair::Edit(place.path.clone()),
            )
        });
        let problems = self.contract.problems.iter().map(|problem| {
            let message = words::sentence(&format!("{}: {}", problem.source, problem.text));
            Finding::new(
                FindingCode::ContractProblem,
                Effect::Info,
                message,
                Repair::Edit(problem.source.path.clone()),
            )
        });
        unreadable.chain(problems).collect()
    }

    /// A decision that an item cites is found until the item is dropped. One that only the contract
    /// cites is found until the next checkpoint.
    fn decisions_superseded(&self) -> Vec<Finding> {
        let baseline = self.record.books.baseline.as_ref();
        let mut was_in_force = baseline.map(|it| it.decisions.clone()).unwrap_or_default();
        let finding = |decision: &str, message: String, command| {
            let repair = self.repair(command);
            Finding::new(FindingCode::DecisionSuperseded, Effect::Stale, message, repair)
                .about(&decision)
        };

        let mut findings = Vec::new();
        for item in self.citing_items() {
            let kind = item.id().kind;
            for id in cited_decisions(&item.text) {
                // With no decision log at all, the project keeps its decisions where we cannot see.
                let expected = was_in_force.remove(id)
                    || (kind == ItemKind::Decision && !self.context.decisions.is_empty());
                let Some((fate, successor)) = fate(self.decision(id), expected) else { continue };
                if successor.is_some_and(|next| cited_decisions(&item.text).any(|it| it == next)) {
                    continue;
                }
                let message = format!("{} cites {id}, which {fate}.", item.id());
                let because = format!("{id} {fate}");
                findings.push(finding(
                    id,
                    message,
                    TaskCommand::Replace { id: item.id(), because },
                ));
            }
        }
        for id in was_in_force {
            if let Some((fate, _)) = fate(self.decision(&id), true) {
                let message = format!("The contract cites {id}, which {fate}.");
                findings.push(finding(&id, message, TaskCommand::Checkpoint));
            }
        }
        findings
    }

    /// The items whose citations of project decisions are followed.
    pub(crate) fn citing_items(&self) -> impl Iterator<Item = &wtk_model::Item> {
        [ItemKind::Constraint, ItemKind::Limit, ItemKind::Decision]
            .into_iter()
            .flat_map(|kind| self.record.items_of(kind))
    }

    fn review_stale(&self) -> Option<Finding> {
        if self.record.books.reviewed? == self.under_review() {
            return None;
        }
        let message = "A decision, the complexity, the risk or the topology changed after the last \
                       review. Review the approach again.";
        let repair = self.repair(TaskCommand::Review);
        Some(Finding::new(FindingCode::ReviewStale, Effect::Stale, message, repair))
    }

    /// A digest of all that a review speaks for.
    pub(crate) fn under_review(&self) -> Digest {
        let approach = &self.record.approach;
        let stated = [&approach.complexity, &approach.risk, &approach.topology];
        let stated = stated.into_iter().map(|text| text.as_deref().unwrap_or_default());
        let recorded = self.record.items_of(ItemKind::Decision).map(|item| item.text.as_str());
        let native = self.context.notes.decisions.iter().map(|it| it.text.as_str());
        let noted = self.context.notes.approach.stated().map(|(_, text)| text);
        Digest::combine(stated.chain(recorded).chain(native).chain(noted).map(Digest::of_words))
    }

    fn route_findings(&self) -> Vec<Finding> {
        let route = self.context.route;
        let mut findings = Vec::new();
        let recorded = self.record.books.baseline.as_ref().and_then(|baseline| baseline.route);
        if recorded.is_some() && recorded != route.map(|route| route.digest) {
            let message = match route {
                Some(route) => format!(
                    "{} changed since the checkpoint. Unless the user asked for that, bring the \
                     old one back from Git.",
                    route.path
                ),
                None => "The route's snapshot, workflow.json, is gone. Bring it back from Git, or \
                         go on without it."
                    .into(),
            };
            findings.push(Finding::new(
                FindingCode::RouteChanged,
                Effect::Stale,
                message,
                self.renew(),
            ));
        }
        if let Some(differences) =
            route.map(|it| &it.frozen.differences).filter(|it| !it.is_empty())
        {
            let message = words::sentence(&format!(
                "The frozen route stands, though .wtk.toml now resolves otherwise: {}",
                words::some_of(differences, 4)
            ));
            let show = self.repair(TaskCommand::ShowRoute);
            let finding =
                Finding::new(FindingCode::RouteConfigChanged, Effect::Info, message, show);
            findings.push(finding.with_detail(differences.clone()));
        }
        findings
    }
}

/// The finding for a planning file that cannot be read. It may hold what binds.
pub fn file_unreadable(fault: &Statement) -> Finding {
    let repair = Repair::Edit(fault.source.path.clone());
    Finding::new(FindingCode::FileUnreadable, Effect::Stale, words::sentence(&fault.text), repair)
}

/// What became of a cited decision that no longer holds, and its successor.
fn fate(decision: Option<&Decision>, expected: bool) -> Option<(String, Option<&str>)> {
    match decision.map(|decision| &decision.status) {
        None if expected => Some(("is not in the decision log".into(), None)),
        Some(DecisionStatus::Superseded(None)) => Some(("was superseded".into(), None)),
        Some(DecisionStatus::Superseded(Some(by))) => {
            Some((format!("was superseded by {by}"), Some(by)))
        }
        _ => None,
    }
}

/// The change from `old` to `new` as `git diff --word-diff` marks it.
fn word_diff(old: &str, new: &str) -> String {
    let mut runs: Vec<(ChangeTag, String)> = Vec::new();
    // Masked first: the marks could part a credential from the name that gives it away.
    let [old, new] = [old, new].map(|text| words::clip(&wtk_secrets::mask(text), 2_000));
    for change in TextDiff::from_words(&old, &new).iter_all_changes() {
        match runs.last_mut() {
            Some((tag, text)) if *tag == change.tag() => text.push_str(change.value()),
            _ => runs.push((change.tag(), change.value().to_owned())),
        }
    }
    let mark = |(tag, text)| match tag {
        ChangeTag::Equal => text,
        ChangeTag::Delete => format!("[-{text}-]"),
        ChangeTag::Insert => format!("{{+{text}+}}"),
    };
    runs.into_iter().map(mark).collect()
}

#[cfg(test)]
mod tests;
