//! Starts the shell, reads its output while it runs, and ends its process group.

use std::{
    io::{self, PipeReader, Read},
    path::Path,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use wtk_platform::process::{ProcessGroup, wait_until_readable};

use crate::{Error, Interrupt, Termination, output::OutputSink};

const TICK: Duration = Duration::from_millis(100);
/// The longest wait for output before we look at the process and the clock again.
const POLL: Duration = Duration::from_millis(20);
/// How long output may trail the shell's exit, as that of a `tee` in the background does.
const LINGER: Duration = Duration::from_millis(250);
/// How long the group has to tidy up between `SIGTERM` and `SIGKILL`.
const GRACE: Duration = Duration::from_secs(2);
const CHUNK: usize = 64 * 1024;
/// The most that a pipe holds.
const PIPE_CAPACITY: usize = 1024 * 1024;

/// With these, Git in a proof would work on the repository and the index of the hook that ran us.
const GIT_LOCATIONS: [&str; 12] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

/// A shell that is running, with all that it starts.
pub(crate) struct Shell {
    group: ProcessGroup,
    /// `None` once every writer has closed it.
    pipe: Option<PipeReader>,
    buffer: Vec<u8>,
    nap: Duration,
}

impl Shell {
    pub(crate) fn start(script: &str, dir: &Path) -> io::Result<Self> {
        let (pipe, writer) = io::pipe()?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", "--", script]).current_dir(dir);
        for variable in GIT_LOCATIONS {
            command.env_remove(variable);
        }
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        Ok(Self {
            group: ProcessGroup::spawn(command)?,
            pipe: Some(pipe),
            buffer: vec![0; CHUNK],
            nap: Duration::from_micros(100),
        })
    }

    /// Feeds `output` until the command is over and its group is gone.
    pub(crate) fn watch(
        mut self,
        output: &mut OutputSink<'_>,
        timeout: Option<Duration>,
        interrupt: &Interrupt,
        mut on_tick: impl FnMut(Duration),
    ) -> Result<Termination, Error> {
        let started = Instant::now();
        let mut next_tick = TICK;
        let termination = loop {
            self.pump(output, POLL)?;
            if let Some(status) = self.group.try_wait().map_err(Error::Watch)? {
                self.pump_while(output, LINGER, |shell| shell.pipe.is_some())?;
                break Termination::of(status);
            }
            let elapsed = started.elapsed();
            if interrupt.signal().is_some() {
                break Termination::Interrupted;
            }
            if let Some(limit) = timeout.filter(|&limit| elapsed >= limit) {
                break Termination::TimedOut(limit);
            }
            if elapsed >= next_tick {
                on_tick(elapsed);
                next_tick = elapsed + TICK;
            }
        };

        if self.group.is_alive() {
            self.group.terminate();
        }
        self.pump_while(output, GRACE, |shell| shell.group.is_alive())?;
        self.group.kill();
        // A daemon that left the group may write for ever, so take only what can be waiting.
        let mut taken = 0;
        while taken < PIPE_CAPACITY {
            match self.pump(output, Duration::ZERO)? {
                0 => break,
                bytes => taken += bytes,
            }
        }
        Ok(termination)
    }

    /// Waits up to `patience` for one chunk of output, and returns its size.
    fn pump(&mut self, output: &mut OutputSink<'_>, patience: Duration) -> Result<usize, Error> {
        let Some(pipe) = &mut self.pipe else {
            // The exit usually follows the pipe's end at once, so the first naps are short.
            thread::sleep(self.nap.min(patience));
            self.nap = (self.nap * 2).min(POLL);
            return Ok(0);
        };
        if !wait_until_readable(pipe, patience).map_err(Error::Watch)? {
            return Ok(0);
        }
        let bytes = pipe.read(&mut self.buffer).map_err(Error::Watch)?;
        if bytes == 0 {
            self.pipe = None;
        }
        output.push(&self.buffer[..bytes])?;
        Ok(bytes)
    }

    fn pump_while(
        &mut self,
        output: &mut OutputSink<'_>,
        limit: Duration,
        condition: impl Fn(&mut Self) -> bool,
    ) -> Result<(), Error> {
        let started = Instant::now();
        while condition(self) && started.elapsed() < limit {
            self.pump(output, POLL)?;
        }
        Ok(())
    }
}
