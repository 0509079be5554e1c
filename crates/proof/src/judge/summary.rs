//! Reads test runners' summaries, to tell whether any test ran and whether any failed.
//!
//! Runners are known by their output, not by the command, which is often `make` or `npm test`.

use super::{Judgement, Outcome, go, mark, unlabelled};
use crate::Ending;

/// What the output says of the run. The last variant that applies stands, so one target with
/// tests among empty ones is a real run.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Said {
    #[default]
    NoRunner,
    NoProgram,
    NoTest,
    Passed,
    Failed,
}

impl Said {
    pub(super) fn counts(passed: u64, failed: u64) -> Self {
        match (passed, failed) {
            (_, 1..) => Self::Failed,
            (1.., 0) => Self::Passed,
            (0, 0) => Self::NoTest,
        }
    }

    pub(super) fn judge(self, ending: Ending) -> Judgement {
        use Outcome::{Failed, Passed, ProvedNothing};
        match (ending, self) {
            (Ending::Interrupted, _) => ProvedNothing.because(ending.to_string()),
            (Ending::Exited(0), Self::NoRunner) => Passed.because(ending.to_string()),
            (Ending::Exited(0), Self::Passed) => Passed.because("tests passed"),
            (Ending::Exited(0), Self::NoTest) => ProvedNothing.because("no test ran"),
            (Ending::Exited(0), Self::NoProgram) => {
                ProvedNothing.because("exit code 0, but a program was not found")
            }
            (Ending::Exited(0), Self::Failed) => {
                Failed.because("exit code 0, but the output reports a failure")
            }
            (Ending::Exited(_), Self::NoTest) => Failed.because(format!("{ending}; no test ran")),
            _ => Failed.because(ending.to_string()),
        }
    }

    /// Of a list such as `1 failed, 2 passed, 1 skipped`.
    fn listed(list: &str) -> Self {
        let sum = |words: &[&str]| {
            words.iter().map(|word| count(list, word)).fold(0, u64::saturating_add)
        };
        Self::counts(
            sum(&["passed", "xpassed", "measured"]),
            sum(&["failed", "error", "errors", "timed"]),
        )
    }
}

#[derive(Default)]
pub(super) struct Summaries {
    said: Said,
    /// The number in unittest's `Ran 3 tests`, until the verdict that follows it.
    unittest_ran: Option<u64>,
    /// Node reports a file in which no test ran as one passing test, named after the file.
    node_files: u64,
    go: go::Package,
}

impl Summaries {
    pub(super) fn read(&mut self, line: &str) {
        let line = unlabelled(line);
        let text = line.trim_ascii();
        let indent = line.len() - line.trim_ascii_start().len();
        let said = match text.as_bytes().first() {
            // nextest indents the output of a failed try, which a retry can make good.
            Some(b't') if indent == 0 => libtest(text).or_else(|| self.go.read(text, indent)),
            Some(b'o') => self.go.read(text, indent).or_else(|| self.node(text, indent)),
            Some(b'-' | b'?' | b'{') => self.go.read(text, indent),
            Some(b'F') => self
                .go
                .read(text, indent)
                .or_else(|| self.unittest(text))
                .or_else(|| pytest_progress(text)),
            Some(b'R' | b'O') => self.unittest(text),
            Some(b'N') => self.unittest(text).or_else(|| jest_or_vitest(text)),
            Some(b'T') => jest_or_vitest(text),
            Some(b'S') => nextest(text),
            Some(b'E' | b'e') => cargo(text).or_else(|| pytest_progress(text)),
            Some(b'.' | b's' | b'x' | b'X') => pytest_progress(text),
            Some(b'=' | b'n') => pytest(text),
            Some(b'0'..=b'9') => pytest(text).or_else(|| bun(text)).or_else(|| libtest(text)),
            Some(b'b') => bun(text),
            Some(b'/') => shell(text),
            Some(b'#' | 0xe2) => self.node(text, indent),
            _ => None,
        };
        let said = said.or_else(|| go::coverage(line));
        self.said = self.said.max(said.unwrap_or_default());
    }

    pub(super) fn said(&self) -> Said {
        self.said.max(self.go.said())
    }

    fn unittest(&mut self, line: &str) -> Option<Said> {
        if let Some(rest) = line.strip_prefix("Ran ") {
            let (ran, rest) = leading_number(rest)?;
            self.unittest_ran =
                (rest.starts_with("test in ") || rest.starts_with("tests in ")).then_some(ran);
            return None;
        }
        let (verdict, details) = line.split_once(" (").unwrap_or((line, ""));
        if !matches!(verdict, "OK" | "FAILED" | "NO TESTS RAN") {
            return None;
        }
        let unproved = details
            .split([',', ')'])
            .filter_map(|detail| detail.split_once('=')?.1.parse().ok())
            .fold(0, u64::saturating_add);
        let passed = self.unittest_ran.take()?.saturating_sub(unproved);
        Some(Said::counts(passed, u64::from(verdict == "FAILED")))
    }

