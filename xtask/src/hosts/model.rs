//! A model on loopback that says what it is told to.

use std::fmt::Write as _;
use std::io::{self, BufRead as _, BufReader, Read as _, Write as _};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::Result;
use serde_json::Value;

/// Why a host asks the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// For the agent's next step.
    Step,
    /// For the summary of a compaction.
    Summary,
    /// For a title, a choice of model, or the like.
    Aside,
}

/// What the model says.
pub(super) enum Reply {
    Text(String),
    Summary,
    Aside,
    /// A harmless tool call, and a count of tokens that is too high for the host to go on with.
    Overflow,
    /// A call of the host's shell tool.
    Run(String),
}

pub(super) struct Model {
    pub(super) url: String,
    requests: Receiver<Request>,
}

pub(super) struct Request {
    pub(super) path: String,
    pub(super) body: Value,
    connection: TcpStream,
}

impl Model {
    pub(super) fn start() -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let url = format!("http://{}", listener.local_addr()?);
        let (sender, requests) = channel();
        thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                let sender = sender.clone();
                // A host may open a connection long before it uses it.
                thread::spawn(move || sender.send(Request::read(connection).ok()?).ok());
            }
        });
        Ok(Self { url, requests })
    }

    /// The next request, if one comes soon.
    pub(super) fn poll(&self) -> Option<Request> {
        self.requests.recv_timeout(Duration::from_millis(50)).ok()
    }
}

impl Request {
    fn read(connection: TcpStream) -> io::Result<Self> {
        let mut reader = BufReader::new(&connection);
        let lines = reader.by_ref().lines().map_while(Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
        let length = head.iter().find_map(|line| {
            line.to_ascii_lowercase().strip_prefix("content-length:")?.trim().parse().ok()
        });
        let mut body = vec![0; length.unwrap_or(0)];
        reader.read_exact(&mut body)?;
        let body = serde_json::from_slice(&body).unwrap_or_default();
        Ok(Self { path: path.to_owned(), body, connection })
    }

    /// Sends `body`, which is JSON or a stream of events.
    pub(super) fn answer(self, body: &str) {
        let kind = if body.starts_with('{') { "application/json" } else { "text/event-stream" };
        self.send("200 OK", kind, body);
    }

    pub(super) fn refuse(self) {
        self.send("404 Not Found", "application/json", "{}");
    }

    fn send(mut self, status: &str, kind: &str, body: &str) {
        let length = body.len();
        let response = format!(
            "HTTP/1.1 {status}\r\ncontent-type: {kind}\r\ncontent-length: {length}\r\n\
             connection: close\r\n\r\n{body}"
        );
        // The host may have lost interest.
        let _ = self.connection.write_all(response.as_bytes());
    }
}

/// Server-sent events, each named after its `type` if it has one.
pub(super) fn stream(events: &[Value]) -> String {
    let mut text = String::new();
    for event in events {
        if let Some(name) = event["type"].as_str() {
            let _ = writeln!(text, "event: {name}");
        }
        let _ = writeln!(text, "data: {event}\n");
    }
    text
}

/// A number for an id that no earlier answer had.
pub(super) fn unique() -> u128 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos()
}
