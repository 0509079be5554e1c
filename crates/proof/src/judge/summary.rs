//! Shows the output of one step to every runner's reader and to those of the reports.

use super::label::unlabelled;
use crate::reports::{Broken, Report, ShownDocuments, Tap};
use crate::runners::{OutputLine, RUNNERS, Reader, Seen, Summary};

/// Each reader has a bit. A runner's is that of its row.
const TAP: u32 = 1 << 31;
const DOCUMENTS: u32 = 1 << 30;
const MISSING_PROGRAM: u32 = 1 << 29;
const ALL_RUNNERS: u32 = (1 << RUNNERS.len()) - 1;
const _: () = assert!(ALL_RUNNERS < MISSING_PROGRAM);

/// For each byte, the readers that want a line which starts with it, and one which ends with it.
/// So most lines cost next to nothing.
static WANTED: [[u32; 256]; 2] = {
    const fn want(table: &mut [u32; 256], mut bytes: &[u8], reader: u32) {
        while let [byte, rest @ ..] = bytes {
            table[*byte as usize] |= reader;
            bytes = rest;
        }
    }
    let (mut first, mut last) = ([0; 256], [0; 256]);
    want(&mut first, Tap::FIRST_BYTES, TAP);
    want(&mut first, ShownDocuments::FIRST_BYTES, DOCUMENTS);
    want(&mut first, b"/", MISSING_PROGRAM);
    let mut row = 0;
    while row < RUNNERS.len() {
        want(&mut first, RUNNERS[row].first_bytes, 1 << row);
        want(&mut last, RUNNERS[row].last_bytes, 1 << row);
        row += 1;
    }
    [first, last]
};

/// What the output of one step says.
#[derive(Default)]
pub(crate) struct Reading {
    pub(crate) summary: Summary,
    pub(crate) has_broken_report: bool,
    /// The shell of some script complained that it found no such program.
    pub(crate) misses_program: bool,
}

pub(crate) struct SummaryReader {
    readers: Vec<Box<dyn Reader>>,
    tap: Tap,
    documents: ShownDocuments,
    reports: Summary,
    reading: Reading,
}

impl Default for SummaryReader {
    fn default() -> Self {
        Self {
            readers: RUNNERS.iter().map(|runner| (runner.reader)()).collect(),
            tap: Tap::default(),
            documents: ShownDocuments::default(),
            reports: Summary::default(),
            reading: Reading::default(),
        }
    }
}

impl SummaryReader {
    /// Gives the results of the tests in a report that `line` ends.
    pub(crate) fn read(&mut self, line: &str) -> Option<String> {
        let line = OutputLine::new(unlabelled(line));
        let [by_first, by_last] = &WANTED;
        let (text, raw) = (line.text.as_bytes(), line.raw.as_bytes());
        // An indented line starts both with its indent and with its text.
        let wanted = by_first[usize::from(*text.first()?)]
            | by_first[usize::from(*raw.first()?)]
            | by_last[usize::from(*text.last()?)];

        let mut rows = if starts_with_other_number(text) { 0 } else { wanted & ALL_RUNNERS };
        while rows != 0 {
            if let Some(summary) = self.readers[rows.trailing_zeros() as usize].read(line) {
                self.reading.summary += summary;
            }
            rows &= rows - 1;
        }
        if wanted & MISSING_PROGRAM != 0 {
            self.reading.misses_program |=
                line.text.starts_with("/bin/sh: ") && line.text.ends_with(" not found");
        }
        if wanted & TAP != 0 {
            self.tap.read(line);
        }
        if wanted & DOCUMENTS != 0 || self.documents.is_open() {
            let report = self.documents.read(line)?;
            return self.add(report);
        }
        None
    }

    pub(crate) fn finish(mut self) -> Reading {
        for summary in self.readers.iter_mut().filter_map(|reader| reader.finish()) {
            self.reading.summary += summary;
        }
        let tap = self.tap.finish().map(|summary| Report { summary, results: String::new() });
        for report in self.documents.finish().into_iter().chain([tap]) {
            self.add(report);
        }

        // A runner that shows both its totals and a report has not run its tests twice.
        let Self { mut reading, reports, .. } = self;
        if reading.summary.seen == Seen::Result {
            reading.summary.has_failure |= reports.has_failure;
            reading.has_broken_report = false;
        } else {
            reading.summary += reports;
        }
        reading
    }

    fn add(&mut self, report: Result<Report, Broken>) -> Option<String> {
        self.reading.has_broken_report |= report.is_err();
        let report = report.ok()?;
        self.reports += report.summary;
        Some(report.results)
    }
}

/// Whether `text` starts with a number that is no count, such as the date of a log's line. Many
/// readers want a line that starts with a digit.
fn starts_with_other_number(text: &[u8]) -> bool {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    digits > 0 && !matches!(text.get(digits), Some(b' ' | b'%'))
}
