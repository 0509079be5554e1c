//! The transport: one JSON-RPC message on each line of stdin and stdout.
//!
//! rmcp's own is silent on a line that is not JSON, leaves the id out of its answer to a malformed
//! request, and lets a stray response end the handshake. Here the client learns of each fault, and
//! the server goes on.

use std::future::ready;
use std::io::{self, BufRead, Read as _, Write as _};
use std::thread;

use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use serde::Deserialize as _;
use serde_json::Value;
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::sync::oneshot;
use wtk_model::limits::FILE_BYTES;

use crate::worker::Worker;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(crate) struct Stdio {
    messages: Receiver<ClientJsonRpcMessage>,
    worker: Worker,
    /// Once input has ended, it tells when the last call has too.
    drained: Option<oneshot::Receiver<()>>,
}

impl Stdio {
    pub(crate) fn open(worker: Worker) -> Self {
        let (sender, messages) = channel(1);
        thread::spawn(move || listen(&mut io::stdin().lock(), &sender));
        Self { messages, worker, drained: None }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        ready(write(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        // Lets the call before this one join the worker's queue.
        tokio::task::yield_now().await;
        let message = self.messages.recv().await;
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

/// What a line asks of the server.
enum Line {
    Message(Box<ClientJsonRpcMessage>),
    Fault(ErrorData, Option<RequestId>),
    Nothing,
}

/// Passes on the messages of `input`, until it ends or nobody listens.
fn listen(input: &mut impl BufRead, server: &Sender<ClientJsonRpcMessage>) -> io::Result<()> {
    loop {
        let mut bytes = Vec::new();
        let length = input.by_ref().take(FILE_BYTES).read_until(b'\n', &mut bytes)?;
        let line = match length as u64 {
            0 => return Ok(()),
            FILE_BYTES if !bytes.ends_with(b"\n") => {
                input.skip_until(b'\n')?;
                let message = "the message is larger than the limit of 16 MiB";
                Line::Fault(ErrorData::invalid_request(message, None), None)
            }
            _ => parse(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes)),
        };
        match line {
            Line::Message(message) => server.blocking_send(*message).map_err(io::Error::other)?,
            Line::Fault(error, id) => write(&ServerJsonRpcMessage::error(error, id))?,
            Line::Nothing => {}
        }
    }
}

fn parse(line: &[u8]) -> Line {
    let value: Value = match serde_json::from_slice(line) {
        Ok(value) => value,
        Err(_) if line.trim_ascii().is_empty() => return Line::Nothing,
        Err(cause) => {
            let message = format!("the line is not JSON: {cause}");
            return Line::Fault(ErrorData::parse_error(message, None), None);
        }
    };
    let has = |key| value.get(key).is_some();
    // We send no requests, and to answer a response could start an exchange with no end.
    if !has("method") && (has("result") || has("error")) {
        return Line::Nothing;
    }
    match ClientJsonRpcMessage::deserialize(&value) {
        Ok(request @ ClientJsonRpcMessage::Request(_)) => Line::Message(request.into()),
        Ok(notification) if !has("id") => Line::Message(notification.into()),
        _ if value["method"].is_string() && !has("id") => Line::Nothing,
        _ => {
            let message = "a request is one object with `jsonrpc` \"2.0\", `id` and `method`, \
                           and any `params` as an object";
            let id = RequestId::deserialize(&value["id"]).ok();
            Line::Fault(ErrorData::invalid_request(message, None), id)
        }
    }
}

/// Writes a whole line under the lock, so that two threads' lines never mix.
fn write(message: &ServerJsonRpcMessage) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    let mut stdout = io::stdout().lock();
    stdout.write_all(&line)?;
    stdout.flush()
}
