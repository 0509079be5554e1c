//! Puts the record, the contract and the findings together, and gives the verdict.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashSet;

use wtk_model::report::{self, BindingKind, Cited, Recovery, TaskRef};
use wtk_model::{
    Answer, Approach, CheckStatus, Decision, DecisionStatus, Detail, Effect, Ending, FindingCode,
    GitBaseline, Item, ItemKind, Selection, Source, Statement, Verdict, cited_decisions, words,
};

use crate::TaskState;
use crate::masking::mask_credentials;

impl TaskState<'_> {
    /// Checks every claim of the record against its context.
    pub fn recovery(&self) -> Recovery {
        let mut recovery = self.judge(self.describe());
        mask_credentials(&mut recovery);
        recovery
    }

    fn judge(&self, mut recovery: Recovery) -> Recovery {
        if recovery.finished.is_some() {
            recovery.verdict = Verdict::Done;
            return recovery;
        }
        if self.is_no_work() {
            recovery.verdict = Verdict::Empty;
            return recovery;
        }
        recovery.findings = self.findings(&recovery);
        recovery.findings.sort_by_key(|finding| Reverse(finding.effect));
        recovery.verdict = recovery.findings.first().map_or(Effect::Info, |it| it.effect).into();

        let holding = recovery.findings.iter().filter(|finding| {
            finding.effect > Effect::Info && finding.code != FindingCode::DecisionSuperseded
        });
        let held_by = holding.filter_map(|finding| finding.subject.clone()).collect();
        recovery.next = self.next(held_by);
        recovery
    }

    /// All that the record and the files say, before any judgement of the next action.
    fn describe(&self) -> Recovery {
        let (context, record, notes) = (&self.context, self.record, self.context.notes);
        let baseline = record.books.baseline.as_ref();
        let recorded = baseline.and_then(|baseline| baseline.git.as_ref());
        let mut recovery = Recovery {
            revision: context.block.revision.map(|revision| revision.number),
            phase: record.phase.clone(),
            checkpointed_at: baseline.map(|baseline| baseline.at),
            task: Some(TaskRef::new(context.task, context.argument.into(), context.chosen_by)),
            objective: self.contract.objective.as_ref().map(cite),
            finished: self.finished(),
            plan: self.plan_report(),
            landed: self.landed(),
            constraints: self.entries(ItemKind::Constraint, &self.contract.constraints),
            limits: self.entries(ItemKind::Limit, &[]),
            decisions: self.entries(ItemKind::Decision, &notes.decisions),
            tried: self.entries(ItemKind::Tried, &[]),
            ended: self.ended(),
            approvals: self.approvals(),
            blockers: self.blockers(),
            release_questions: self.contract.release_questions.iter().map(cite).collect(),
            checks: self.checks(),
            build: self.build().into_iter().map(build).collect(),
            open_step: self.contract.open_step.as_ref().map(cite),
            claims: notes.claims.iter().map(claim).collect(),
            binding: self.binding(),
            git: report::Git {
                recorded: recorded.map(|git| self.git(git)),
                current: self.git_now().map(|git| self.git(&git)),
            },
            route: context.route.map(|route| route.frozen.clone()),
            ownership: self.ownership(),
            dispatches: record.books.ownership.dispatches.clone(),
            approach: self.approach(),
            reselect: self.reselect(),
            notes: self.notes(),
            noted_next: notes.next.as_ref().map(cite),
            noted_blockers: joined(&notes.blockers),
            reload: self.reload(),
            ..Recovery::default()
        };
        for item in &record.items {
            let (id, text) = (item.id().to_string(), item.text.clone());
            match &item.detail {
                Detail::Runtime { seen } => {
                    recovery.runtime.push(report::Runtime { id, text, last_seen: *seen });
                }
                Detail::Ref { kind } => {
                    recovery.refs.push(report::Ref { id, kind: kind.clone(), text });
                }
                Detail::Plain(ItemKind::Cleanup) => {
                    recovery.cleanup.push(report::Cleanup { id, name: text });
                }
                _ => {}
            }
        }
        recovery
    }

    /// The next action: the record's, or else that of its plan, or of notes which may give one.
    pub(crate) fn next_action(&self) -> Option<Cow<'_, str>> {
        let notes = self.context.notes;
        let by_hand = notes.next.as_ref().filter(|_| notes.next_is_the_action);
        let recorded = self.record.next.as_deref().map(Cow::from);
        recorded.or_else(|| self.planned_action()).or(by_hand.map(|next| next.text.as_str().into()))
    }

    /// The checkout as a checkpoint would see it, but for its fork.
    pub(crate) fn git_now(&self) -> Option<GitBaseline> {
        let now = self.context.checkout?;
        let is_plan = |path: &String| {
            self.contract.files.contains(path) && *path != self.context.task.handoff
        };
        Some(GitBaseline {
            place: now.place.clone(),
            branch: now.branch.clone(),
            content: now.content.clone(),
            plans: now.planning.iter().map(|path| self.shown(path)).filter(is_plan).collect(),
            fork: None,
        })
    }

    fn next(&self, held_by: Vec<String>) -> Option<report::Next> {
        let conditions = &self.record.books.conditions;
        let has_lapsed = |id: &&String| self.record.next.is_none() && held_by.contains(id);
        let independent_of =
            conditions.independent_of.keys().filter(|id| !has_lapsed(id)).cloned().collect();
        Some(report::Next {
            text: self.next_action()?.into_owned(),
            needs: conditions.needs.clone(),
            after: conditions.after.clone(),
            independent_of,
            held_by,
        })
    }

    /// What was dropped, oldest first. A request that was dropped stays among the approvals too.
    fn ended(&self) -> Vec<report::Ended> {
        let withdrawn = self.record.items.iter().filter_map(|item| match &item.detail {
            Detail::Approval(Answer::Withdrawn { because }) => Some(Ending::of(item, because)),
            _ => None,
        });
        let mut ended: Vec<Ending> = self.record.ended.iter().cloned().chain(withdrawn).collect();
        ended.sort_by_cached_key(|it| {
            self.record.facts_behind(&it.id.to_string()).next().map(|it| it.clock)
        });
        let report =
            |Ending { id, text, because }| report::Ended { id: id.to_string(), text, because };
        ended.into_iter().map(report).collect()
    }

    /// The project decision with this id.
    pub(crate) fn decision(&self, id: &str) -> Option<&Decision> {
        self.context.decisions.iter().find(|decision| decision.id == id)
    }

    /// The project decisions that `item` cites and that can be found.
    fn cited_by<'a>(&'a self, item: &'a Item) -> impl Iterator<Item = &'a Decision> {
        cited_decisions(&item.text).filter_map(|id| self.decision(id))
    }

    /// The record's items of one kind, then the `native` statements of that kind.
    fn entries(&self, kind: ItemKind, native: &[Statement]) -> Vec<report::ItemReport> {
        let recorded = self.record.items_of(kind).map(|item| {
            let cites: Vec<Cited> = self.cited_by(item).map(cite_decision).collect();
            let own = || self.context.source(Some(item.id())).to_string();
            let source = cites.first().map_or_else(own, |cited| cited.source.clone());
            report::ItemReport {
                id: Some(item.id().to_string()),
                text: item.text.clone(),
                source,
                cites,
                guards: item.guards.clone(),
            }
        });
        let native = native.iter().map(cite).map(|Cited { text, source }| report::ItemReport {
            id: None,
            text,
            source,
            cites: Vec::new(),
            guards: Vec::new(),
        });
        recorded.chain(native).collect()
    }

    fn binding(&self) -> Vec<report::Binding> {
        let refer = |kind, title: &str, at: &Source| report::Binding {
            title: title.to_owned(),
            source: at.to_string(),
            kind,
            guards: Vec::new(),
        };
        let sections = self.contract.binding.iter().map(|section| &section.title);
        let sections = sections.map(|it| refer(BindingKind::Section, &it.text, &it.source));
        let items = self.context.project_items.iter().cloned();
        let decisions = self.context.decisions.iter().filter(|it| in_force(it));
        let decisions =
            decisions.map(|it| refer(BindingKind::Decision, &it.id, &it.statement.source));
        sections.chain(items).chain(decisions).collect()
    }

    fn git(
        &self,
        GitBaseline { place, branch, content, plans, .. }: &GitBaseline,
    ) -> report::GitState {
        report::GitState {
            branch: branch.clone(),
            head: content.head.as_ref().map(ToString::to_string),
            uncommitted: content.changes.iter().map(|change| self.shown(&change.path)).collect(),
            uncommitted_plans: plans.clone(),
            unlisted: content.unlisted,
            fingerprint: content.fingerprint.0.to_string(),
            checkout: place.name.clone(),
        }
    }

    /// What a checkpoint stated, and for the rest what the notes do.
    fn approach(&self) -> Approach {
        let (own, noted) = (self.record.approach.clone(), self.context.notes.approach.clone());
        Approach {
            complexity: own.complexity.or(noted.complexity),
            risk: own.risk.or(noted.risk),
            topology: own.topology.or(noted.topology),
            review: own.review,
        }
    }

    fn reselect(&self) -> Vec<Selection> {
        let native = self.context.notes.selections.iter().cloned();
        let native = native.map(|(kind, name)| Selection { kind, name });
        let native: Vec<_> = native.filter(|it| !self.record.used.contains(it)).collect();
        [self.record.used.clone(), native].concat()
    }

    fn notes(&self) -> String {
        let notes = self.context.notes;
        let sibling =
            notes.sibling.iter().map(|it| format!("From {}:\n{}", it.source.path, it.text));
        let parts = self.record.remarks.iter().cloned().chain([notes.text.clone()]).chain(sibling);
        words::joined(parts.filter(|part| !part.is_empty()), "\n\n")
    }

    fn reload(&self) -> Vec<String> {
        let notes = self.context.notes;
        let cited = self.record.items.iter().flat_map(|item| self.cited_by(item));
        let written = notes.sibling.iter().chain(&notes.next).chain(&notes.blockers);
        let binding = self.contract.binding.iter().map(|section| &section.title);
        let progress = self.contract.plan.iter().flat_map(|plan| &plan.progress);
        let others = binding
            .chain(progress)
            .chain(cited.map(|it| &it.statement))
            .chain(written)
            .map(|it| &it.source.path);
        let files = self.context.instructions.iter().chain(&self.contract.files).chain(others);
        let referred = self.context.observed.referred.values().filter(|(_, is_there)| *is_there);
        let files = files.chain(referred.map(|(path, _)| path));
        let mut seen = HashSet::new();
        files.filter(|path| seen.insert(*path)).cloned().collect()
    }
}

