//! What a run or an observation earns for a check.

use std::collections::BTreeSet;

use wtk_model::{
    Check, Content, ErrorCode, Evidence, Outcome, Proof, RepoPath, TaskCommand, Timestamp, words,
};

use super::{Plan, command_of, has_command};
use crate::{Earned, Refusal, TaskState, clean};

/// How many of the paths that changed under a run are kept with its result.
const DISTURBED_KEPT: usize = 20;

/// What came of one [`PlannedCommand`](super::Step).
#[derive(Debug)]
pub struct Ran {
    /// The code that it started on.
    pub content: Option<Content>,
    /// The paths that differed at its end, if the code did.
    pub disturbed: Option<Vec<RepoPath>>,
    /// What the command proved as a whole, and why.
    pub whole: (Outcome, String),
    /// The same for each entry of the step's `expect`.
    pub expected: Vec<(Outcome, String)>,
}

impl TaskState<'_> {
    /// What the `runs` of the plan's first steps earn. A check whose commands have not all run
    /// earns only a failure.
    pub fn earned(&self, plan: &Plan, runs: &[Ran], at: Timestamp) -> Vec<Earned> {
        let earn = |check| self.earn(check, plan, runs, at);
        let contradicted = plan.bystanders.iter().filter_map(earn).filter(|earned| {
            earned.evidence.outcome < Outcome::Unobserved && earned.evidence.disturbed.is_none()
        });
        plan.due.iter().filter_map(earn).chain(contradicted).collect()
    }

    fn earn(&self, check: &Check, plan: &Plan, runs: &[Ran], at: Timestamp) -> Option<Earned> {
        let (mut results, mut used, mut is_whole) = (Vec::new(), BTreeSet::new(), true);
        for proof in &check.proofs {
            match (proof, command_of(proof)) {
                (_, Some((command, words))) => match plan.result(command, words, runs) {
                    Some((step, result)) => {
                        used.insert(step);
                        results.push(result.clone());
                    }
                    None => is_whole = false,
                },
                (Proof::Shared { name, .. }, None) => {
                    let name = words::clip(name, 60);
                    results.push((Outcome::Fail, format!("no `Run {name}:` line gives a command")));
                }
                _ => results.push((Outcome::Unobserved, String::new())),
            }
        }
        let (outcome, reason) = results.into_iter().min_by_key(|(outcome, _)| *outcome)?;
        let is_bad = outcome < Outcome::Unobserved;
        if !is_whole && !is_bad {
            return None;
        }
        let content = match used.first() {
            Some(&first) => runs[first].content.clone(),
            None => self.content(),
        };
        let mut evidence = Evidence {
            outcome,
            wording: check.wording(),
            at,
            observed: None,
            reason: is_bad.then_some(reason),
            disturbed: disturbance(&used, runs),
        };
        // Running its commands again does not unsee what was observed on the same content.
        if outcome == Outcome::Unobserved
            && let Some(seen) = self.observation(check, content.as_ref())
        {
            (evidence.outcome, evidence.observed) = (seen.outcome, seen.observed.clone());
        }
        Some(Earned { check: check.id.clone(), content, evidence })
    }

    fn observation(&self, check: &Check, content: Option<&Content>) -> Option<&Evidence> {
        let code = content.map(|it| &it.fingerprint);
        let mut runs = self.record.books.runs.iter();
        let run = runs.find(|run| run.fingerprint() == code)?;
        let seen = run.results.get(&check.id)?;
        (seen.observed.is_some() && seen.wording == check.wording()).then_some(seen)
    }

    /// What somebody's word that they saw `outcome` earns for a check with a proof in prose.
    pub fn observe(
        &self,
        check: &Check,
        (outcome, note): (Outcome, &str),
        at: Timestamp,
    ) -> Result<Earned, Refusal> {
        let has_prose = check.proofs.iter().any(|proof| matches!(proof, Proof::Prose(_)));
        if has_command(check) && !(has_prose && self.awaits_observation(check)) {
            let when =
                if has_prose { " that must pass first" } else { ", so it is run, not observed" };
            let message = format!("{} has a command{when}", check.id);
            let help = format!("run `{}`", self.repair(TaskCommand::Prove(vec![check.id.clone()])));
            return Err(Refusal::new(ErrorCode::HasCommand, message, help));
        }
        let observed = Some(clean("--note", note)?);
        let wording = check.wording();
        let evidence = Evidence { outcome, wording, at, observed, reason: None, disturbed: None };
        Ok(Earned { check: check.id.clone(), content: self.content(), evidence })
    }

    fn content(&self) -> Option<Content> {
        self.context.checkout.map(|checkout| checkout.content.clone())
    }
}

impl Plan {
    /// The step that ran `command`, and what it says of `words`.
    fn result<'r>(
        &self,
        command: &str,
        words: &[String],
        runs: &'r [Ran],
    ) -> Option<(usize, &'r (Outcome, String))> {
        let place = *self.places.get(command)?;
        let ran = runs.get(place)?;
        if words.is_empty() {
            return Some((place, &ran.whole));
        }
        let entry = self.steps[place].expect.iter().position(|it| it == words)?;
        Some((place, ran.expected.get(entry)?))
    }
}

/// What changed under the `used` runs or between them, unless they all saw one and the same code.
fn disturbance(used: &BTreeSet<usize>, runs: &[Ran]) -> Option<Vec<RepoPath>> {
    let (&first, &last) = (used.first()?, used.last()?);
    let code = |step: usize| runs[step].content.as_ref().map(|it| &it.fingerprint);
    if used.iter().all(|&step| runs[step].disturbed.is_none() && code(step) == code(first)) {
        return None;
    }
    let paths = runs[first..=last].iter().filter_map(|ran| ran.disturbed.as_ref()).flatten();
    Some(paths.collect::<BTreeSet<_>>().into_iter().take(DISTURBED_KEPT).cloned().collect())
}
