//! The first line of a brief is true: READY only when the action may start, and quiet when work is over.

mod answers;
mod bad_input;
mod brief;
mod clearing;
mod gate;
mod landed;
mod layouts;
mod repairs;

use crate::sandbox::{CANCELLATION, CHECKS, SOURCE, Sandbox};

/// The proof of C3, which fails until [`CANCELLATION`] is added.
const C3_PROOF: &str = "grep -q '^on_cancel=stop' src/retry.sh";

impl Sandbox {
    /// What the hook gives a session that has just started.
    fn told_at_start(&self) -> String {
        let reply =
            self.feed("hook claude", r#"{"hook_event_name":"SessionStart","source":"startup"}"#);
        if reply.stdout.trim().is_empty() {
            return String::new();
        }
        reply.text("/hookSpecificOutput/additionalContext").to_owned()
    }
}

#[test]
fn an_ordinary_day_stays_ready() {
    let project = Sandbox::lean();
    project.git("switch --quiet --create retry");
    project.write("dist/app.js", "built\n").ok("checkpoint --next 'Add the cancellation case'");
    let is_ready = || assert!(!project.recover().verdict("ready").codes().contains(&"work-landed"));

    project.append(SOURCE, CANCELLATION);
    is_ready();
    project.ok("checkpoint --decision 'Cancel at once'");
    is_ready();
    project
        .append(CHECKS, "\n## More\n\n**C4** - It is a script\nProof: `test -f src/retry.sh`\n")
        .ok("prove");
    is_ready();
    project.write(".gitignore", "dist/\n");
    is_ready();
    project.remove("dist").commit("Cancel");
    is_ready();
    project.append(SOURCE, "jitter=on\n").git("commit --quiet --all --amend --no-edit");
    is_ready();
    project.ok("checkpoint --next 'Add jitter'");
    project.append(SOURCE, "jitter_ms=5\n").git("commit --quiet --all --amend --no-edit");
    is_ready();
    project.git("switch --quiet --create jitter");
    is_ready();
}
