//! Starting a program with all that it starts, waiting for its output, and ending it.

use std::io::{self, PipeReader};
use std::os::unix::process::ExitStatusExt as _;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap, ProcessSession};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

/// The signals with which a user or a terminal asks a program to stop.
pub const STOP_SIGNALS: [i32; 4] =
    [Signal::INT.as_raw(), Signal::QUIT.as_raw(), Signal::TERM.as_raw(), Signal::HUP.as_raw()];

/// A program and all that it starts. Dropping it kills them, so no error path leaves one behind.
pub struct ProcessGroup {
    leader: Box<dyn ChildWrapper>,
    /// `None` once the group is known to be gone, when its number may pass to another.
    id: Option<Pid>,
}

impl ProcessGroup {
    /// Starts `command` as the leader of a new group, which has no terminal.
    pub fn spawn(command: Command) -> io::Result<Self> {
        // In a mere group, a password prompt would open `/dev/tty` and be stopped for ever.
        // A new session has no terminal, so the prompt fails at once.
        let leader = CommandWrap::from(command).wrap(ProcessSession).spawn()?.into_inner();
        Ok(Self { id: Pid::from_raw(leader.id().cast_signed()), leader })
    }

    /// How the leader ended, if it has.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.leader.try_wait()
    }

    /// Whether any member is left.
    pub fn is_alive(&mut self) -> bool {
        // Until it is reaped, a dead leader counts as a member.
        if matches!(self.leader.try_wait(), Ok(Some(_))) {
            self.id = self.id.filter(|&id| test_kill_process_group(id).is_ok());
        }
        self.id.is_some()
    }

    /// Asks every member to tidy up and exit.
    pub fn terminate(&self) {
        if let Some(id) = self.id {
            // It fails when no member is left that we may signal, and then there is no more to do.
            let _ = kill_process_group(id, Signal::TERM);
        }
    }

    /// Ends every member at once.
    pub fn kill(&mut self) {
        // A leader that became another user's program refuses the signal and is not waited for.
        if self.id.take().is_some_and(|id| kill_process_group(id, Signal::KILL).is_ok()) {
            let _ = self.leader.wait();
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Waits at most `patience`, and tells whether a read of `pipe` would now return at once.
pub fn wait_until_readable(pipe: &PipeReader, patience: Duration) -> io::Result<bool> {
    let patience = Timespec::try_from(patience).unwrap_or_default();
    match poll(&mut [PollFd::new(pipe, PollFlags::IN)], Some(&patience)) {
        Ok(0) | Err(Errno::INTR) => Ok(false),
        Ok(_) => Ok(true),
        Err(errno) => Err(errno.into()),
    }
}

/// The signal that ended a process, if one did.
pub fn ending_signal(status: ExitStatus) -> Option<i32> {
    status.signal()
}
