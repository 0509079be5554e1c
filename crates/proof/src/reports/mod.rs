//! The report formats that many runners write: `JUnit` XML, TAP and Jest's JSON.

mod files;
mod jest;
mod junit;
mod shown;
mod tap;

use std::fmt::Write as _;

pub(crate) use self::files::{Content, Files};
pub(crate) use self::shown::{ShownDocuments, is_report_line};
pub(crate) use self::tap::Tap;
use crate::runners::{Mark, Summary};

/// How much of a text is looked at to tell its format.
const START: usize = 4096;
/// No more of a report is held in memory.
const LARGEST: usize = 32 * 1024 * 1024;

/// A report that cannot be read to its end, or is larger than [`LARGEST`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Broken;

/// What a report says.
#[derive(Debug, Default)]
pub(crate) struct Report {
    pub(crate) summary: Summary,
    /// A line for each test, as a runner would list it.
    pub(crate) results: String,
}

impl Report {
    fn list(&mut self, name: &str, mark: Mark) {
        let symbol = match mark {
            Mark::Passed => '✓',
            Mark::Failed => '✗',
            _ => '○',
        };
        let _ = writeln!(self.results, "{symbol} {}", name.replace('\n', " "));
    }
}

/// A format that is parsed as a whole.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Document {
    Junit,
    Jest,
}

impl Document {
    /// The format of a text that starts with `start`.
    fn of(start: &str) -> Option<Self> {
        if junit::starts(start) {
            Some(Self::Junit)
        } else if jest::starts(start) {
            Some(Self::Jest)
        } else {
            None
        }
    }

    fn read(self, text: &str) -> Result<Report, Broken> {
        match self {
            Self::Junit => junit::read(text),
            Self::Jest => jest::read(text),
        }
    }
}