    fn node(&mut self, line: &str, indent: usize) -> Option<Said> {
        let Some(total) = line.strip_prefix("# ").or_else(|| line.strip_prefix("ℹ ")) else {
            self.node_files += u64::from(indent == 0 && mark::is_node_file(line));
            return None;
        };
        let (name, number) = total.split_once(' ')?;
        let number: u64 = number.trim_ascii().parse().ok()?;
        match name {
            "pass" => {
                Some(Said::counts(number.saturating_sub(std::mem::take(&mut self.node_files)), 0))
            }
            "fail" | "cancelled" => (number > 0).then_some(Said::Failed),
            _ => None,
        }
    }
}

fn libtest(line: &str) -> Option<Said> {
    if let Some(result) = line.strip_prefix("test result: ") {
        return result.contains(" passed; ").then(|| Said::listed(result));
    }
    let lists_tests =
        (line.ends_with(" benchmarks") || line.ends_with(" benchmark")) && line.contains(" test");
    lists_tests.then_some(Said::NoTest)
}

/// Cargo stopped before any test: on an error, or for `--no-run`.
fn cargo(line: &str) -> Option<Said> {
    const ERRORS: [&str; 3] =
        ["error: could not compile `", "error: test failed, ", "error: no test target "];
    if ERRORS.iter().any(|error| line.starts_with(error)) {
        return Some(Said::Failed);
    }
    (line.starts_with("Executable ") && line.contains("/deps/")).then_some(Said::NoTest)
}

fn nextest(line: &str) -> Option<Said> {
    Some(Said::listed(line.strip_prefix("Summary [")?.split_once(" run: ")?.1))
}

fn pytest(line: &str) -> Option<Said> {
    const FIRST_WORDS: [&str; 10] = [
        "passed",
        "failed",
        "skipped",
        "deselected",
        "xfailed",
        "xpassed",
        "warning",
        "error",
        "test collected",
        "tests collected",
    ];
    let line = line.trim_matches(['=', ' ']);
    if !line.ends_with(['s', ')']) {
        return None;
    }
    let (list, time) = line.rsplit_once(" in ")?;
    time.split_once('s')?.0.parse::<f64>().ok()?;
    if list.starts_with("no tests ") {
        return Some(Said::NoTest);
    }
    // pytest leaves out what it has none of, so "0 errors in 2s" is some other tool.
    let (number, rest) = list.split_once(' ')?;
    let known = number != "0" && FIRST_WORDS.iter().any(|word| rest.starts_with(word));
    known.then(|| Said::listed(list))
}

/// With `-qq`, pytest prints only `..s.F [100%]`.
fn pytest_progress(line: &str) -> Option<Said> {
    let marks = line.strip_suffix("%]")?.rsplit_once('[')?.0.trim_ascii_end();
    let any = |sought: &[char]| u64::from(marks.contains(sought));
    marks
        .chars()
        .all(|mark| ".sxXFE".contains(mark))
        .then(|| Said::counts(any(&['.']), any(&['F', 'E'])))
}

fn jest_or_vitest(line: &str) -> Option<Said> {
    if line.starts_with("No tests found") || line.starts_with("No test files found") {
        return Some(Said::NoTest);
    }
    let listed = Some(line).filter(|line| line.ends_with(" total") || line.ends_with(')'));
    if line.starts_with("Tests:  ") || line.starts_with("Tests  ") {
        listed.map(Said::listed)
    } else if line.starts_with("Test Suites: ") || line.starts_with("Test Files  ") {
        // A file that did not load fails here and adds no failed test; one that passes may be empty.
        listed.map(|list| Said::counts(0, count(list, "failed")))
    } else {
        None
    }
}

fn bun(line: &str) -> Option<Said> {
    if line.starts_with("bun test v") {
        return Some(Said::NoTest);
    }
    match leading_number(line)? {
        (passed, "pass") => Some(Said::counts(passed, 0)),
        (1.., "fail") => Some(Said::Failed),
        _ => None,
    }
}

/// In `missing | tail`, the shell's complaint is all that shows.
fn shell(line: &str) -> Option<Said> {
    (line.starts_with("/bin/sh: ") && line.ends_with(" not found")).then_some(Said::NoProgram)
}

fn leading_number(text: &str) -> Option<(u64, &str)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let rest = text[digits..].strip_prefix(' ')?;
    Some((text[..digits].parse().ok()?, rest))
}

/// The number that stands before `word` in `list`.
fn count(list: &str, word: &str) -> u64 {
    let words = list.split([' ', ',', ';']);
    let mut pairs = words.clone().zip(words.skip(1));
    pairs.find_map(|(number, name)| number.parse().ok().filter(|_| name == word)).unwrap_or(0)
}
