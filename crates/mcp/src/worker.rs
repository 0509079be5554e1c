//! The one thread on which tools run.
//!
//! Calls take effect in the order in which they came, so `@last` is always the result of the one
//! before. Meanwhile the runtime is free to answer a ping and to hear of a cancellation.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::{io, thread};

use tokio::sync::oneshot;

/// What a main thread has, so that no input works on the command line and overflows here.
const STACK_BYTES: usize = 8 << 20;

type Job = Box<dyn FnOnce() + Send>;

#[derive(Clone)]
pub(crate) struct Worker(mpsc::Sender<Job>);

impl Worker {
    pub(crate) fn start() -> io::Result<Self> {
        let (sender, jobs) = mpsc::channel::<Job>();
        let work = move || jobs.into_iter().for_each(|job| job());
        thread::Builder::new().stack_size(STACK_BYTES).spawn(work)?;
        Ok(Self(sender))
    }

    /// Queues `job` at once, whether or not the result is awaited. There is none if it panics.
    pub(crate) fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> oneshot::Receiver<T> {
        let (sender, result) = oneshot::channel();
        let _ = self.0.send(Box::new(move || {
            if let Ok(value) = catch_unwind(AssertUnwindSafe(job)) {
                let _ = sender.send(value);
            }
        }));
        result
    }
}
