//! Which commands have to run to prove which checks.

mod earning;

use std::collections::{HashMap, HashSet};

use wtk_model::{Check, CheckId, CheckStatus, ErrorCode, Proof};

pub use self::earning::Ran;
use crate::{Many, Refusal, TaskState};

/// The checks that a user asks about. With none named, it is all of them.
#[derive(Clone, Debug, Default)]
pub struct CheckSelection {
    /// Checks, by id.
    pub checks: Many,
    /// Slices, by id.
    pub slices: Many,
}

/// What has to run, and for which checks.
#[derive(Debug, Default)]
pub struct Agenda {
    /// Each distinct command, in order of first mention.
    pub steps: Vec<DueCommand>,
    due: Vec<Check>,
    /// Passed checks that share a command with a due one. A failure now outweighs their pass.
    bystanders: Vec<Check>,
    places: HashMap<String, usize>,
}

/// One command of an [`Agenda`].
#[derive(Debug)]
pub struct DueCommand {
    /// The command.
    pub command: String,
    /// The checks that it is run for; none if it is only a part of the build.
    pub checks: Vec<CheckId>,
    /// Whether some proof is the command as a whole, rather than one test of it.
    pub counts_whole: bool,
    /// For each test that must have run, the words that one line of output must hold.
    pub expect: Vec<Vec<String>>,
}

impl CheckSelection {
    /// Whether it names nothing, and so means every check and the build.
    pub fn is_everything(&self) -> bool {
        self.checks.0.is_empty() && self.slices.0.is_empty()
    }
}

impl TaskState<'_> {
    /// The checks that `selection` names, in the contract's order.
    pub fn select(&self, selection: &CheckSelection) -> Result<Vec<&Check>, Refusal> {
        let CheckSelection { checks, slices } = selection;
        if selection.is_everything() {
            return Ok(self.contract.checks.iter().collect());
        }
        let mut named = HashSet::new();
        for id in checks.ids() {
            named.insert(&self.check(id)?.id);
        }
        for id in slices.ids() {
            named.extend(self.slice(id)?);
        }
        if named.is_empty() {
            let help = "name one, or leave out --check and --slice to prove them all";
            return Err(Refusal::new(ErrorCode::UnknownCheck, "no check is selected", help));
        }
        Ok(self.contract.checks.iter().filter(|check| named.contains(&check.id)).collect())
    }

    /// Those of the selected checks that have a proof in prose, which is never run.
    pub fn in_prose(&self, selection: &CheckSelection) -> Result<Vec<CheckId>, Refusal> {
        let checks = self.select(selection)?.into_iter().filter(|check| check.has_prose());
        Ok(checks.map(|check| check.id.clone()).collect())
    }

    /// What to run for `selection`. Unless `force`d, commands that have passed on this very content
    /// do not run again.
    pub fn agenda(&self, selection: &CheckSelection, force: bool) -> Result<Agenda, Refusal> {
        let build = self.contract.build.iter().filter(|_| selection.is_everything());
        let selected: Vec<&Check> = build.chain(self.select(selection)?).collect();
        let standing = self.gate();
        let passed = standing.iter().filter(|check| check.status == CheckStatus::Passed);
        let passed: HashSet<&CheckId> = passed.map(|check| &check.id).collect();
        let is_due = |check: &&&Check| {
            has_command(check)
                && self.why_unprovable(check).is_none()
                && (force || !passed.contains(&check.id) && !self.awaits_observation(check))
        };
        let mut agenda = Agenda::default();
        for check in selected.iter().filter(is_due) {
            agenda.add(check);
        }
        let due: HashSet<CheckId> = agenda.due.iter().map(|check| check.id.clone()).collect();
        let others = self.contract.gate().filter(|check| !due.contains(&check.id));
        for check in others.filter(|it| passed.contains(&it.id) || self.awaits_observation(it)) {
            agenda.watch(check);
        }
        for step in &mut agenda.steps {
            step.checks.retain(|id| self.contract.build.iter().all(|build| build.id != *id));
        }
        Ok(agenda)
    }
}

impl Agenda {
    /// Whether no check is due.
    pub fn is_empty(&self) -> bool {
        self.due.is_empty()
    }

    fn add(&mut self, check: &Check) {
        for (command, words) in check.proofs.iter().flat_map(commands_in) {
            let place = *self.places.entry(command.to_owned()).or_insert(self.steps.len());
            if place == self.steps.len() {
                let command = command.to_owned();
                self.steps.push(DueCommand {
                    command,
                    checks: Vec::new(),
                    counts_whole: false,
                    expect: Vec::new(),
                });
            }
            let step = &mut self.steps[place];
            step.expects(words);
            if step.checks.last() != Some(&check.id) {
                step.checks.push(check.id.clone());
            }
        }
        self.due.push(check.clone());
    }

    fn watch(&mut self, check: &Check) {
        let mut shares = false;
        for (command, words) in check.proofs.iter().flat_map(commands_in) {
            if let Some(&place) = self.places.get(command) {
                self.steps[place].expects(words);
                shares = true;
            }
        }
        if shares {
            self.bystanders.push(check.clone());
        }
    }
}

impl DueCommand {
    fn expects(&mut self, words: &[String]) {
        self.counts_whole |= words.is_empty();
        if !words.is_empty() && !self.expect.iter().any(|it| it == words) {
            self.expect.push(words.to_vec());
        }
    }
}

/// The commands of `proof`, each with the words that its output must hold.
fn commands_in(proof: &Proof) -> impl Iterator<Item = (&str, &[String])> {
    let (commands, words): (&[String], &[String]) = match proof {
        Proof::Command(command) => (std::slice::from_ref(command), &[]),
        Proof::List { commands, .. } => (commands, &[]),
        Proof::Shared { command, words, .. } => (command.as_slice(), words),
        Proof::Prose(_) => (&[], &[]),
    };
    commands.iter().map(move |command| (command.as_str(), words))
}

/// Each command that the proofs of `check` run.
pub fn commands_of(check: &Check) -> impl Iterator<Item = &str> {
    check.proofs.iter().flat_map(commands_in).map(|(command, _)| command)
}

pub(crate) fn has_command(check: &Check) -> bool {
    check.proofs.iter().any(|proof| !matches!(proof, Proof::Prose(_)))
}
