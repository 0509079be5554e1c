//! Adds up the tests of all steps, and holds each runner to a count of its own.
//!
//! In `A && B`, the tests of A must not vouch for B. A count that a runner does not show itself may
//! come from a report that it names, or from a later step that shows a file which this run wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::fault::Fault;
use super::step::{Due, EndedStep, MOST};
use super::summary::SummaryReader;
use crate::reports::{Broken, Content, Files};
use crate::runners::{Role, Seen, Summary};

/// The step that answers for a report.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Owner {
    step: usize,
    is_runner: bool,
    /// Whether it ran nothing that could write a report, which is then that of some other step.
    only_names: bool,
}

pub(super) struct Tally {
    files: Files,
    steps: usize,
    /// The counts that are still to be shown, each with its step.
    open: Vec<(usize, Due)>,
    named_files: BTreeMap<PathBuf, Owner>,
    pub(super) total: Summary,
    pub(super) faults: BTreeSet<Fault>,
    pub(super) misses_program: bool,
}

impl Tally {
    pub(super) fn new(files: Files) -> Self {
        Self {
            files,
            steps: 0,
            open: Vec::new(),
            named_files: BTreeMap::new(),
            total: Summary::default(),
            faults: BTreeSet::new(),
            misses_program: false,
        }
    }

    pub(super) fn add(&mut self, EndedStep { reading, dues, named_files, role }: EndedStep) {
        self.steps += 1;
        let (step, summary) = (self.steps, reading.summary);
        let owner = Owner { step, is_runner: !dues.is_empty(), only_names: role.is_none() };
        self.misses_program |= reading.misses_program;
        if reading.has_broken_report {
            self.faults.insert(Fault::BrokenReport);
        }

        let mut passes = summary.passes;
        for due in dues {
            if passes > 0 && !due.is_background {
                passes -= 1;
            } else if self.open.len() < MOST {
                self.open.push((step, due));
            } else {
                self.faults.insert(due.fault);
            }
        }
        let mut settles = false;
        if passes > 0 {
            let is_new_file = role.is_none() && !named_files.iter().any(|it| self.files.is_old(it));
            let writers = self.runners_behind(&named_files);
            settles = self.settle(passes, |step, due| {
                due.is_background
                    || (is_new_file && (writers.is_empty() || writers.contains(&step)))
            });
        }
        self.count(summary, role.is_some() || settles);
        self.note_files(named_files, owner, role);
    }

    /// Reads the reports that the steps named. `on_results` gets the lines of their tests.
    pub(super) fn read_reports(&mut self, mut on_results: impl FnMut(&str)) {
        let mut by_owner: BTreeMap<Owner, Summary> = BTreeMap::new();
        let mut written = BTreeMap::new();
        for (path, &owner) in &self.named_files {
            written.extend(self.files.written_at(path).into_iter().map(|file| (file, owner)));
        }
        for (file, owner) in written {
            match Content::of(&file).map(|content| read(content?, &mut on_results)) {
                Some(Ok(summary)) => *by_owner.entry(owner).or_default() += summary,
                Some(Err(Broken)) => _ = self.faults.insert(Fault::BrokenReport),
                None => {}
            }
        }

        let output_had_result = self.total.seen == Seen::Result;
        for (owner, summary) in by_owner {
            let settles =
                self.settle(summary.passes, |step, _| step == owner.step || owner.only_names);
            self.count(summary, settles || !output_had_result);
        }
    }

    pub(super) fn unshown_counts(&self) -> impl Iterator<Item = Fault> {
        self.open.iter().map(|(_, due)| due.fault.clone())
    }

    /// The steps of the runners that wrote any of `files`.
    fn runners_behind(&self, files: &BTreeSet<PathBuf>) -> Vec<usize> {
        let owners =
            files.iter().filter(|it| it.is_file()).filter_map(|it| self.named_files.get(it));
        owners.filter(|owner| owner.is_runner).map(|owner| owner.step).collect()
    }

    /// Settles at most `passes` of the open counts that `fits`, the latest first. True if any was.
    fn settle(&mut self, mut passes: u64, fits: impl Fn(usize, &Due) -> bool) -> bool {
        let before = self.open.len();
        while passes > 0
            && let Some(index) = self.open.iter().rposition(|(step, due)| fits(*step, due))
        {
            self.open.remove(index);
            passes -= 1;
        }
        self.open.len() < before
    }

    /// A summary that is not `new` may be one that was counted before, as in `a | tee log; cat log`.
    fn count(&mut self, summary: Summary, is_new: bool) {
        if summary.is_empty_run() {
            self.faults.insert(Fault::OneRanNoTest);
        }
        if is_new || self.total.seen < Seen::Result {
            self.total += summary;
        }
        self.total.has_failure |= summary.has_failure;
    }

    fn note_files(&mut self, files: BTreeSet<PathBuf>, owner: Owner, role: Option<Role>) {
        if matches!(role, Some(Role::Preparation)) {
            return;
        }
        // Only so many are kept, but those of a runner always.
        let room = if owner.is_runner { 10 * MOST } else { MOST };
        for file in files.into_iter().take(room.saturating_sub(self.named_files.len())) {
            let known = self.named_files.entry(file).or_insert(owner);
            // The last runner that names a file has written what it holds now.
            if owner.is_runner || known.only_names {
                *known = owner;
            }
        }
    }
}

fn read(content: Content, on_results: &mut impl FnMut(&str)) -> Result<Summary, Broken> {
    match content {
        Content::Document(report) => {
            on_results(&report.results);
            Ok(report.summary)
        }
        Content::Tap(text) => {
            on_results(&text);
            let mut reader = SummaryReader::default();
            for line in text.lines() {
                reader.read(line);
            }
            let reading = reader.finish();
            if reading.has_broken_report { Err(Broken) } else { Ok(reading.summary) }
        }
    }
}
