//! Reads a command line far enough to tell its commands apart and to know a test runner.
//!
//! In `A && B`, the tests of A must not vouch for B, so a break is printed between the two. It is
//! a terminal escape, which never reaches the log. A line with any syntax that a break could
//! disturb runs as it is, and is judged as one command.

use std::fmt::Write as _;

/// `ESC [ N }` starts the output of the command whose index is N less this. No terminal uses it.
pub(crate) const FIRST_BREAK: usize = 7_700;
pub(crate) const MOST_PARTS: usize = 64;

/// Without `-v`, `go test` prints `ok` for a package whose tests were all skipped. `go env` also
/// gives the flags in Go's own settings file, which the variable would hide.
const VERBOSE_GO: &str = r#"export GOFLAGS="$(go env GOFLAGS 2>/dev/null) -test.v"; "#;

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
        let is_terse_go = |command: &Command<'_>| {
            let words = command.words();
            let is_verbose = words.iter().any(|it| it == "-v" || it == "-json");
            words.starts_with(&["go".into(), "test".into()]) && !is_verbose && !command.is_diverted
        };
        let mut text = String::from(if commands.iter().any(is_terse_go) { VERBOSE_GO } else { "" });
        for (index, Command { text: command, then, .. }) in commands.iter().enumerate() {
            text.push_str(command);
            if !then.is_empty() {
                let _ = write!(text, r"{then} printf '\033[{}}}' {then}", FIRST_BREAK + index + 1);
            }
        }
        Self { text, parts: commands.iter().map(Command::part).collect() }
    }
}

#[derive(Default)]
struct Command<'a> {
    text: &'a str,
    /// The `&&` or `;` that follows.
    then: &'static str,
    /// Whether its output goes to a file or a pipe.
    is_diverted: bool,
    /// The end of the pipeline, if it is one.
    last_stage: &'a str,
}

/// The commands of a plain list.
fn split(line: &str) -> Option<Vec<Command<'_>>> {
    const UNSAFE: [&str; 10] = ["$(", "${", "$?", "$_", "$'", "`", "<<", ";;", "[[", "\n"];
    const KEYWORDS: [&str; 7] = ["then", "do", "esac", "exec", "alias", "set", "trap"];
    if UNSAFE.iter().any(|syntax| line.contains(syntax)) {
        return None;
    }
    let (mut commands, mut current) = (Vec::new(), Command::default());
    let (mut start, mut stage, mut depth, mut quote) = (0, None, 0_usize, None);
    let mut bytes = line.bytes().enumerate().chain([(line.len(), b';')]).peekable();
    while let Some((at, byte)) = bytes.next() {
        let mut is_next = |next| bytes.next_if(|&(_, byte)| byte == next).is_some();
        let mut then = None;
        match (quote, byte) {
            (Some(open), _) if open == byte => quote = None,
            (None | Some(b'"'), b'\\') => drop(bytes.next()),
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'(') => depth += 1,
            (None, b')') => depth = depth.checked_sub(1)?,
            (None, b'>') => current.is_diverted |= !is_next(b'&'),
            (None, b'|') if !is_next(b'|') => (current.is_diverted, stage) = (true, Some(at + 1)),
            (None, b'&') if is_next(b'&') => then = Some("&&"),
            (None, b';') => then = Some(if at < line.len() { ";" } else { "" }),
            (None, b'&' | b'#' | b'{') => return None,
            _ => {}
        }
        if let Some(then) = then.filter(|_| depth == 0) {
            let last_stage = stage.take().map_or("", |stage| &line[stage..at]);
            let text = &line[start..at];
            commands.push(Command { text, then, last_stage, ..std::mem::take(&mut current) });
            start = at + then.len();
        }
    }
    let is_plain = |it: &Command<'_>| {
        it.text.split_whitespace().next().is_some_and(|first| !KEYWORDS.contains(&first))
    };
    let is_whole = commands.last()?.then.is_empty() && commands.len() <= MOST_PARTS;
    (is_whole && commands.iter().all(is_plain)).then_some(commands)
}

impl Command<'_> {
    fn part(&self) -> Part {
        const RUNNERS: [&str; 15] = [
            "cargo test",
            "cargo nextest",
            "pytest",
            "unittest",
            "jest",
            "vitest",
            "node --test",
            "bun test",
            "go test",
            "npm test",
            "npm run test",
            "pnpm test",
            "yarn test",
            "make test",
            "just test",
        ];
        const PREPARES: [&str; 6] =
            ["--no-run", "--list", "--collect-only", "--co", "--version", "--help"];
        /// Their exit code is the user's own test of the output.
        const ASSERTS: [&str; 5] = ["grep", "rg", "awk", "jq", "diff"];

        let words = self.words();
        let starts = |runner: &&str| {
            runner.split(' ').eq(words.iter().take(runner.split(' ').count()).map(String::as_str))
        };
        let asserts =
            self.last_stage.split_whitespace().next().is_some_and(|it| ASSERTS.contains(&it));
        if words.iter().any(|word| PREPARES.contains(&word.as_str())) {
            Part::Preparation
        } else if !RUNNERS.iter().any(starts) {
            Part::Other
        } else if self.is_diverted && !asserts {
            Part::MutedRunner
        } else {
            Part::Runner
        }
    }

    /// The program's name and its arguments, past what only sets it up or starts it.
    fn words(&self) -> Vec<String> {
        const STARTERS: [&str; 11] = [
            "env", "time", "timeout", "npx", "bunx", "uv", "uvx", "poetry", "run", "python",
            "python3",
        ];
        let name = |word: &str| word.rsplit('/').next().unwrap_or(word).to_owned();
        let mut words =
            shlex::split(self.text).unwrap_or_default().into_iter().skip_while(|word| {
                word.contains('=')
                    || word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
                    || STARTERS.contains(&name(word).as_str())
            });
        let program = words.next().map(|word| name(&word));
        // `+nightly` picks Cargo's toolchain.
        program.into_iter().chain(words.filter(|word| !word.starts_with('+'))).collect()
    }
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
