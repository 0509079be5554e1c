//! Works out, from the outside in, what becomes of a command's status and its output.

use wtk_shell::{Command, Pipeline, StatusUse};

use crate::programs::Program;
use crate::runners::Role;

/// What the commands around a command do with its status and its output.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    pub(crate) status: StatusUse,
    pub(crate) fallback: Fallback,
    pub(crate) output: Destination,
    pub(crate) is_background: bool,
    /// Whether its output becomes a value, as in `$(a)`.
    pub(crate) is_substituted: bool,
    /// Whether its output may show later than it runs, and so counts as that of an outer pipeline.
    pub(super) is_within_step: bool,
}

/// What `||` runs if a command fails.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fallback {
    None,
    Other,
    Tests,
}

/// Where a command's output goes. Of several that apply, the last counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Destination {
    Shown,
    /// Through a pipe to something other than a test.
    Piped,
    /// Into a file or a substitution.
    Kept,
    /// Into a test that shows what it found, such as `grep`.
    Test,
    /// Into a test that only gives its verdict, such as `grep -q`.
    SilentTest,
}

impl Context {
    pub(super) const LINE: Self = Self {
        status: StatusUse::Result,
        fallback: Fallback::None,
        output: Destination::Shown,
        is_background: false,
        is_substituted: false,
        is_within_step: false,
    };

    /// For `pipeline`, which is written in `source`.
    pub(super) fn in_pipeline(mut self, pipeline: &Pipeline, source: &str) -> Self {
        if self.status != StatusUse::Tested && pipeline.status != StatusUse::Result {
            self.status = pipeline.status;
        }
        if let Some(fallback) = pipeline.fallback.clone().and_then(|span| source.get(span)) {
            self.fallback = if has_runner(fallback) { Fallback::Tests } else { Fallback::Other };
        }
        self.is_background |= pipeline.is_background;
        self.is_within_step |= pipeline.is_background;
        self
    }

    /// For a stage before the one that is `last`. The rules for pipes answer for its status.
    pub(super) fn piped_into(self, last: &Command) -> Self {
        let words = last.texts();
        let program = Program::of(&words);
        let output = match last.outputs.first() {
            _ if program.is_silent_test() => Destination::SilentTest,
            Some(_) if program.is_test() => Destination::SilentTest,
            None if program.is_test() => Destination::Test,
            Some(_) => Destination::Kept,
            None => Destination::Piped,
        };
        Self { status: StatusUse::Tested, output: self.output.max(output), ..self }
    }

    pub(super) fn in_command(mut self, command: &Command) -> Self {
        if !command.outputs.is_empty() {
            self.output = self.output.max(Destination::Kept);
        }
        self
    }

    pub(super) fn in_simple_command(mut self, written: &str) -> Self {
        // A line that throws a command's complaints away expects it to fail.
        if self.status == StatusUse::Dropped && written.replace(' ', "").contains("2>/dev/null") {
            self.status = StatusUse::Tested;
        }
        self
    }

    /// The command that calls the function answers for its status and its output.
    pub(super) fn in_function(self) -> Self {
        Self { status: StatusUse::Tested, is_within_step: true, ..self }
    }

    pub(super) fn in_substitution(self) -> Self {
        Self { output: Destination::Kept, is_substituted: true, ..self.in_function() }
    }
}

/// Whether `script` plainly starts a test runner.
pub(super) fn has_runner(script: &str) -> bool {
    let commands = wtk_shell::started_commands(script).unwrap_or_default();
    commands.iter().any(|words| Role::of(words).runs_tests())
}
