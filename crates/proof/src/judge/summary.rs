//! Shows the output of one command to every runner's reader, to tell whether any test ran and
//! whether any failed.

use super::label::unlabelled;
use crate::runners::{OutputLine, RUNNERS, Reader, Summary};

pub(super) struct SummaryReader {
    readers: Vec<Box<dyn Reader>>,
    /// For each byte, the readers that want a line which starts with it.
    wanted_by: [Vec<usize>; 256],
    summary: Summary,
}

impl SummaryReader {
    pub(super) fn new() -> Self {
        let mut wanted_by = [const { Vec::new() }; 256];
        for (index, runner) in RUNNERS.iter().enumerate() {
            for &byte in runner.first_bytes {
                wanted_by[usize::from(byte)].push(index);
            }
        }
        // Characters that are not ASCII may share bytes.
        wanted_by.iter_mut().for_each(Vec::dedup);

        let readers = RUNNERS.iter().map(|runner| (runner.reader)()).collect();
        Self { readers, wanted_by, summary: Summary::NoRunner }
    }

    pub(super) fn read(&mut self, line: &str) {
        let line = OutputLine::new(unlabelled(line));
        let Some(first) = line.text.bytes().next() else { return };
        if is_missing_program(line.text) {
            self.summary = self.summary.max(Summary::NoProgram);
        }

        // An indented line starts both with its indent and with its text.
        let by_text = &self.wanted_by[usize::from(first)];
        let by_indent = &self.wanted_by[usize::from(line.raw.as_bytes()[0])];
        for &index in by_text.iter().chain(by_indent.iter().filter(|it| !by_text.contains(it))) {
            if let Some(summary) = self.readers[index].read(line) {
                self.summary = self.summary.max(summary);
            }
        }
    }

    pub(super) fn finish(self) -> Summary {
        self.readers.iter().map(|reader| reader.finish()).fold(self.summary, Summary::max)
    }
}

/// In `missing | tail`, the shell's complaint is all that shows.
fn is_missing_program(line: &str) -> bool {
    line.starts_with("/bin/sh: ") && line.ends_with(" not found")
}
