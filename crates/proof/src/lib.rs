//! Runs one shell command and judges what its output proves. Start at [`run`].
//!
//! Exit code 0 is not enough: a test runner that ran no test proves nothing, and one whose
//! failures a pipe hid has failed. So the line is rewritten to tell how each of its commands ended,
//! and its output and its reports are read for counts. Where a doubt is left, it is not a pass.
//!
//! ```
//! use wtk_proof::{Interrupt, Job, Outcome};
//!
//! let dir = tempfile::tempdir()?;
//! let job = Job {
//!     command: "echo 'test login ... ignored'",
//!     dir: dir.path(),
//!     timeout: None,
//!     log: dir.path().join("unit.log"),
//!     expect: &[vec!["login".to_owned()]],
//! };
//! let run = wtk_proof::run(&job, &Interrupt::default(), |_elapsed| {})?;
//! assert_eq!(run.expected[0].outcome, Outcome::ProvedNothing);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Must not know: handoffs, checks, Git, where a command was written or where its result is kept.

mod error;
mod escapes;
mod interrupt;
mod judge;
mod log;
mod logged;
mod old_passes;
mod output;
mod process;
mod programs;
mod reports;
mod runners;
mod script;
mod termination;

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

pub use error::Error;
pub use interrupt::Interrupt;
pub use judge::{Judgement, Outcome};
pub use logged::{read_output, runs_tests};
pub use old_passes::old_pass_is_in_doubt;
pub use termination::Termination;

use crate::{output::OutputSink, process::Shell, script::Script};

/// A command to run, and what to look for in its output.
#[derive(Clone, Debug)]
pub struct Job<'a> {
    /// A command line for `/bin/sh`.
    pub command: &'a str,
    /// The working directory.
    pub dir: &'a Path,
    /// How long it may run.
    pub timeout: Option<Duration>,
    /// Where the output goes, masked and without terminal escapes. The file is replaced, and only
    /// its owner may read it. Of long output it keeps the first and the last mebibyte.
    pub log: PathBuf,
    /// For each test that must have run, the words that one line must hold, in order.
    pub expect: &'a [Vec<String>],
}

/// What came of a [`Job`].
#[derive(Clone, Debug)]
pub struct JobResult {
    /// How the command ended. After [`Termination::Interrupted`] there is no result worth recording.
    pub termination: Termination,
    /// How long it ran.
    pub elapsed: Duration,
    /// The last lines that are not blank: masked, cut short and safe to print.
    pub last_lines: Vec<String>,
    /// What the command proves as a whole.
    pub judgement: Judgement,
    /// What it proves of each entry of [`Job::expect`], in the same order.
    pub expected: Vec<Judgement>,
}

/// Runs the job with no input and no terminal, and calls `on_tick` with the time so far about ten
/// times a second. What the command leaves running in its process group is ended with it.
pub fn run(
    job: &Job<'_>,
    interrupt: &Interrupt,
    on_tick: impl FnMut(Duration),
) -> Result<JobResult, Error> {
    let script = Script::new(job.command);
    let mut output = OutputSink::new(job, &script)?;
    let started = Instant::now();
    let termination = match interrupt.signal() {
        Some(_) => Termination::Interrupted,
        None => match Shell::start(&script.text, job.dir) {
            Ok(shell) => shell.watch(&mut output, job.timeout, interrupt, on_tick)?,
            Err(error) => match error.kind() {
                ErrorKind::InvalidInput | ErrorKind::ArgumentListTooLong => Termination::Unusable,
                _ => return Err(Error::Start { dir: job.dir.to_owned(), source: error }),
            },
        },
    };
    let elapsed = started.elapsed();
    let (judge, last_lines) = output.finish()?;
    let (judgement, expected) = judge.finish(termination);
    Ok(JobResult { termination, elapsed, last_lines, judgement, expected })
}
