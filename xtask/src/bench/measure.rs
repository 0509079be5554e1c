//! Takes the figures: time from interleaved runs, and memory and Git calls from runs of their own.

use std::fs;
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::job::Job;
use crate::process::Run as _;

/// Pairs run until the time is spent, but their number stays within these bounds.
const TIME: Duration = Duration::from_secs(4);
const FEWEST_PAIRS: usize = 3;
const MOST_PAIRS: usize = 101;

/// A sample can come too early to see the peak, so short commands get several runs.
const MEMORY_TIME: Duration = Duration::from_secs(1);
const MOST_MEMORY_RUNS: usize = 7;

pub(super) struct Figures {
    pub(super) ours: Measurement,
    pub(super) baseline: Measurement,
    /// The median of the pairs' own ratios, from which a slow spell of the machine cancels out.
    pub(super) ratio: f64,
    pub(super) pairs: usize,
    /// How many Git processes our command started.
    pub(super) git_calls: usize,
}

pub(super) struct Measurement {
    pub(super) seconds: f64,
    /// Absent where the system has no `/proc`.
    pub(super) peak_megabytes: Option<f64>,
}

pub(super) fn pair(ours: &Job, baseline: &Job) -> Result<Figures> {
    // These runs also fill the page cache.
    ours.verify()?;
    baseline.verify()?;

    let begun = Instant::now();
    let mut pairs = Vec::new();
    while pairs.len() < FEWEST_PAIRS || pairs.len() < MOST_PAIRS && begun.elapsed() < TIME {
        // Taking turns to go first shares out whatever the first run does for the second.
        pairs.push(if pairs.len() % 2 == 0 {
            (seconds(ours)?, seconds(baseline)?)
        } else {
            let first = seconds(baseline)?;
            (seconds(ours)?, first)
        });
    }
    let median_of = |figure: fn(&(f64, f64)) -> f64| median(pairs.iter().map(figure).collect());
    Ok(Figures {
        ours: Measurement { seconds: median_of(|it| it.0), peak_megabytes: peak_megabytes(ours)? },
        baseline: Measurement {
            seconds: median_of(|it| it.1),
            peak_megabytes: peak_megabytes(baseline)?,
        },
        ratio: median_of(|it| it.0 / it.1),
        pairs: pairs.len(),
        git_calls: git_calls(ours)?,
    })
}

/// Output goes to a pipe, because a program that sees `/dev/null` may stop early.
fn seconds(job: &Job) -> Result<f64> {
    let mut command = job.command()?;
    let begun = Instant::now();
    command.read()?;
    Ok(begun.elapsed().as_secs_f64())
}

pub(super) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// The process's own peak. The figure that `wait` and `time` give would be Git's where Git's is higher.
pub(super) fn peak_megabytes(job: &Job) -> Result<Option<f64>> {
    let begun = Instant::now();
    let mut peak = None;
    for _ in 0..MOST_MEMORY_RUNS {
        let mut child = job.command()?.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let status = format!("/proc/{}/status", child.id());
        while let Some(kilobytes) = high_water_mark(&status) {
            peak = peak.max(Some(kilobytes));
            thread::sleep(Duration::from_micros(20));
        }
        ensure!(child.wait()?.success(), "the command failed while its memory was measured");
        if begun.elapsed() > MEMORY_TIME {
            break;
        }
    }
    Ok(peak.map(|kilobytes| f64::from(kilobytes) / 1024.0))
}

/// The most memory that a process has had resident, in KiB, until it exits.
fn high_water_mark(status: &str) -> Option<u32> {
    let status = fs::read_to_string(status).ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}

pub(super) fn git_calls(job: &Job) -> Result<usize> {
    let trace = tempfile::NamedTempFile::new_in(&job.project.home)?;
    job.command()?.env("GIT_TRACE", trace.path()).read()?;
    Ok(String::from_utf8_lossy(&fs::read(trace.path())?).matches("trace: built-in: git").count())
}
