//! The transport: one JSON-RPC message, or one batch of them, on each line of stdin and stdout.
//!
//! rmcp's own is silent on a line that is not JSON, leaves the id out of its answer to a malformed
//! request, and lets a stray response end the handshake. Here the client learns of each fault, and
//! the server goes on.

mod outbox;

use std::future::ready;
use std::io::{self, BufRead, Read as _};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use rmcp::model::{ClientJsonRpcMessage, ClientNotification, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use serde::Deserialize as _;
use serde_json::Value;
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::sync::oneshot;
use tokio::time::timeout;
use wtk_model::limits::FILE_BYTES;

use self::outbox::Outbox;
use crate::worker::Worker;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(crate) struct Stdio {
    messages: Receiver<ClientJsonRpcMessage>,
    outbox: Arc<Outbox>,
    worker: Worker,
    idle_limit: Option<Duration>,
    /// Once input has ended, it tells when the last call has too.
    drained: Option<oneshot::Receiver<()>>,
}

impl Stdio {
    pub(crate) fn open(worker: Worker, idle_limit: Option<Duration>) -> Self {
        let (sender, messages) = channel(1);
        let outbox = Arc::new(Outbox::new());
        let shared = Arc::clone(&outbox);
        thread::spawn(move || listen(&mut io::stdin().lock(), &sender, &shared));
        Self { messages, outbox, worker, idle_limit, drained: None }
    }

    /// None once input has ended, or the server has been idle for too long.
    async fn next_message(&mut self) -> Option<ClientJsonRpcMessage> {
        let Some(limit) = self.idle_limit else { return self.messages.recv().await };
        loop {
            let left = limit.checked_sub(self.outbox.idle_time())?;
            if let Ok(message) = timeout(left, self.messages.recv()).await {
                return message;
            }
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        ready(self.outbox.send(message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        // Lets the call before this one join the worker's queue.
        tokio::task::yield_now().await;
        let message = self.next_message().await;
        if message.is_none() {
            // Once it hears that input has ended, rmcp waits only briefly for answers.
            let _ = self.drained.get_or_insert_with(|| self.worker.run(|| ())).await;
            self.drained = None;
        }
        message
    }

    fn close(&mut self) -> impl Future<Output = io::Result<()>> + Send {
        ready(Ok(()))
    }
}

/// What one JSON value asks of the server.
enum Incoming {
    Message(Box<ClientJsonRpcMessage>),
    /// The answer to a request of ours, if we have sent one with this id.
    Response(RequestId, Box<ClientJsonRpcMessage>),
    Fault(ErrorData, Option<RequestId>),
    Nothing,
}

/// What a line holds.
enum Line {
    Single(Incoming),
    Batch(Vec<Incoming>),
}

/// Passes on the messages of `input`, until it ends or nobody listens.
fn listen(
    input: &mut impl BufRead,
    server: &Sender<ClientJsonRpcMessage>,
    outbox: &Outbox,
) -> io::Result<()> {
    while let Some(line) = read_line(input)? {
        for message in outbox.admit(line)? {
            if let Some(id) = cancelled_by(&message) {
                outbox.forget(id)?;
            }
            server.blocking_send(message).map_err(io::Error::other)?;
        }
    }
    Ok(())
}

fn cancelled_by(message: &ClientJsonRpcMessage) -> Option<&RequestId> {
    let ClientJsonRpcMessage::Notification(message) = message else { return None };
    match &message.notification {
        ClientNotification::CancelledNotification(it) => it.params.request_id.as_ref(),
        _ => None,
    }
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    let length = input.by_ref().take(FILE_BYTES).read_until(b'\n', &mut bytes)?;
    Ok(match length as u64 {
        0 => None,
        FILE_BYTES if !bytes.ends_with(b"\n") => {
            input.skip_until(b'\n')?;
            let message = "the message is larger than the limit of 16 MiB";
            Some(Line::Single(Incoming::Fault(ErrorData::invalid_request(message, None), None)))
        }
        _ => Some(parse(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes))),
    })
}

fn parse(line: &[u8]) -> Line {
    match serde_json::from_slice(line) {
        Ok(Value::Array(values)) if !values.is_empty() => {
            Line::Batch(values.iter().map(interpret).collect())
        }
        Ok(value) => Line::Single(interpret(&value)),
        Err(_) if line.trim_ascii().is_empty() => Line::Single(Incoming::Nothing),
        Err(cause) => {
            let message = format!("the line is not JSON: {cause}");
            Line::Single(Incoming::Fault(ErrorData::parse_error(message, None), None))
        }
    }
}

fn interpret(value: &Value) -> Incoming {
    let has = |key| value.get(key).is_some();
    // To answer a response could start an exchange with no end.
    if !has("method") && (has("result") || has("error")) {
        let id = RequestId::deserialize(&value["id"]).ok();
        let response = id.zip(ClientJsonRpcMessage::deserialize(value).ok());
        return response.map_or(Incoming::Nothing, |(id, it)| Incoming::Response(id, it.into()));
    }
    match ClientJsonRpcMessage::deserialize(value) {
        Ok(request @ ClientJsonRpcMessage::Request(_)) => Incoming::Message(request.into()),
        Ok(notification) if !has("id") => Incoming::Message(notification.into()),
        _ if value["method"].is_string() && !has("id") => Incoming::Nothing,
        _ => {
            let message = "a request is one object with `jsonrpc` \"2.0\", `id` and `method`, \
                           and any `params` as an object";
            let id = RequestId::deserialize(&value["id"]).ok();
            Incoming::Fault(ErrorData::invalid_request(message, None), id)
        }
    }
}
