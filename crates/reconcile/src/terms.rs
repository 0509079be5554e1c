//! The parts of a contract that may be added to, but neither removed nor reworded.

use std::collections::{BTreeSet, HashMap};

use wtk_model::{Baseline, Check, Contract, Digest, Proof, Statement, StepState};

/// An objective, criterion, constraint, check or step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term<'a> {
    /// What a finding calls it. No two terms of a contract share a name.
    pub name: String,
    /// Tells its wording from any other. Its position does not count.
    pub digest: Digest,
    /// What it says, and where.
    pub statement: &'a Statement,
    /// Whether it is a step that is no longer open, and so may change or go.
    pub(crate) is_behind: bool,
    /// The check, if it is one.
    check: Option<&'a Check>,
}

impl Term<'_> {
    /// Whether it is a check.
    pub(crate) fn is_check(&self) -> bool {
        self.check.is_some()
    }

    /// All of its wording, for a diff. It is stored, so its credentials are masked.
    pub fn text(&self) -> String {
        let proofs = self.check.iter().flat_map(|check| &check.proofs).map(|proof| match proof {
            Proof::Command(command) => format!(" Proof: `{command}`"),
            Proof::Shared { command, words, .. } => {
                format!(" Proof: `{}` | {}", command.as_deref().unwrap_or("?"), words.join(" "))
            }
            Proof::List { text, .. } | Proof::Prose(text) => format!(" Proof: {text}"),
        });
        let inputs = self.check.iter().flat_map(|check| &check.inputs);
        let inputs = inputs.map(|glob| format!(" Input: `{}`", glob.text));
        let whole: String =
            std::iter::once(self.statement.text.clone()).chain(proofs).chain(inputs).collect();
        wtk_secrets::mask(&whole).into_owned()
    }
}

/// The terms of `contract`.
pub fn terms(contract: &Contract) -> Vec<Term<'_>> {
    let mut seen = HashMap::<String, usize>::new();
    let mut terms = Vec::new();
    let mut add = |name: String, statement, digest, check, is_behind| {
        let uses = seen.entry(name.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        let name = if *uses == 1 { name } else { format!("{name} #{uses}") };
        terms.push(Term { name, digest, statement, is_behind, check });
    };
    let stated =
        contract.objective.iter().map(|objective| (Baseline::OBJECTIVE.to_owned(), objective));
    let criteria =
        contract.criteria.iter().map(|it| (format!("criterion {}", it.id), &it.statement));
    let constraints = contract.constraints.iter().map(|it| ("constraint".to_owned(), it));
    let binding = contract.binding.iter().flat_map(|section| {
        section.entries.iter().map(|entry| (format!("{} entry", section.title.text), entry))
    });
    for (name, statement) in stated.chain(criteria).chain(constraints).chain(binding) {
        add(name, statement, Digest::of_words(&statement.text), None, false);
    }
    for check in &contract.checks {
        add(check.id.term_name(), &check.claim, check.wording(), Some(check), false);
    }
    for step in contract.plan.iter().flat_map(|plan| &plan.steps) {
        add(
            format!("step {}", step.id),
            &step.statement,
            step.digest,
            None,
            step.state != StepState::Open,
        );
    }
    terms
}

/// The digests of `terms`.
pub(crate) fn digests(terms: &[Term<'_>]) -> BTreeSet<Digest> {
    terms.iter().map(|term| term.digest).collect()
}
