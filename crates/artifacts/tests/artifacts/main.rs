//! The crate as its callers use it.

mod agentit;
mod catalog;
mod checks;
mod corpus;
mod noise;
mod own_text;
mod plans;
mod reports;
mod sizes;
mod state;

use std::fmt::Debug;
use std::io;

use wtk_artifacts::{Artifacts, Files};
use wtk_model::{Contract, Layout, Statement, Task, TaskId};

const CHECKS: &str = ".specs/features/a/checks.md";
const PLAN: &str = ".specs/features/a/plan.md";
const STATE: &str = ".specs/STATE.md";

/// A block whose every line would mean something if it were read.
const BLOCK: &str = "<!-- wtk-handoff:begin v1 task=a revision=1 -->
- **Next:** Leaked
- **Blockers:** Leaked
- **Goal:** Leaked
- **Constraints:** Leaked
- **Checks:** C1, C2, I1, S1 passed

**C99** - Leaked
Proof: `leaked`
<!-- wtk-handoff:end -->
";

/// Paths and their texts.
struct Memory<'a>(&'a [(&'a str, &'a str)]);

impl Files for Memory<'_> {
    fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.0.iter().find(|(name, _)| *name == path).map(|(_, text)| text.as_bytes().to_vec()))
    }
}

fn task(layout: Layout, name: &str, handoff: &str) -> Task {
    Task { id: TaskId::new(layout, name), handoff: handoff.to_owned() }
}

fn read(task: &Task, files: &[(&str, &str)]) -> Artifacts {
    wtk_artifacts::read(task, &Memory(files)).expect("the files are text")
}

fn lean(files: &[(&str, &str)]) -> Contract {
    read(&task(Layout::Lean, "a", CHECKS), files).contract
}

fn texts<'a>(statements: impl IntoIterator<Item = &'a Statement>) -> Vec<&'a str> {
    statements.into_iter().map(|statement| statement.text.as_str()).collect()
}

/// All that was read, less the line numbers.
fn said(read: &impl Debug) -> String {
    let all = format!("{read:?}");
    all.split("line: ").map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit())).collect()
}
