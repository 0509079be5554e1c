//! Several messages on one line, and a server that is left alone.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{BINARY, Running, Sandbox};

fn request(id: u32, method: &str, params: &Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

/// The lines that answer `lines`, after a handshake in the version that has batches.
fn answers(project: &Sandbox, lines: &[Value]) -> Vec<Value> {
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": client});
    let hello = request(0, "initialize", &hello);
    let input: Vec<_> = [&hello].into_iter().chain(lines).map(Value::to_string).collect();
    let served = project.feed("mcp serve", input.join("\n")).exits(0);
    let lines = served.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter(|line| line["id"] != 0).collect()
}

#[test]
fn a_batch_gets_one_line_with_an_answer_for_each_request() {
    let initialized = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    let checkpoint = json!({"name": "handoff_checkpoint", "arguments": {"next": "Go on"}});
    let batch = json!([
        request(1, "tools/call", &checkpoint),
        initialized,
        request(2, "tools/call", &json!({"name": "handoff_recover"})),
        request(3, "tools/unheard-of", &json!({})),
        request(2, "ping", &json!({})),
        7,
    ]);

    let lines = answers(&Sandbox::lean(), &[json!([initialized]), batch]);

    let [Value::Array(replies)] = lines.as_slice() else { panic!("{lines:?}") };
    let mut codes: Vec<_> = replies.iter().map(|it| it["error"]["code"].as_i64()).collect();
    codes.sort_unstable();
    assert_eq!(codes, [None, None, Some(-32601), Some(-32600), Some(-32600)]);
    let recovered = replies.iter().find(|it| it["id"] == 2 && it["result"].is_object()).unwrap();
    assert_eq!(recovered["result"]["structuredContent"]["next"]["text"], "Go on");
}

#[test]
fn a_cancelled_request_does_not_hold_up_its_batch() {
    let cancel =
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}});
    let status = request(1, "tools/call", &json!({"name": "handoff_status"}));
    let batch = json!([status, cancel, request(2, "ping", &json!({}))]);

    let lines = answers(&Sandbox::lean(), &[batch]);

    let mut replies = lines.iter().filter_map(Value::as_array).flatten();
    assert!(replies.any(|reply| reply["id"] == 2), "{lines:?}");
}

#[test]
fn an_idle_server_exits_if_it_was_asked_to() {
    let project = Sandbox::checkpointed();
    let mut command = project.command(BINARY, "mcp serve --idle-exit 1");
    let mut server = Running::start(command.stdin(Stdio::piped()));
    let _still_open = server.child.stdin.take();
    server.wait().exits(0);
}

#[test]
fn a_server_is_not_idle_while_a_call_runs() {
    let project = Sandbox::checkpointed();
    let lock = std::fs::File::open(project.path(".wtk-handoff/lock")).unwrap();
    lock.lock().unwrap();
    let mut server = super::client::Client::start(&project, "--idle-exit 2").initialized();

    server.send("tools/call", &json!({"name": "handoff_checkpoint", "arguments": {"next": "Go"}}));
    std::thread::sleep(std::time::Duration::from_millis(2_500));
    drop(lock);

    assert_eq!(server.read()["result"]["isError"], false);
    assert_eq!(server.call("handoff_recover", json!({}))["next"]["text"], "Go");
}
