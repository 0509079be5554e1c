//! `prove`: what runs, what a result is worth, and for how long.

mod bad_input;
mod conditions;
mod evidence;
mod flags;
mod grounds;
mod inputs;
mod reports;
mod runners;

use std::fmt::Write as _;

use crate::sandbox::{CHECKS, Output, Sandbox, texts};

impl Sandbox {
    /// A Lean feature whose checklist has `body`, committed.
    fn with_checklist(body: &str) -> Self {
        let project = Self::lean();
        project.write(CHECKS, format!("# Checks\n\nProfile: light\n\n## Checks\n\n{body}\n"));
        project.commit("Write the checks");
        project
    }

    /// A Lean feature with the checks C1, C2 and so on, each proven by one of `commands`.
    fn with_proofs(commands: &[&str]) -> Self {
        let mut body = String::new();
        for (number, command) in (1..).zip(commands) {
            writeln!(body, "**C{number}** - Claim {number} holds\nProof: `{command}`\n").unwrap();
        }
        Self::with_checklist(&body)
    }
}

impl Output {
    /// Asserts the status of every check, in order.
    #[track_caller]
    fn stands(self, statuses: &[&str]) -> Self {
        assert_eq!(self.each("checks", "status"), statuses, "{self}");
        self
    }

    /// Asserts how many commands ran.
    #[track_caller]
    fn ran(self, count: usize) -> Self {
        assert_eq!(texts(self.at("/ran")).len(), count, "{self}");
        self
    }
}
