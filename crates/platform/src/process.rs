//! Starting a program with all that it starts, waiting for its output, and ending it.

use std::fs;
use std::io::{self, PipeReader, Write as _};
use std::os::unix::process::ExitStatusExt as _;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap, ProcessSession};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

/// The signals with which a user or a terminal asks a program to stop.
pub const STOP_SIGNALS: [i32; 4] =
    [Signal::INT.as_raw(), Signal::QUIT.as_raw(), Signal::TERM.as_raw(), Signal::HUP.as_raw()];

/// Waits for the number of a session, and kills that session when its input ends. Only our death
/// ends it, so this is what runs when `SIGKILL` leaves us no time for `Drop`.
const WATCHDOG: &str = r#"
read -r session || exit
read -r _
kill -s KILL -- "-$session"
for file in /proc/[0-9]*/stat; do
    read -r status < "$file" && set -- ${status##*) } && [ "$4" = "$session" ] &&
        kill -s KILL -- "-$3"
done"#;

/// A program and all that it starts. Dropping it kills them, so no error path leaves one behind,
/// and so does the death of this process.
pub struct ProcessGroup {
    leader: Box<dyn ChildWrapper>,
    watchdog: Box<dyn ChildWrapper>,
    /// `None` once the group is known to be gone, when its number may pass to another.
    id: Option<Pid>,
}

impl ProcessGroup {
    /// Starts `command` as the leader of a new group, which has no terminal.
    pub fn spawn(command: Command) -> io::Result<Self> {
        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", WATCHDOG]).env_clear();
        watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // In a session of its own, it survives a signal to our whole group.
        let mut watchdog = spawn_session(watchdog)?;
        // In a mere group, a password prompt would open `/dev/tty` and be stopped for ever.
        // A new session has no terminal, so the prompt fails at once.
        let leader = spawn_session(command).inspect_err(|_| dismiss(watchdog.as_mut()))?;

        let id = leader.id();
        let mut group = Self { leader, watchdog, id: Pid::from_raw(id.cast_signed()) };
        if let Some(input) = group.watchdog.stdin() {
            input.write_all(format!("{id}\n").as_bytes())?;
        }
        Ok(group)
    }

    /// How the leader ended, if it has.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.leader.try_wait()
    }

    /// Whether any member is left.
    pub fn is_alive(&mut self) -> bool {
        // Until it is reaped, a dead leader counts as a member.
        if matches!(self.leader.try_wait(), Ok(Some(_))) {
            self.id = self.id.filter(|&id| !groups_in(id).is_empty());
        }
        self.id.is_some()
    }

    /// Asks every member to tidy up and exit.
    pub fn terminate(&self) {
        for group in self.id.into_iter().flat_map(groups_in) {
            // It fails when no member is left that we may signal, and then there is no more to do.
            let _ = kill_process_group(group, Signal::TERM);
        }
    }

    /// Ends every member at once.
    pub fn kill(&mut self) {
        let Some(id) = self.id.take() else { return };
        let leader_is_killed = kill_process_group(id, Signal::KILL).is_ok();
        for group in groups_in(id) {
            let _ = kill_process_group(group, Signal::KILL);
        }
        // A leader that became another user's program refuses the signal and is not waited for.
        if leader_is_killed {
            let _ = self.leader.wait();
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
        dismiss(self.watchdog.as_mut());
    }
}

fn spawn_session(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    Ok(CommandWrap::from(command).wrap(ProcessSession).spawn()?.into_inner())
}

fn dismiss(watchdog: &mut dyn ChildWrapper) {
    // It fails only if the watchdog is gone already.
    let _ = watchdog.kill();
}

/// The process groups of a session that have a living member. `timeout` and some test runners
/// make groups of their own. Without `/proc`, only the leader's group can be found.
fn groups_in(session: Pid) -> Vec<Pid> {
    if !Path::new("/proc/self/stat").exists() {
        return test_kill_process_group(session).map(|()| vec![session]).unwrap_or_default();
    }
    let group_of = |process: fs::DirEntry| {
        process.file_name().to_str()?.parse::<u32>().ok()?;
        let status = fs::read(process.path().join("stat")).ok()?;
        let status = String::from_utf8_lossy(&status);
        // The fields after the program's name: state, parent, group and session.
        let fields: Vec<&str> = status.rsplit_once(") ")?.1.splitn(5, ' ').collect();
        let [state, _, group, its_session, _] = fields[..] else { return None };
        if state == "Z" || its_session.parse() != Ok(session.as_raw_pid()) {
            return None;
        }
        Pid::from_raw(group.parse().ok()?)
    };
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let mut groups: Vec<Pid> = processes.filter_map(group_of).collect();
    groups.sort_unstable_by_key(|group| group.as_raw_pid());
    groups.dedup();
    groups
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
