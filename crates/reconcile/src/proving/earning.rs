//! What a run or an observation earns for a check.

use std::collections::BTreeSet;
use std::ops::Add as _;

use wtk_model::{
    Basis, Check, Content, Counts, ErrorCode, Evidence, Matches, Outcome, Proof, RepoPath,
    TaskCommand, Timestamp, words,
};

use super::{Agenda, commands_in, has_command};
use crate::inputs::Code;
use crate::{Earned, Refusal, TaskState, clean};

/// How many of the paths that changed under a run are kept with its result.
const DISTURBED_KEPT: usize = 20;

/// What came of one [`DueCommand`](super::DueCommand).
#[derive(Debug)]
pub struct Ran {
    /// The code that it started on.
    pub content: Option<Content>,
    /// What the declared inputs held at its start, and at its end.
    pub matches: [Matches; 2],
    /// The paths that differed at its end, if the code did.
    pub disturbed: Option<Vec<RepoPath>>,
    /// The runners' own count of its tests.
    pub counts: Option<Counts>,
    /// What the command proved as a whole, and why.
    pub whole: (Outcome, String),
    /// The same for each entry of the step's `expect`.
    pub expected: Vec<(Outcome, String)>,
}

impl TaskState<'_> {
    /// What the `runs` of the agenda's first steps earn. A check whose commands have not all run
    /// earns only a failure.
    pub fn earned(&self, agenda: &Agenda, runs: &[Ran], at: Timestamp) -> Vec<Earned> {
        let earn = |check| self.earn(check, agenda, runs, at);
        let contradicted = agenda.bystanders.iter().filter_map(earn).filter(|earned| {
            earned.evidence.outcome < Outcome::Unobserved && earned.evidence.disturbed.is_none()
        });
        agenda.due.iter().filter_map(earn).chain(contradicted).collect()
    }

    fn earn(&self, check: &Check, agenda: &Agenda, runs: &[Ran], at: Timestamp) -> Option<Earned> {
        let (mut results, mut used, mut is_whole) = (Vec::new(), BTreeSet::new(), true);
        for (command, words) in check.proofs.iter().flat_map(commands_in) {
            match agenda.result(command, words, runs) {
                Some((step, result)) => {
                    used.insert(step);
                    results.push(result.clone());
                }
                None => is_whole = false,
            }
        }
        results.extend(check.proofs.iter().filter_map(without_a_run));
        let (outcome, reason) = results.into_iter().min_by_key(|(outcome, _)| *outcome)?;
        let is_bad = outcome < Outcome::Unobserved;
        if !is_whole && !is_bad {
            return None;
        }
        let declared = &self.inputs_of(check);
        let (content, inputs) = match used.first() {
            Some(&first) => (runs[first].content.clone(), runs[first].matches[0].digest(declared)),
            None => (self.content(), self.code_for(check).inputs),
        };
        let mut held = used.iter().flat_map(|&step| &runs[step].matches);
        let kept_its_inputs = inputs.is_some() && held.all(|it| it.digest(declared) == inputs);
        let counts = used.iter().filter_map(|&step| runs[step].counts).reduce(Counts::add);
        let mut evidence = Evidence {
            reason: is_bad.then_some(reason),
            disturbed: disturbance(&used, runs).filter(|_| !kept_its_inputs),
            basis: Some(counts.map_or(Basis::ExitCode, Basis::Tests)),
            inputs,
            ..Evidence::new(outcome, check.wording(), at)
        };
        // Running its commands again does not unsee what was observed on the same content.
        let code = Code { fingerprint: content.as_ref().map(|it| &it.fingerprint), inputs };
        if outcome == Outcome::Unobserved
            && let Some(seen) = self.result_on(check, code).filter(|it| it.observed.is_some())
        {
            (evidence.outcome, evidence.observed) = (seen.outcome, seen.observed.clone());
        }
        Some(Earned { check: check.id.clone(), content, evidence })
    }

    /// What somebody's word that they saw `outcome` earns for a check with a proof in prose.
    pub fn observe(
        &self,
        check: &Check,
        (outcome, note): (Outcome, &str),
        at: Timestamp,
    ) -> Result<Earned, Refusal> {
        if has_command(check) && !self.awaits_observation(check) {
            let when = if check.has_prose() {
                " that must pass first"
            } else {
                ", so it is run, not observed"
            };
            let message = format!("{} has a command{when}", check.id);
            let help = format!("run `{}`", self.repair(TaskCommand::Prove(vec![check.id.clone()])));
            return Err(Refusal::new(ErrorCode::HasCommand, message, help));
        }
        let code = self.code_for(check);
        let evidence = Evidence {
            observed: Some(clean("--note", note)?),
            basis: self.result_on(check, code).and_then(|commands| commands.basis),
            inputs: code.inputs,
            ..Evidence::new(outcome, check.wording(), at)
        };
        Ok(Earned { check: check.id.clone(), content: self.content(), evidence })
    }

    fn content(&self) -> Option<Content> {
        self.context.checkout.map(|checkout| checkout.content.clone())
    }
}

impl Agenda {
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

/// What a proof comes to that has no command to run.
fn without_a_run(proof: &Proof) -> Option<(Outcome, String)> {
    match proof {
        Proof::Shared { name, command: None, .. } => Some((
            Outcome::Fail,
            format!("no `Run {}:` line gives a command", words::clip(name, 60)),
        )),
        Proof::Prose(_) => Some((Outcome::Unobserved, String::new())),
        Proof::Command(_) | Proof::List { .. } | Proof::Shared { .. } => None,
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
