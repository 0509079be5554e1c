//! Follows each command of the line, and finds the failures that the line's own status hides.

use std::collections::BTreeSet;

use wtk_shell::StatusUse;

use super::fault::Fault;
use crate::programs::Program;
use crate::runners::Role;
use crate::script::{Destination, Fallback, Site};

const NOT_FOUND: u8 = 127;
const LONGEST_NAME: usize = 40;

/// A site, and what it ran last.
pub(super) struct Command<'a> {
    pub(super) site: &'a Site,
    /// With its variables expanded.
    pub(super) words: Vec<String>,
    pub(super) role: Role,
    pub(super) has_started: bool,
    /// How many of its runs have not ended.
    running: u64,
}

impl Command<'_> {
    pub(super) fn program(&self) -> Program<'_> {
        Program::of(&self.words)
    }

    /// Its name as it is written, since the value of a variable may be a secret.
    pub(super) fn name(&self) -> String {
        Program::of(&self.site.words).name.chars().take(LONGEST_NAME).collect()
    }
}

pub(super) struct Commands<'a> {
    pub(super) all: Vec<Command<'a>>,
    faults: BTreeSet<Fault>,
    /// The failure of a runner for which `||` has another. It is forgiven when that one starts.
    awaits_fallback: Option<Fault>,
    /// The first failure of another program that nothing looked at.
    dropped: Option<Fault>,
    pub(super) misses_program: bool,
    /// Whether `||` stood in for a program that was not found.
    pub(super) replaced_program: bool,
}

impl<'a> Commands<'a> {
    pub(super) fn new(sites: &'a [Site]) -> Self {
        let command = |site: &'a Site| Command {
            site,
            words: site.words.clone(),
            role: Role::of(&site.words),
            has_started: false,
            running: 0,
        };
        Self {
            all: sites.iter().map(command).collect(),
            faults: BTreeSet::new(),
            awaits_fallback: None,
            dropped: None,
            misses_program: false,
            replaced_program: false,
        }
    }

    pub(super) fn start(
        &mut self,
        site: usize,
        words: Option<Vec<String>>,
    ) -> Option<&Command<'a>> {
        let command = self.all.get_mut(site)?;
        if let Some(words) = words {
            command.role = Role::of(&words);
            command.words = words;
        }
        command.has_started = true;
        command.running += 1;
        if command.role.runs_tests() {
            self.awaits_fallback = None;
        }
        Some(command)
    }

    /// The shell will not wait for this command, so its status is lost.
    pub(super) fn detach(&mut self, site: usize) {
        if let Some(command) = self.all.get(site).filter(|it| !it.program().is_chore()) {
            self.faults.insert(Fault::Detached(command.name()));
        }
    }

    /// Tells whether it is a runner whose failure another may make good.
    pub(super) fn end(&mut self, site: usize, status: u8) -> bool {
        let Some(command) = self.all.get_mut(site) else { return false };
        command.running = command.running.saturating_sub(1);
        if status == 0 {
            return false;
        }

        let context = command.site.context;
        let is_chore = command.program().is_chore();
        if status == NOT_FOUND {
            self.replaced_program |= context.fallback != Fallback::None;
            self.misses_program |= context.fallback == Fallback::None && !is_chore;
        }
        if command.role.runs_tests() || matches!(command.role, Role::Build) {
            let fault = Fault::HiddenRunnerFailure(command.name(), status);
            if context.fallback == Fallback::Tests {
                self.awaits_fallback = Some(fault);
                return true;
            }
            if context.output != Destination::SilentTest {
                self.faults.insert(fault);
            }
        } else if context.status == StatusUse::Dropped && !context.is_background && !is_chore {
            self.dropped.get_or_insert(Fault::DroppedBesideTests(command.name(), status));
        }
        false
    }

    /// `tests_ran` is whether any runner started or showed a result.
    pub(super) fn faults(&self, tests_ran: bool) -> Vec<Fault> {
        let mut faults: Vec<_> = self.faults.iter().chain(&self.awaits_fallback).cloned().collect();
        // Tests that pass must not vouch for a build or a `cd` that failed.
        if tests_ran {
            faults.extend(self.dropped.clone());
        }
        for command in &self.all {
            let Site { context, is_whole_line, .. } = command.site;
            let is_exec = command.words.first().is_some_and(|word| word == "exec");
            let gives_line_status =
                *is_whole_line || (is_exec && context.status == StatusUse::Result);
            let is_unfinished = if command.has_started {
                command.running > 0 && !gives_line_status
            } else {
                // The shell may be gone before a job has so much as started.
                context.is_background
            };

            if command.role.runs_tests() && is_unfinished {
                faults.push(Fault::Unfinished(command.name()));
            } else if !tests_ran
                && (command.role.runs_tests() || matches!(command.role, Role::Preparation))
            {
                faults.push(Fault::RunnerNotRun(command.name()));
            }
        }
        faults
    }
}
