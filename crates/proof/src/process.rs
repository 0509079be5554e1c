//! Starts the shell, reads its output while it runs, and ends its process group.

use std::{
    io::{self, PipeReader, Read},
    path::Path,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use process_wrap::std::{ChildWrapper, CommandWrap, ProcessSession};
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    io::Errno,
    process::{Pid, Signal, kill_process_group, test_kill_process_group},
};

use crate::{Ending, Error, Interrupt, output::Output};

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

/// The shell and all that it starts. Dropping it kills them, so no error path leaves one behind.
pub(crate) struct Group {
    shell: Box<dyn ChildWrapper>,
    /// `None` once the group is known to be gone, when its number may pass to another.
    id: Option<Pid>,
    /// `None` once every writer has closed it.
    pipe: Option<PipeReader>,
    buffer: Vec<u8>,
    nap: Duration,
}

impl Group {
    pub(crate) fn start(script: &str, dir: &Path) -> io::Result<Self> {
        let (pipe, writer) = io::pipe()?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", "--", script]).current_dir(dir);
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        // In a mere group, a password prompt would open `/dev/tty` and be stopped for ever.
        // A new session has no terminal, so the prompt fails at once.
        let shell = CommandWrap::from(command).wrap(ProcessSession).spawn()?.into_inner();
        Ok(Self {
            id: Pid::from_raw(shell.id().cast_signed()),
            shell,
            pipe: Some(pipe),
            buffer: vec![0; CHUNK],
            nap: Duration::from_micros(100),
        })
    }

    /// Feeds `output` until the command is over and its group is gone.
    pub(crate) fn watch(
        mut self,
        output: &mut Output<'_>,
        timeout: Option<Duration>,
        interrupt: &Interrupt,
        mut on_tick: impl FnMut(Duration),
    ) -> Result<Ending, Error> {
        let started = Instant::now();
        let mut next_tick = TICK;
        let ending = loop {
            self.pump(output, POLL)?;
            if let Some(status) = self.shell.try_wait().map_err(Error::Watch)? {
                self.pump_while(output, LINGER, |group| group.pipe.is_some())?;
                break Ending::of(status);
            }
            let elapsed = started.elapsed();
            if interrupt.signal().is_some() {
                break Ending::Interrupted;
            }
            if let Some(limit) = timeout.filter(|&limit| elapsed >= limit) {
                break Ending::TimedOut(limit);
            }
            if elapsed >= next_tick {
                on_tick(elapsed);
                next_tick = elapsed + TICK;
            }
        };

        self.signal(Signal::TERM);
        self.pump_while(output, GRACE, Self::is_alive)?;
        self.kill();
        // A daemon that left the group may write for ever, so take only what can be waiting.
        let mut taken = 0;
        while taken < PIPE_CAPACITY {
            match self.pump(output, Duration::ZERO)? {
                0 => break,
                bytes => taken += bytes,
            }
        }
        Ok(ending)
    }

    /// Waits up to `patience` for one chunk of output, and returns its size.
    fn pump(&mut self, output: &mut Output<'_>, patience: Duration) -> Result<usize, Error> {
        let Some(pipe) = &mut self.pipe else {
            // The exit usually follows the pipe's end at once, so the first naps are short.
            thread::sleep(self.nap.min(patience));
            self.nap = (self.nap * 2).min(POLL);
            return Ok(0);
        };
        let patience = Timespec::try_from(patience).unwrap_or_default();
        match poll(&mut [PollFd::new(pipe, PollFlags::IN)], Some(&patience)) {
            Ok(0) | Err(Errno::INTR) => return Ok(0),
            Ok(_) => {}
            Err(errno) => return Err(Error::Watch(errno.into())),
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
        output: &mut Output<'_>,
        limit: Duration,
        condition: impl Fn(&mut Self) -> bool,
    ) -> Result<(), Error> {
        let started = Instant::now();
        while condition(self) && started.elapsed() < limit {
            self.pump(output, POLL)?;
        }
        Ok(())
    }

    fn is_alive(&mut self) -> bool {
        // Until it is reaped, a dead shell counts as a member.
        if matches!(self.shell.try_wait(), Ok(Some(_))) {
            self.id = self.id.filter(|&id| test_kill_process_group(id).is_ok());
        }
        self.id.is_some()
    }

    fn signal(&self, signal: Signal) {
        if let Some(id) = self.id {
            // It fails when no member is left that we may signal, and then there is no more to do.
            let _ = kill_process_group(id, signal);
        }
    }

    fn kill(&mut self) {
        // A shell that became another user's program refuses the signal and is not waited for.
        if self.id.take().is_some_and(|id| kill_process_group(id, Signal::KILL).is_ok()) {
            let _ = self.shell.wait();
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
    }
}
