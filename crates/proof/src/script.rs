//! Reads a command line far enough to tell its commands apart and to know a test runner.
//!
//! In `A && B`, the tests of A must not vouch for B, so a break is printed between the two. It is
//! a terminal escape, which never reaches the log. A line with any syntax that a break could
//! disturb runs as it is, and is judged as one command.

use std::fmt::Write as _;

use wtk_shell::ListItem;

use crate::runners;

/// `ESC [ N }` starts the output of the command whose index is N less this. No terminal uses it.
pub(crate) const FIRST_BREAK: usize = 7_700;
pub(crate) const MOST_PARTS: usize = 64;

/// What is known of one command before it runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Part {
    /// Nothing.
    #[default]
    Other,
    /// It asks a runner to build or list tests, so running none is no fault.
    Preparation,
    /// A test runner.
    Runner,
    /// A test runner whose output is sent elsewhere.
    MutedRunner,
}

/// What the shell is given, and the commands in it.
pub(crate) struct Script {
    pub(crate) text: String,
    pub(crate) parts: Vec<Part>,
}

impl Script {
    pub(crate) fn new(line: &str) -> Self {
        let Some(commands) = split(line) else {
            return Self { text: line.to_owned(), parts: Vec::new() };
        };
        let mut setups: Vec<&str> = commands.iter().filter_map(ScriptCommand::setup).collect();
        setups.sort_unstable();
        setups.dedup();

        let mut text = setups.concat();
        for (index, ScriptCommand { item, .. }) in commands.iter().enumerate() {
            text.push_str(item.text);
            if let Some(separator) = item.separator {
                let (then, number) = (separator.as_str(), FIRST_BREAK + index + 1);
                let _ = write!(text, r"{then} printf '\033[{number}}}' {then}");
            }
        }
        Self { text, parts: commands.iter().map(ScriptCommand::part).collect() }
    }
}

/// The commands of `line`, if a break between them changes nothing.
fn split(line: &str) -> Option<Vec<ScriptCommand<'_>>> {
    /// These may read what the command before them left behind, or hold commands of their own.
    const UNSAFE: [&str; 10] = ["$(", "${", "$?", "$_", "$'", "`", "<<", ";;", "[[", "\n"];
    /// These change how the shell runs a break, or where it goes.
    const BUILTINS: [&str; 4] = ["exec", "alias", "set", "trap"];

    if UNSAFE.iter().any(|syntax| line.contains(syntax)) {
        return None;
    }
    let items = wtk_shell::plain_list(line)?;
    let mut programs = items.iter().filter_map(|item| item.text.split_whitespace().next());
    if items.len() > MOST_PARTS || programs.any(|program| BUILTINS.contains(&program)) {
        return None;
    }
    Some(items.into_iter().map(|item| ScriptCommand { words: words(item.text), item }).collect())
}

struct ScriptCommand<'a> {
    item: ListItem<'a>,
    words: Vec<String>,
}

impl ScriptCommand<'_> {
    /// What makes its runner print enough. Output that the user reads elsewhere is left as it is.
    fn setup(&self) -> Option<&'static str> {
        if self.item.is_diverted {
            return None;
        }
        (runners::started_by(&self.words)?.setup)(&self.words)
    }

    fn part(&self) -> Part {
        const PREPARES: [&str; 6] =
            ["--no-run", "--list", "--collect-only", "--co", "--version", "--help"];
        /// Their exit code is the user's own test of the output.
        const ASSERTS: [&str; 5] = ["grep", "rg", "awk", "jq", "diff"];

        let words = &self.words;
        let asserts = self.item.piped_into.as_deref().is_some_and(|it| ASSERTS.contains(&it));
        if words.iter().any(|word| PREPARES.contains(&word.as_str())) {
            Part::Preparation
        } else if runners::started_by(words).is_none() {
            Part::Other
        } else if self.item.is_diverted && !asserts {
            Part::MutedRunner
        } else {
            Part::Runner
        }
    }
}

/// The program's name and its arguments, past what only sets it up or starts it.
fn words(command: &str) -> Vec<String> {
    const STARTERS: [&str; 11] = [
        "env", "time", "timeout", "npx", "bunx", "uv", "uvx", "poetry", "run", "python", "python3",
    ];
    let name = |word: &str| word.rsplit('/').next().unwrap_or(word).to_owned();
    let mut words = shlex::split(command).unwrap_or_default().into_iter().skip_while(|word| {
        word.contains('=')
            || word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
            || STARTERS.contains(&name(word).as_str())
    });
    let program = words.next().map(|word| name(&word));
    // `+nightly` picks Cargo's toolchain.
    program.into_iter().chain(words.filter(|word| !word.starts_with('+'))).collect()
}

#[cfg(test)]
mod tests {
    use super::Part::{MutedRunner, Other, Preparation, Runner};
    use super::*;

    #[test]
    fn commands_are_told_apart() {
        let rows: &[(&str, &[Part])] = &[
            ("cargo +nightly test a 2>&1", &[Runner]),
            ("cd 'a && b' && CI=1 .venv/bin/python -m pytest >/dev/null", &[Other, MutedRunner]),
            ("cargo test --no-run; timeout 60 cargo test | tail -1", &[Preparation, MutedRunner]),
            ("cargo test | grep -q 'a ... ok'", &[Runner]),
            ("(cd a && make) && grep pytest list > out", &[Other, Other]),
            (r"find . -exec true \; && ! pytest > out || false", &[Other, Other]),
        ];
        for &(line, parts) in rows {
            assert_eq!(Script::new(line).parts, parts, "{line}");
        }
    }

    #[test]
    fn a_line_that_a_break_could_disturb_runs_as_it_is() {
        for line in [
            "false; test $? = 1",
            "false;",
            "if true; then false; fi",
            "ls | while read a; do false; done",
            "f() { true; false; }; f",
            "exec > out; true",
            "sleep 1 & true && wait",
            "true # a && b",
            "true && echo 'open",
            "true && (false",
            "true && false \\",
            "",
        ] {
            assert_eq!(Script::new(line).text, line);
        }
    }
}
