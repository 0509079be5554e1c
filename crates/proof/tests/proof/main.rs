//! Runs real commands through the public API.

#![cfg(test)]

mod judging;
mod lines;
mod meaning;
mod running;
mod samples;

use std::{fs, time::Duration};

use tempfile::TempDir;
use wtk_proof::{Interrupt, Job, JobResult};

struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// The timeout is only there to turn a hang into a failure.
    fn job<'a>(&'a self, command: &'a str) -> Job<'a> {
        let log = self.0.path().join("logs/proof.log");
        Job { command, dir: self.0.path(), timeout: Some(Duration::from_mins(1)), log, expect: &[] }
    }

    fn run(&self, command: &str) -> JobResult {
        run(&self.job(command))
    }

    fn read(&self, path: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.0.path().join(path)).unwrap()).into_owned()
    }
}

fn run(job: &Job<'_>) -> JobResult {
    wtk_proof::run(job, &Interrupt::default(), |_| {}).unwrap()
}
