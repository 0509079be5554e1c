//! Agentit's commands and files, and what any route keeps of how the work was approached.

mod approach;
mod bad_input;
mod checkpoint;
mod init;
mod route;
mod status;

use std::os::unix::fs::PermissionsExt as _;
use std::path::Path;

use serde_json::Value;

use crate::sandbox::{Output, Sandbox};

const STATE: &str = ".agentit/STATE.md";
const CHECKPOINTS: &str = ".agentit/checkpoints";
const SETTINGS: &str = ".config/wtk-handoff.toml";
const GOAL: &str = "Retry failed uploads";

/// A repository with a state as `init` leaves it.
fn fresh() -> Sandbox {
    let project = Sandbox::new();
    project.ok(["continuity", "init", GOAL]);
    project
}

/// A repository with a state that an agent has filled in.
fn filled() -> Sandbox {
    let project = fresh();
    for (old, new) in [
        ("**Branch:** (unset)", "**Branch:** main"),
        ("Constraints:", "Constraints: No new dependency"),
        ("packs: (unset)", "packs: backend"),
        ("Risk: (unset)", "Risk: low"),
        ("references:", "references: tdd"),
        ("relevant):", "relevant): github"),
        ("design decisions:", "design decisions: The user chose two retries"),
        ("Latest results:", "Latest results: 12 passed"),
        ("\n1.\n", "\n1. Add the cancellation case\n2. Open a pull request\n"),
    ] {
        project.replace(STATE, old, new);
    }
    project
}

/// Asserts that `text` is JSON with sorted keys, two spaces of indent and a final newline.
#[track_caller]
fn in_agentits_format(text: &str) -> Value {
    let mut json: Value = serde_json::from_str(text).unwrap();
    json.sort_all_objects();
    assert_eq!(text, format!("{json:#}\n"));
    json
}

impl Sandbox {
    /// Runs a `continuity` command, which must answer as Agentit does.
    #[track_caller]
    fn continuity(&self, args: &str) -> Output {
        let output = self.ok(format!("continuity {args}"));
        in_agentits_format(&output.stdout);
        assert_eq!(output.stderr, "");
        output
    }

    fn absolute(&self, path: &str) -> String {
        self.path(path).display().to_string()
    }

    pub(crate) fn permission_bits(&self, path: impl AsRef<Path>) -> u32 {
        self.path(path).metadata().unwrap().permissions().mode() & 0o777
    }

    /// Asserts that `git add -A` finds nothing new.
    #[track_caller]
    pub(crate) fn assert_nothing_to_stage(&self) {
        assert_eq!(self.git("add --all --dry-run"), "");
    }
}
