//! What is to be done about findings. A person's step is a question, and never a command to run.

use wtk_model::{Actor, Finding, Repair};

/// The label of the questions.
pub const ASK: &str = "Ask user";

/// What only a person can settle, each question once.
pub fn questions<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<String> {
    let mut questions: Vec<String> = findings.filter_map(|it| it.question.clone()).collect();
    questions.dedup();
    questions
}

/// Each of the agent's own repairs once, and the proofs of several checks as one command.
pub fn repairs<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<String> {
    let mut repairs: Vec<Repair> = Vec::new();
    for finding in findings.filter(|finding| finding.actor == Actor::Agent) {
        let mut repair = finding.repair.clone();
        let proving = repairs.iter_mut().find_map(Repair::proven_checks);
        if let (Some(checks), Some(more)) = (proving, repair.proven_checks()) {
            checks.append(more);
        } else if repairs.last() != Some(&repair) {
            repairs.push(repair);
        }
    }
    repairs.iter().map(ToString::to_string).collect()
}
