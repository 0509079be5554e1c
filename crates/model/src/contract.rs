//! What a task's own files say must be built and how it is proven.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Digest, Plan};

/// A place in a user's file. It prints as `path:line`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The file, from the project's folder.
    pub path: String,
    /// The line, counted from 1.
    pub line: usize,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path, self.line)
    }
}

/// Something that a file says, as plain text on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// The words, as a reader of the rendered page sees them.
    pub text: String,
    /// Where they start.
    pub source: Source,
}

/// What a task's files say, and what could not be read in them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contract {
    /// The files that the contract was read from, and that an agent should read again.
    pub files: Vec<String>,
    /// Files that the contract names as part of itself, but that are not there.
    pub missing: Vec<String>,
    /// What the work is for.
    pub objective: Option<Statement>,
    /// The acceptance criteria.
    pub criteria: Vec<Criterion>,
    /// Constraints that the files state as such.
    pub constraints: Vec<Statement>,
    /// Sections that bind the work, such as `Landing` and `Out of scope`.
    pub binding: Vec<Binding>,
    /// The checks, in file order, each id once.
    pub checks: Vec<Check>,
    /// The commands of the `Build:` line, each as a check of its own that no contract names.
    pub build: Vec<Check>,
    /// The slices that group the checks.
    pub slices: Vec<Slice>,
    /// The checklist, when it has text but no check that can be read.
    pub unreadable: Option<Source>,
    /// The contract's own approval receipt.
    pub receipt: Option<Receipt>,
    /// Open questions that stop the build.
    pub questions: Vec<Statement>,
    /// Open questions that stop a release, and not the build.
    pub release_questions: Vec<Statement>,
    /// The first entry of a task list that has an open box.
    pub open_step: Option<Statement>,
    /// The plan of another workflow, if that is the contract.
    pub plan: Option<Plan>,
    /// How and where the workflow has closed the work.
    pub closed: Option<Statement>,
    /// Results that the workflow's own tools or verifier wrote down.
    pub reports: Vec<Report>,
    /// Faults that hid a part of a file, such as a check id used twice.
    pub problems: Vec<Statement>,
}

impl Contract {
    /// All that must pass: the build, and then the checks.
    pub fn gate(&self) -> impl Iterator<Item = &Check> + Clone {
        self.build.iter().chain(&self.checks)
    }
}

/// An acceptance criterion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Criterion {
    /// Its id as checks cite it, such as `AC 1` or `EXP-01`.
    pub id: String,
    /// What it asks, without its number, tick or status.
    pub statement: Statement,
}

/// A section that binds the work. It is cited, never copied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The section's heading.
    pub title: Statement,
    /// Its rows, bullets or paragraphs. More may be added; none may change or go.
    pub entries: Vec<Statement>,
}

/// A check's id as its checklist spells it, such as `C1`.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(transparent)]
pub struct CheckId(pub String);

impl CheckId {
    /// The name of the contract's term that the check is.
    pub fn term_name(&self) -> String {
        format!("check {self}")
    }

    /// The check's wording, given a digest of its claim and proofs. Format 1 stored that digest.
    pub fn with_wording(&self, claim_and_proofs: Digest) -> Digest {
        Digest::combine([Digest::of([&self.0]), claim_and_proofs])
    }
}

impl fmt::Display for CheckId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// A claim about the code, with the proofs that settle it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    /// Its id.
    pub id: CheckId,
    /// What it claims, without any tick or status mark.
    pub claim: Statement,
    /// Its proofs. All must pass.
    pub proofs: Vec<Proof>,
    /// The globs of its `Inputs:` line.
    pub inputs: Vec<Statement>,
    /// The ids of the criteria that it cites.
    pub criteria: Vec<String>,
    /// Where somebody ticked it or called it done. That is a claim, never evidence.
    pub ticked: Option<Source>,
}

impl Check {
    /// Tells one wording of the check from another: its id, its claim, its proofs and its inputs.
    pub fn wording(&self) -> Digest {
        self.wording_as(&self.id)
    }

    /// The wording that it would have under another id.
    pub fn wording_as(&self, id: &CheckId) -> Digest {
        let proofs = self.proofs.iter().map(|proof| match proof {
            Proof::Command(command) => Digest::of(["command", command]),
            Proof::Shared { command, words, .. } => Digest::of(
                ["shared", command.as_deref().unwrap_or_default()]
                    .into_iter()
                    .chain(words.iter().map(String::as_str)),
            ),
            // Format 1 read such a list as prose, and what was observed of it still counts.
            Proof::List { text, .. } | Proof::Prose(text) => Digest::of_words(text),
        });
        let inputs = self.inputs.iter().map(|glob| Digest::of(["input", &glob.text]));
        let claim = Digest::of_words(&self.claim.text);
        id.with_wording(Digest::combine([claim].into_iter().chain(proofs).chain(inputs)))
    }

    /// Whether a proof of it is for somebody to observe.
    pub fn has_prose(&self) -> bool {
        self.proofs.iter().any(|proof| matches!(proof, Proof::Prose(_)))
    }
}

/// One way in which a check is shown to hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
    /// A shell command that must succeed.
    Command(String),
    /// Several commands, or one with a note. All must succeed.
    List {
        /// The commands.
        commands: Vec<String>,
        /// The whole line.
        text: String,
    },
    /// `run NAME | words`: one line of a shared command's output must hold the words.
    Shared {
        /// The name after `run`.
        name: String,
        /// What the last `Run NAME:` line says, if there is one.
        command: Option<String>,
        /// The words, in order. With none, the command is judged as a plain one.
        words: Vec<String>,
    },
    /// Something for a person or an agent to observe. It is never run.
    Prose(String),
}

/// A group of checks that one builder can take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slice {
    /// Its id, such as `S1`.
    pub id: String,
    /// Its checks.
    pub checks: Vec<CheckId>,
}

/// A contract's `Approval` section.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Receipt {
    /// What was decided, and where the receipt says so.
    pub decision: Statement,
    /// Whether the decision is a usable one that does not refuse or withhold approval.
    pub granted: bool,
    /// What it covers, if it says.
    pub scope: Option<String>,
    /// Tells this receipt from a later one: a digest of all its fields.
    pub wording: Digest,
}

/// A `proofs.md`, `verification.md`, `validation.md` or `*.verified.md`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// Its file.
    pub path: String,
    /// The commit that it was made at, in hexadecimal as written.
    pub commit: Option<String>,
    /// A verifier's verdict on the whole task. A pass that its own tables contradict is none.
    pub verdict: Option<Ruling>,
    /// What it says of each check.
    pub results: Vec<ReportedResult>,
}

/// What a verifier says of a whole task.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// PASS.
    Pass,
    /// FAIL, at this place.
    Fail(Source),
}

/// What a report says of one check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReportedResult {
    /// The check.
    pub check: CheckId,
    /// How its proofs went, all taken together.
    pub outcome: crate::Outcome,
    /// The row that says so.
    pub source: Source,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_commands_has_the_wording_that_format_1_gave_it_as_prose() {
        let source = Source { path: "checks.md".into(), line: 1 };
        let wording = |proof| {
            let claim = Statement { text: "It works".into(), source: source.clone() };
            let (inputs, criteria, ticked) = Default::default();
            Check { id: CheckId("C1".into()), claim, proofs: vec![proof], inputs, criteria, ticked }
                .wording()
        };
        let list = Proof::List { commands: vec!["a".into(), "b".into()], text: "`a`, `b`".into() };
        assert_eq!(wording(list), wording(Proof::Prose("`a`, `b`".into())));
    }
}
