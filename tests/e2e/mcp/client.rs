//! A running server, and the client's end of its pipes.

use std::io::{BufRead as _, BufReader, Write as _};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::sandbox::{BINARY, Sandbox, texts};

/// Dropping it kills the server, with no warning.
pub(super) struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
    last_id: u64,
    /// Keeps the folder there for as long as the server runs in it.
    _project: Sandbox,
}

impl Sandbox {
    /// A server that has been through the handshake.
    pub(super) fn mcp(&self) -> Client {
        Client::start(self, "").initialized()
    }
}

impl Client {
    pub(super) fn start(project: &Sandbox, flags: &str) -> Self {
        let mut command = project.command(BINARY, format!("mcp serve {flags}"));
        let mut server = command.stdin(Stdio::piped()).stderr(Stdio::inherit()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        Self { server, replies, last_id: 0, _project: project.clone() }
    }

    pub(super) fn initialized(self) -> Self {
        self.initialized_with(&json!({}))
    }

    pub(super) fn initialized_with(mut self, capabilities: &Value) -> Self {
        let client = json!({"name": "test", "version": "1"});
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": client});
        assert_eq!(self.request("initialize", &hello)["result"]["protocolVersion"], "2025-06-18");
        self.write(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#);
        self
    }

    pub(super) fn write(&mut self, line: impl AsRef<[u8]>) {
        self.server.stdin.as_mut().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    /// The next line of stdout, which must be a message of the protocol.
    #[track_caller]
    pub(super) fn read(&mut self) -> Value {
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        let message: Value = serde_json::from_str(&line).expect("the server answers in JSON");
        assert_eq!(message["jsonrpc"], "2.0");
        message
    }

    /// Sends a request, and does not wait for its answer.
    pub(super) fn send(&mut self, method: &str, params: &Value) {
        self.last_id += 1;
        let id = self.last_id;
        self.write(
            json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string(),
        );
    }

    #[track_caller]
    pub(super) fn request(&mut self, method: &str, params: &Value) -> Value {
        self.send(method, params);
        let reply = self.read();
        assert_eq!(reply["id"], self.last_id, "{reply}");
        reply
    }

    pub(super) fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", &json!({}))["result"]["tools"].as_array().unwrap().clone()
    }

    /// The result of a call that must succeed. Its text must say the same.
    #[track_caller]
    pub(super) fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let (result, text) = self.attempt(tool, arguments);
        assert!(result["isError"] == false && result["structuredContent"] == text, "{result}");
        text
    }

    /// The refs that a call finds, in order.
    #[track_caller]
    pub(super) fn found(&mut self, tool: &str, arguments: Value) -> Vec<String> {
        texts(&self.call(tool, arguments)["anchors"]).into_iter().map(str::to_owned).collect()
    }

    /// The message of a call that must be refused with `code`.
    #[track_caller]
    pub(super) fn refused(&mut self, tool: &str, arguments: Value, code: &str) -> String {
        let (result, text) = self.attempt(tool, arguments);
        assert!(result["isError"] == true && text["error"]["code"] == code, "{result}");
        text["error"]["message"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn attempt(&mut self, tool: &str, arguments: Value) -> (Value, Value) {
        let mut params = json!({"name": tool});
        params["arguments"] = arguments;
        let reply = self.request("tools/call", &params);
        let Some(text) = reply["result"]["content"][0]["text"].as_str() else { panic!("{reply}") };
        (reply["result"].clone(), serde_json::from_str(text).unwrap())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
