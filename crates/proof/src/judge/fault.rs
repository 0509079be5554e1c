//! Why a command line that exits 0 has not passed.

use std::fmt;

use super::outcome::{Judgement, Outcome};
use crate::runners::ADVICE;

/// Of several faults, the first variant is the one to tell. A `String` is a program's name as the
/// line has it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fault {
    HiddenByPipe(String, u8),
    HiddenRunnerFailure(String, u8),
    ShownFailure,
    CutOff(String),
    Unfinished(String),
    Detached(String),
    Unparsed,
    Unwatched(String),
    BrokenReport,
    DroppedBesideTests(String, u8),
    MissingProgram,
    NoTest,
    RunnerNotRun(String),
    OneRanNoTest,
    NoCount(String, &'static str),
    /// Of a runner that only its output gives away.
    NoCountAfterStart,
}

impl Fault {
    /// Whether it only says that one runner showed no test. A test that is seen to pass then counts.
    pub(super) fn is_lack_of_tests(&self) -> bool {
        matches!(self, Self::OneRanNoTest | Self::NoCount(..) | Self::NoCountAfterStart)
    }

    pub(super) fn judgement(&self) -> Judgement {
        let outcome = match self {
            Self::HiddenByPipe(..) | Self::HiddenRunnerFailure(..) | Self::ShownFailure => {
                Outcome::Failed
            }
            _ => Outcome::ProvedNothing,
        };
        outcome.because(self.to_string())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::HiddenByPipe(name, 127) | Self::HiddenRunnerFailure(name, 127) => {
                write!(f, "program not found: `{name}`, though the line exits 0")
            }
            Self::HiddenByPipe(name, status) => {
                write!(f, "`{name}` failed with exit code {status}, which a pipe hid")
            }
            Self::HiddenRunnerFailure(name, status) => {
                write!(f, "`{name}` failed with exit code {status}, though the line exits 0")
            }
            Self::ShownFailure => f.write_str("exit code 0, but the output reports a failure"),
            Self::CutOff(name) => {
                write!(
                    f,
                    "`{name}` was cut off before it could fail; use `tail` in place of `head`"
                )
            }
            Self::Unfinished(name) => {
                write!(f, "`{name}` was not seen to finish; wait for it and keep its exit code")
            }
            Self::Detached(name) => {
                write!(f, "to this shell `&>` sends `{name}` to the background; write `>FILE 2>&1`")
            }
            Self::NoCountAfterStart => {
                write!(f, "a test runner showed no count of passed tests; {ADVICE}")
            }
            Self::Unparsed => f.write_str(
                "the line could not be parsed, and may hide a failure; move it into a script",
            ),
            Self::Unwatched(name) => write!(
                f,
                "the script of `{name}` cannot be watched, and may hide a failure; \
                 write it in the line itself"
            ),
            Self::BrokenReport => f.write_str("a test report is broken, or larger than 32 MiB"),
            Self::DroppedBesideTests(name, status) => write!(
                f,
                "`{name}` failed with exit code {status}, and the line went on; \
                 join it with `&&`, or add `|| true` if it may fail"
            ),
            Self::MissingProgram => f.write_str("exit code 0, but a program was not found"),
            Self::NoTest => f.write_str("no test ran"),
            Self::RunnerNotRun(name) => {
                write!(f, "no test ran: `{name}` was never asked to run one")
            }
            Self::OneRanNoTest => f.write_str("one of its commands ran no test"),
            Self::NoCount(name, advice) => {
                write!(f, "`{name}` showed no count of passed tests; {advice}")
            }
        }
    }
}
