//! `handoff_approve` asks the person, where the host offers that.

use serde_json::{Value, json};

use super::client::Client;
use crate::sandbox::Sandbox;

fn asked() -> Sandbox {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --ask 'Ship the fix' --guard 'git push'");
    project
}

fn approve() -> Value {
    json!({"name": "handoff_approve", "arguments": {"id": "A1", "source": "chat", "once": true}})
}

/// What a form may come back with, and the status and the kind of witness that follow.
fn answers() -> [(Value, &'static str, Value); 5] {
    let accept = |content| json!({"action": "accept", "content": content});
    [
        (accept(json!({"approve": true})), "granted", json!("elicitation")),
        (accept(json!({"approve": false})), "denied", json!("elicitation")),
        (accept(json!({})), "granted", Value::Null),
        (json!({"action": "decline"}), "granted", Value::Null),
        (json!({"action": "cancel"}), "granted", Value::Null),
    ]
}

#[track_caller]
fn assert_recorded(project: &Sandbox, reply: &Value, status: &str, kind: &Value) {
    let recovery = project.recover().has("/approvals/0/status", status);
    assert_eq!(&recovery.at("/approvals/0/witness")["kind"], kind);
    assert_eq!(reply.to_string().contains("no witness"), kind.is_null(), "{reply}");
}

#[test]
fn the_older_protocol_is_asked_while_the_call_waits() {
    for (answer, status, kind) in answers() {
        let project = asked();
        let mut client = Client::start(&project, "").initialized_with(&json!({"elicitation": {}}));

        client.send("tools/call", &approve());
        let form = client.read();
        client.write(json!({"jsonrpc": "2.0", "id": form["id"], "result": answer}).to_string());

        assert_eq!(form["method"], "elicitation/create");
        assert!(form["params"]["message"].as_str().unwrap().contains("Ship the fix"));
        assert_recorded(&project, &client.read(), status, &kind);
    }
}

#[test]
fn the_newer_protocol_repeats_the_call_with_the_answer() {
    for (answer, status, kind) in answers() {
        let project = asked();
        let (mut client, mut call) = (Client::start(&project, ""), approve());
        call["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
            "io.modelcontextprotocol/clientCapabilities": {"elicitation": {"form": {}}},
        });

        let first = client.request("tools/call", &call)["result"].take();
        assert_eq!(first["inputRequests"]["approve"]["method"], "elicitation/create", "{first}");
        call["inputResponses"] = json!({"approve": answer});
        call["requestState"] = "of another question".into();
        assert_eq!(client.request("tools/call", &call)["result"]["resultType"], "input_required");
        project.recover().has("/approvals/0/status", "pending");

        call["requestState"] = first["requestState"].clone();
        assert_recorded(&project, &client.request("tools/call", &call), status, &kind);
    }
}

#[test]
fn a_host_with_no_forms_and_a_call_that_is_wrong_ask_nobody() {
    let project = asked();
    let mut client = Client::start(&project, "").initialized_with(&json!({"elicitation": {}}));
    client.refused("handoff_approve", json!({"id": "A7", "source": "chat"}), "unknown-id");

    let reply = project.mcp().request("tools/call", &approve());

    assert_recorded(&project, &reply, "granted", &Value::Null);
}
