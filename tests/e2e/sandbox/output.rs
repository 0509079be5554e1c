//! What a program printed, and assertions on it that show all of it when they fail.

use std::fmt;
use std::process::{Child, Command};
use std::sync::OnceLock;

use serde_json::Value;

/// A program that has been started.
pub(crate) struct Running {
    pub(crate) child: Child,
    command: String,
}

impl Running {
    pub(crate) fn start(command: &mut Command) -> Self {
        let words = [command.get_program()].into_iter().chain(command.get_args());
        let shown = format!("{:?}", words.collect::<Vec<_>>());
        let child = command.spawn().unwrap_or_else(|error| panic!("{shown}: {error}"));
        Self { child, command: shown }
    }

    pub(crate) fn wait(self) -> Output {
        let output = self.child.wait_with_output().unwrap();
        Output {
            command: self.command,
            exit: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
            json: OnceLock::new(),
        }
    }
}

/// A program that has ended. The assertions return it, so that they chain.
pub(crate) struct Output {
    command: String,
    /// The exit code; -1 after a signal.
    pub(crate) exit: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    json: OnceLock<Value>,
}

impl Output {
    /// Stdout, which must be one JSON value.
    #[track_caller]
    pub(crate) fn json(&self) -> &Value {
        let parse = || serde_json::from_str(&self.stdout);
        self.json.get_or_init(|| parse().unwrap_or_else(|error| panic!("{error}\n{self}")))
    }

    /// The value at a JSON pointer such as `/task/name`, which must be there.
    #[track_caller]
    pub(crate) fn at(&self, pointer: &str) -> &Value {
        let Some(value) = self.json().pointer(pointer) else { panic!("no {pointer}\n{self}") };
        value
    }

    /// The text at a JSON pointer.
    #[track_caller]
    pub(crate) fn text(&self, pointer: &str) -> &str {
        let Some(text) = self.at(pointer).as_str() else { panic!("no text at {pointer}\n{self}") };
        text
    }

    /// The member of the array `list` whose `key` is `value`.
    #[track_caller]
    pub(crate) fn member(&self, list: &str, key: &str, value: &str) -> &Value {
        let mut members = self.json()[list].as_array().into_iter().flatten();
        let Some(member) = members.find(|member| member[key] == value) else {
            panic!("{list} has no {key} {value}\n{self}")
        };
        member
    }

    /// The text under `key` of each member of the array `list`.
    #[track_caller]
    pub(crate) fn each(&self, list: &str, key: &str) -> Vec<&str> {
        let Some(members) = self.json()[list].as_array() else { panic!("no {list}\n{self}") };
        members.iter().map(|member| member[key].as_str().unwrap_or("null")).collect()
    }

    /// The codes of the findings, in order.
    #[track_caller]
    pub(crate) fn codes(&self) -> Vec<&str> {
        self.each("findings", "code")
    }

    /// The first finding with this code.
    #[track_caller]
    pub(crate) fn finding(&self, code: &str) -> &Value {
        self.member("findings", "code", code)
    }

    /// The status of a check.
    #[track_caller]
    pub(crate) fn status(&self, check: &str) -> &str {
        self.member("checks", "id", check)["status"].as_str().unwrap()
    }

    /// Asserts the exit code.
    #[track_caller]
    pub(crate) fn exits(self, exit: i32) -> Self {
        assert!(self.exit == exit, "expected exit {exit}\n{self}");
        self
    }

    /// Asserts the value at a JSON pointer.
    #[track_caller]
    pub(crate) fn has(self, pointer: &str, value: impl Into<Value>) -> Self {
        let (expected, found) = (value.into(), self.at(pointer));
        assert!(*found == expected, "expected {expected} at {pointer}, found {found}\n{self}");
        self
    }

    /// Asserts a recovery's verdict, and the exit code that goes with it.
    #[track_caller]
    pub(crate) fn verdict(self, verdict: &str) -> Self {
        self.has("/verdict", verdict).exits(match verdict {
            "stale" => 3,
            "blocked" => 4,
            "ambiguous" | "empty" => 5,
            _ => 0,
        })
    }

    /// Asserts that the findings have these codes and no others, in any order.
    #[track_caller]
    pub(crate) fn finds(self, codes: &[&str]) -> Self {
        let (mut expected, mut found) = (codes.to_vec(), self.codes());
        expected.sort_unstable();
        found.sort_unstable();
        assert!(found == expected, "expected the findings {expected:?}, found {found:?}\n{self}");
        self
    }

    /// Asserts that the message of the finding `code` holds `words`.
    #[track_caller]
    pub(crate) fn explains(self, code: &str, words: &str) -> Self {
        let message = self.finding(code)["message"].as_str().unwrap();
        assert!(message.contains(words), "expected {words:?} in {message:?}\n{self}");
        self
    }

    /// Asserts that stdout or stderr holds `words`.
    #[track_caller]
    pub(crate) fn says(self, words: &str) -> Self {
        assert!(self.holds(words), "expected {words:?}\n{self}");
        self
    }

    /// Asserts that neither stdout nor stderr holds `words`.
    #[track_caller]
    pub(crate) fn never_says(self, words: &str) -> Self {
        assert!(!self.holds(words), "expected no {words:?}\n{self}");
        self
    }

    fn holds(&self, words: &str) -> bool {
        self.stdout.contains(words) || self.stderr.contains(words)
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { command, exit, stdout, stderr, .. } = self;
        write!(f, "--- {command} exited {exit}\n--- stdout\n{stdout}\n--- stderr\n{stderr}")
    }
}

/// The members of a JSON array of texts.
#[track_caller]
pub(crate) fn texts(array: &Value) -> Vec<&str> {
    array.as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect()
}