/// Whether a project decision still binds, wholly or in part.
pub(crate) fn in_force(decision: &Decision) -> bool {
    !matches!(decision.status, DecisionStatus::Superseded(_))
}

pub(crate) fn cite(statement: &Statement) -> Cited {
    Cited { text: statement.text.clone(), source: statement.source.to_string() }
}

/// Several statements as one, at the place of the first.
fn joined(statements: &[Statement]) -> Option<Cited> {
    statements.iter().map(cite).reduce(|mut all, next| {
        all.text.extend([if all.text.ends_with('.') { " " } else { "; " }, &next.text]);
        all
    })
}

fn build(report::Check { claim, status, reason, .. }: report::Check) -> report::Build {
    report::Build { command: claim, status, reason }
}

fn cite_decision(Decision { id, statement, status }: &Decision) -> Cited {
    let status = match status {
        DecisionStatus::Active => "",
        DecisionStatus::PartlySuperseded(_) => " (partly superseded)",
        DecisionStatus::Superseded(_) => " (superseded)",
    };
    Cited { text: format!("{id}{status}: {}", statement.text), ..cite(statement) }
}

fn claim(statement: &Statement) -> report::Claim {
    report::Claim { cited: cite(statement), status: CheckStatus::Unsupported }
}

#[cfg(test)]
mod tests;
