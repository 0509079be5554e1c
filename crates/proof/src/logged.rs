//! What can be told of a command that somebody else ran, from its line and its output alone.

use wtk_model::Counts;

use crate::judge::SummaryReader;
use crate::runners::{Role, may_run_tests};

/// Whether the command `line` starts a test runner, or a script that is named like one.
pub fn runs_tests(line: &str) -> bool {
    let commands = || wtk_shell::started_commands(line).unwrap_or_default();
    may_run_tests(line) && commands().iter().any(|words| Role::of(words).runs_tests())
}

/// The runners' own count in `output`, and whether they report a failure.
pub fn read_output(output: &str) -> (Option<Counts>, bool) {
    let mut reader = SummaryReader::default();
    for line in output.lines() {
        reader.read(line);
    }
    let summary = reader.finish().summary;
    (summary.own_counts(), summary.has_failure)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_line_that_starts_a_runner_runs_tests() {
        for (line, expected) in [
            ("cd app && uv run pytest -q 2>&1 | tail", true),
            ("bash -lc 'npm test'", true),
            ("./gradlew :app:unitTest", true),
            ("pnpm vitest run", true),
            ("cargo test --no-run", false),
            ("git commit -m 'make pytest pass'", false),
            ("cat tests/test_a.py", false),
        ] {
            assert_eq!(runs_tests(line), expected, "{line}");
        }
    }
}
