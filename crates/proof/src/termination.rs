//! How a command came to its end.

use std::{fmt, process::ExitStatus, time::Duration};

use wtk_platform::process::ending_signal;

/// How a command ended. It displays as a short phrase: "exit code 2".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    /// By itself, with this code.
    Exited(i32),
    /// By this signal, which we did not send.
    Signalled(i32),
    /// It outran this limit.
    TimedOut(Duration),
    /// The [`Interrupt`](crate::Interrupt) was raised.
    Interrupted,
    /// The shell found no such program: exit code 127.
    NotFound,
    /// No shell can be given the command: it is too long, or holds a NUL byte.
    Unusable,
}

impl Termination {
    pub(crate) fn of(status: ExitStatus) -> Self {
        match status.code() {
            Some(127) => Self::NotFound,
            Some(code) => Self::Exited(code),
            None => Self::Signalled(ending_signal(status).unwrap_or_default()),
        }
    }
}

impl fmt::Display for Termination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(code) => write!(f, "exit code {code}"),
            Self::Signalled(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => write!(f, "ended by {name}"),
                None => write!(f, "ended by signal {signal}"),
            },
            Self::TimedOut(limit) => write!(f, "timed out after {limit:?}"),
            Self::Interrupted => f.write_str("interrupted"),
            Self::NotFound => f.write_str("program not found"),
            Self::Unusable => f.write_str("the command is too long or holds a NUL byte"),
        }
    }
}
