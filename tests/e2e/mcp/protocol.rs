//! The wire, the list of tools, and bad input.

use serde_json::{Value, json};

use super::client::Client;
use crate::sandbox::Sandbox;

fn names(tools: &[Value], is_wanted: impl Fn(&Value) -> bool) -> String {
    let wanted = tools.iter().filter(|tool| is_wanted(tool));
    wanted.map(|tool| tool["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_tool_is_listed_with_plain_schemas_and_what_it_may_do() {
    let tools = Sandbox::new().mcp().tools();
    let having = |pointer| {
        names(&tools, |tool| tool.pointer(pointer) == Some(&json!(true))).replace("handoff_", "")
    };

    assert_eq!(
        names(&tools, |_| true).replace("handoff_", ""),
        "recover checkpoint status approve transfer dispatch search filter show zoom"
    );
    assert_eq!(having("/annotations/readOnlyHint"), "recover status show");
    assert_eq!(having("/annotations/destructiveHint"), "transfer");
    assert_eq!(having("/annotations/openWorldHint"), "transfer dispatch");
    assert_eq!(having("/_meta/anthropic~1requiresUserInteraction"), "approve");
    for tool in &tools {
        let input = &tool["inputSchema"];
        assert!((100..2_000).contains(&tool["description"].as_str().unwrap().len()), "{tool}");
        assert!(input["type"] == "object" && tool["outputSchema"]["type"] == "object", "{tool}");
        assert!(
            !input.to_string().contains("oneOf") && !input.to_string().contains("$ref"),
            "{tool}"
        );
    }
}

#[test]
fn what_a_host_sends_with_every_request_stays_small() {
    for flags in ["", "--sivtr-names"] {
        let tools = Client::start(&Sandbox::new(), flags).initialized().tools();
        let sent = |tool: &Value| json!([tool["name"], tool["description"], tool["inputSchema"]]);
        let bytes: usize = tools.iter().map(|tool| sent(tool).to_string().len()).sum();
        assert!(bytes < 13_500, "{bytes}");
    }
}

#[test]
fn the_argument_that_gemini_adds_is_passed_over_and_an_error_fits_the_output_schema() {
    let mut server = Sandbox::new().mcp();
    server.call("handoff_status", json!({"wait_for_previous": true}));
    for tool in server.tools() {
        let schema = &tool["outputSchema"];
        assert_eq!(schema["required"], json!(["schema"]));
        assert_eq!(schema["anyOf"][1], json!({"required": ["error"]}));
    }
}

#[test]
fn sivtrs_names_are_listed_on_request() {
    let mut server = Client::start(&Sandbox::new(), "--sivtr-names").initialized();

    let listed = names(&server.tools(), |_| true);

    assert!(listed.starts_with("handoff_recover "), "{listed}");
    assert!(listed.ends_with(" sivtr_search sivtr_filter sivtr_show sivtr_zoom sivtr_status"));
    assert_eq!(server.call("handoff_search", json!({}))["count"], 0);
}

#[test]
fn a_malformed_message_gets_an_error_and_the_server_goes_on() {
    let (too_long, too_deep) = (vec![b'x'; 17 << 20], vec![b'['; 100_000]);
    let faults: [(&[u8], i32, Value); 9] = [
        (b"not json", -32700, json!(null)),
        (b"{\"jsonrpc\":\"2.0\",\"id\":7,\"met", -32700, json!(null)),
        (b"\"\xFF\"", -32700, json!(null)),
        (&too_deep, -32700, json!(null)),
        (&too_long, -32600, json!(null)),
        (b"[]", -32600, json!(null)),
        (br#"{"jsonrpc":"2.0","id":"seven"}"#, -32600, json!("seven")),
        (br#"{"jsonrpc":"1.0","id":7,"method":"ping"}"#, -32600, json!(7)),
        (br#"{"jsonrpc":"2.0","id":{},"method":"ping"}"#, -32600, json!(null)),
    ];
    let misbehave = |server: &mut Client| {
        for (line, code, id) in &faults {
            server.write(line);
            let reply = server.read();
            assert!(reply["error"]["code"] == *code && reply["id"] == *id, "{reply}");
        }
        // None of these may be answered.
        server.write("");
        server.write(r#"{"jsonrpc":"2.0","id":9,"result":{}}"#);
        server.write(r#"{"jsonrpc":"2.0","method":"notifications/unheard-of"}"#);
    };
    let mut server = Client::start(&Sandbox::new(), "");

    misbehave(&mut server);
    let mut server = server.initialized();
    misbehave(&mut server);

    for (method, params, code) in [
        ("tools/unheard-of", json!({}), -32601),
        ("tools/call", json!({"name": "handoff_prove"}), -32602),
        ("tools/call", json!({"name": "handoff_status", "arguments": 5}), -32602),
        ("tools/call", json!({}), -32602),
    ] {
        assert_eq!(server.request(method, &params)["error"]["code"], code, "{params}");
    }
    assert_eq!(server.call("handoff_status", json!({}))["tasks"], json!([]));
}

#[test]
fn a_bad_argument_is_refused_by_name() {
    let project = Sandbox::lean();
    let (before, mut server) = (project.snapshot(), project.mcp());

    for (tool, arguments, words) in [
        ("sivtr_filter", json!({"qeury": "cap"}), "unknown field `qeury`"),
        ("handoff_search", json!({"limit": "five"}), "limit: invalid type"),
        ("handoff_show", json!({}), "missing field `source`"),
        ("handoff_show", json!({"source": "@last", "mode": "all"}), "expected one of `full`"),
        ("handoff_recover", json!({"task": 5}), "task: invalid type"),
        ("handoff_status", json!({"task": "login"}), "unknown field `task`"),
        ("handoff_checkpoint", json!({"next": "Go on", "nxet": "x"}), "unknown field `nxet`"),
        ("handoff_transfer", json!({"action": "give"}), "expected one of `offer`"),
    ] {
        let message = server.refused(tool, arguments, "usage");
        assert!(message.contains(words), "{message}");
    }
    let long = json!({"since": "x".repeat(100_000)});
    assert!(server.refused("handoff_search", long, "invalid-time").len() < 3_000);
    before.assert_unchanged();
}

#[test]
fn calls_with_no_handshake_are_answered_in_order_before_the_server_exits() {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let calls = (1..=20).map(|id| {
        let arguments = json!({"next": format!("Step {id}"), "if_revision": id - 1});
        let params = json!({"name": "handoff_checkpoint", "arguments": arguments, "_meta": meta});
        json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params}).to_string()
    });

    let served = Sandbox::lean().feed("mcp serve", calls.collect::<Vec<_>>().join("\n")).exits(0);

    assert_eq!(served.stdout.lines().count(), 20, "{served}");
    for line in served.stdout.lines() {
        let reply: Value = serde_json::from_str(line).unwrap();
        assert_eq!(reply["result"]["structuredContent"]["revision"], reply["id"], "{reply}");
    }
}

#[test]
fn a_server_that_is_never_used_exits_quietly() {
    let served = Sandbox::without_git().ok("mcp serve");

    assert_eq!((&*served.stdout, &*served.stderr), ("", ""));
}

#[test]
fn the_project_is_the_given_folder_or_else_the_hosts() {
    let project = Sandbox::checkpointed();
    let elsewhere = project.beside("elsewhere").with_env("CLAUDE_PROJECT_DIR", project.dir());
    let verdict = |flags| {
        Client::start(&elsewhere, flags).initialized().call("handoff_recover", json!({}))["verdict"]
            .clone()
    };

    assert_eq!(verdict(""), "ready");
    assert_eq!(verdict("-C ."), "empty");
    elsewhere.run("mcp serve -C nowhere").exits(2).says("nowhere is not a folder");
}

#[test]
fn while_a_call_waits_a_ping_is_answered_and_a_cancelled_call_never_runs() {
    let project = Sandbox::checkpointed();
    let mut server = project.mcp();
    let lock = std::fs::File::open(project.path(".wtk-handoff/lock")).unwrap();
    lock.lock().unwrap();
    let next = |text| json!({"name": "handoff_checkpoint", "arguments": {"next": text}});

    server.send("tools/call", &next("Wanted"));
    server.send("tools/call", &next("Unwanted"));
    server
        .write(r#"{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":3}}"#);
    assert_eq!(server.request("ping", &json!({}))["result"], json!({}));
    drop(lock);

    assert_eq!(server.read()["result"]["isError"], false);
    assert_eq!(server.call("handoff_recover", json!({}))["next"]["text"], "Wanted");
}
