//! Putting the results of proofs on record.

use std::collections::{BTreeMap, HashSet};

use wtk_model::{CheckId, CheckStatus, Content, Evidence, Record, Run};

use crate::marks::note_result;
use crate::{Amended, TaskState};

/// How many states of the code keep all their results, so that undoing an edit needs no new run.
/// Older states keep only the results that no newer one replaces.
const STATES_KEPT: usize = 4;

/// The result of proving one check.
#[derive(Clone, Debug)]
pub struct Earned {
    /// The check.
    pub check: CheckId,
    /// The code that its proofs started on.
    pub content: Option<Content>,
    /// What came of them.
    pub evidence: Evidence,
}

impl Earned {
    /// Whether it is the check's last result over again, on the same code.
    fn repeats(&self, record: &Record) -> bool {
        let last =
            record.books.runs.iter().find_map(|run| Some((run, run.results.get(&self.check)?)));
        last.is_some_and(|(run, old)| {
            run.fingerprint() == self.content.as_ref().map(|it| &it.fingerprint)
                && *old == Evidence { at: old.at, ..self.evidence.clone() }
        })
    }
}

/// Adds the `earned` results to the record, unless it has them all but for their time.
pub fn record_results(task_state: &TaskState<'_>, earned: &[Earned]) -> Amended {
    let mut record = task_state.record.clone();

    for Earned { check, evidence, .. } in earned {
        note_result(&mut record, check, evidence);
    }
    let new = if earned.iter().all(|it| it.repeats(&record)) { &[] } else { earned };
    let runs = &mut record.books.runs;
    for Earned { check, content, evidence } in new {
        // On the same inputs, an earlier result would go on speaking for this code.
        for run in runs.iter_mut().filter(|_| evidence.inputs.is_some()) {
            run.results.retain(|id, old| id != check || old.inputs != evidence.inputs);
        }
        let code = content.as_ref().map(|it| &it.fingerprint);
        let same = runs.iter().position(|run| run.fingerprint() == code);
        let mut run = same.map_or_else(
            || Run { content: content.clone(), results: BTreeMap::new() },
            |at| runs.remove(at),
        );
        run.results.insert(check.clone(), evidence.clone());
        runs.insert(0, run);
    }

    let mut unanswered: HashSet<&CheckId> = task_state.contract.gate().map(|it| &it.id).collect();
    for (age, run) in runs.iter_mut().enumerate() {
        run.results.retain(|check, _| unanswered.remove(check) || age < STATES_KEPT);
    }
    runs.retain(|run| !run.results.is_empty());

    let checks = task_state.context.with(&record).gate();
    let proven: HashSet<&CheckId> = earned.iter().map(|it| &it.check).collect();
    let changes = checks.iter().filter(|check| proven.contains(&check.id));
    let changes = changes.map(|check| format!("{} {}", check.id, check.status)).collect();
    note_met(&mut record, &checks);
    Amended { record, changes }
}

impl TaskState<'_> {
    /// Whether a check that the next action comes `--after` is passed, and the record has yet to
    /// say so. An undone edit or a report can pass a check with no run.
    pub fn has_unnoted_pass(&self, checks: &[wtk_model::report::Check]) -> bool {
        let conditions = &self.record.books.conditions;
        let mut passed = checks.iter().filter(|check| check.status == CheckStatus::Passed);
        passed.any(|it| conditions.after.contains(&it.id) && !conditions.met.contains(&it.id))
    }
}

/// Remembers which of the checks that the next action comes `--after` have now passed.
pub(crate) fn note_met(record: &mut Record, checks: &[wtk_model::report::Check]) {
    let conditions = &mut record.books.conditions;
    let awaited: HashSet<&CheckId> = conditions.after.iter().collect();
    let passed = checks.iter().filter(|check| check.status == CheckStatus::Passed);
    conditions.met.extend(passed.map(|check| &check.id).filter(|id| awaited.contains(id)).cloned());
}
