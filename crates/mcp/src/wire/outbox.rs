//! The answers that the client is owed. Those to a batch go out together, as one line.

use std::collections::HashSet;
use std::io::{self, Write as _};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use serde::Serialize;

use super::{Incoming, Line};

pub(super) struct Outbox(Mutex<State>);

struct State {
    /// One for each line that has a request with no answer yet, the oldest first.
    open: Vec<Exchange>,
    /// Our own requests that have no answer yet.
    sent: HashSet<RequestId>,
    last_active: Instant,
}

/// One line of input, and what there is so far of the line that answers it.
struct Exchange {
    is_batch: bool,
    awaited: HashSet<RequestId>,
    answers: Vec<ServerJsonRpcMessage>,
}

impl Outbox {
    pub(super) fn new() -> Self {
        Self(Mutex::new(State {
            open: Vec::new(),
            sent: HashSet::new(),
            last_active: Instant::now(),
        }))
    }

    /// Takes note of what `line` is owed, and gives the messages that the server is to see.
    pub(super) fn admit(&self, line: Line) -> io::Result<Vec<ClientJsonRpcMessage>> {
        let (is_batch, members) = match line {
            Line::Single(member) => (false, vec![member]),
            Line::Batch(members) => (true, members),
        };
        let mut exchange = Exchange { is_batch, awaited: HashSet::new(), answers: Vec::new() };
        let mut state = self.state();
        let admit = |member| match member {
            Incoming::Response(id, response) => state.sent.remove(&id).then_some(*response),
            member => exchange.admit(member),
        };
        let messages = members.into_iter().filter_map(admit).collect();

        state.last_active = Instant::now();
        if exchange.awaited.is_empty() {
            exchange.finish()?;
        } else {
            state.open.push(exchange);
        }
        Ok(messages)
    }

    /// Writes `message`, or keeps it until the rest of its batch is answered.
    pub(super) fn send(&self, message: ServerJsonRpcMessage) -> io::Result<()> {
        let id = match &message {
            ServerJsonRpcMessage::Response(response) => Some(response.id.clone()),
            ServerJsonRpcMessage::Error(error) => error.id.clone(),
            ServerJsonRpcMessage::Request(request) => {
                self.state().sent.insert(request.id.clone());
                None
            }
            ServerJsonRpcMessage::Notification(_) => None,
        };
        match id {
            Some(id) => self.settle(&id, Some(message)),
            None => write(&message),
        }
    }

    /// Stops waiting for the answer to a request that was cancelled, and so gets none.
    pub(super) fn forget(&self, id: &RequestId) -> io::Result<()> {
        self.settle(id, None)
    }

    /// How long ago the last line came or was answered; zero while an answer is owed.
    pub(super) fn idle_time(&self) -> Duration {
        let state = self.state();
        if state.open.is_empty() { state.last_active.elapsed() } else { Duration::ZERO }
    }

    fn settle(&self, id: &RequestId, answer: Option<ServerJsonRpcMessage>) -> io::Result<()> {
        let mut state = self.state();
        state.last_active = Instant::now();
        let Some(at) = state.open.iter().position(|it| it.awaited.contains(id)) else {
            return answer.as_ref().map_or(Ok(()), write);
        };
        let exchange = &mut state.open[at];
        exchange.awaited.remove(id);
        exchange.answers.extend(answer);
        if exchange.awaited.is_empty() { state.open.remove(at).finish() } else { Ok(()) }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Exchange {
    fn admit(&mut self, member: Incoming) -> Option<ClientJsonRpcMessage> {
        let (error, id) = match member {
            Incoming::Message(message) => match *message {
                ClientJsonRpcMessage::Request(it) if !self.awaited.insert(it.id.clone()) => {
                    let reason = "another request of this batch has the same `id`";
                    (ErrorData::invalid_request(reason, None), Some(it.id))
                }
                message => return Some(message),
            },
            Incoming::Fault(error, id) => (error, id),
            Incoming::Response(..) | Incoming::Nothing => return None,
        };
        self.answers.push(ServerJsonRpcMessage::error(error, id));
        None
    }

    fn finish(self) -> io::Result<()> {
        match self.answers.as_slice() {
            [] => Ok(()),
            [answer] if !self.is_batch => write(answer),
            answers => write(&answers),
        }
    }
}

/// Writes a whole line under the lock, so that two threads' lines never mix.
fn write(message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    let mut stdout = io::stdout().lock();
    stdout.write_all(&line)?;
    stdout.flush()
}
