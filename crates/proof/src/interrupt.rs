//! Notices a request to stop.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use wtk_platform::process::STOP_SIGNALS;

use crate::Error;

/// Tells whether the user has asked to stop. The default one is never raised.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    /// Catches Ctrl-C, `SIGQUIT`, `SIGTERM` and `SIGHUP` for the rest of the process's life. They no
    /// longer end it, so the caller can save its results, and must then exit.
    pub fn install() -> Result<Self, Error> {
        let interrupt = Self::default();
        for signal in STOP_SIGNALS {
            let number = signal.unsigned_abs() as usize;
            signal_hook::flag::register_usize(signal, Arc::clone(&interrupt.0), number)
                .map_err(Error::Signals)?;
        }
        Ok(interrupt)
    }

    /// The number of the last signal caught, if any was.
    pub fn signal(&self) -> Option<i32> {
        i32::try_from(self.0.load(Ordering::Relaxed)).ok().filter(|&signal| signal != 0)
    }
}
