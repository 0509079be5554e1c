//! The tools about a task's record.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, credential};

#[test]
fn a_tool_gives_the_commands_json_and_reading_writes_nothing() {
    let project = Sandbox::checkpointed();
    let (before, mut server) = (project.snapshot(), project.mcp());

    for command in ["recover", "status"] {
        let result = server.call(&format!("handoff_{command}"), json!({}));
        assert_eq!(&result, project.json(command).json());
    }
    server.call("handoff_show", json!({"source": "handoff"}));
    server.call("handoff_search", json!({}));
    before.assert_unchanged();
}

#[test]
fn a_verdict_is_a_result_and_a_refusal_is_an_error() {
    let project = Sandbox::lean();
    let mut server = project.mcp();
    assert_eq!(server.call("handoff_recover", json!({}))["verdict"], "stale");

    let asked =
        server.call("handoff_checkpoint", json!({"next": "Drop it", "ask": "Drop the table"}));
    assert_eq!(asked["added"], json!(["A1"]));
    assert_eq!(server.call("handoff_recover", json!({"task": ""}))["verdict"], "blocked");
    server.refused(
        "handoff_checkpoint",
        json!({"next": "No", "if_revision": 0}),
        "revision-conflict",
    );
    let token = credential();
    assert!(
        !server
            .refused("handoff_checkpoint", json!({"next": token}), "credential")
            .contains(&token)
    );
    assert!(
        !server.refused("handoff_checkpoint", json!({"done": token}), "usage").contains(&token)
    );

    server.call("handoff_approve", json!({"id": "A1", "source": "chat", "deny": null}));
    project.recover().verdict("ready").has("/approvals/0/source", "chat");
}

#[test]
fn the_session_that_codex_names_gets_its_own_task_back() {
    let project = Sandbox::new();
    let mut server = project.mcp();
    let mut call = |thread: &str, tool: &str, arguments: Value| {
        let meta = json!({"x-codex-turn-metadata": {"thread_id": thread}});
        let params = json!({"name": tool, "arguments": arguments, "_meta": meta});
        server.request("tools/call", &params)["result"]["structuredContent"].clone()
    };
    for (thread, task) in [("t1", "login"), ("t2", "logout")] {
        call(thread, "handoff_checkpoint", json!({"task": task, "objective": task, "next": "Go"}));
    }

    assert_eq!(call("t1", "handoff_recover", json!({}))["task"]["name"], "login");
    assert_eq!(call("t3", "handoff_recover", json!({}))["verdict"], "ambiguous");
    project.with_env("CODEX_THREAD_ID", "t2").recover().has("/task/name", "logout");
}

#[test]
fn a_large_recovery_says_what_it_left_out_and_keeps_what_binds() {
    let project = Sandbox::lean();
    let mut server = project.mcp();
    let texts = |kind, count| -> Vec<_> {
        (0..count).map(|number| format!("{kind} {number}:{}", " word".repeat(200))).collect()
    };
    let items =
        json!({"next": "Go", "decisions": texts("Choice", 80), "limits": texts("Never", 40)});
    server.call("handoff_checkpoint", items);

    let cut = server.call("handoff_recover", json!({}));
    let whole = server.call("handoff_recover", json!({"full": true}));

    assert!(cut.to_string().len() < 61_000);
    let kept = cut["decisions"].as_array().unwrap().len();
    assert_eq!(cut["left_out"], json!([{"at": "/decisions", "kept": kept, "total": 80}]));
    assert_eq!(cut["limits"], whole["limits"]);
    assert_eq!(&whole, project.recover().json());
}

#[test]
fn work_is_dispatched_and_a_task_changes_hands() {
    let project = Sandbox::checkpointed().with_env("WTK_HANDOFF_AGENT", "first");
    let mut server = project.mcp();
    let start = json!({"action": "start", "work": "S1", "role": "builder"});
    let offer = json!({"action": "offer", "to": "builder", "reason": "Context is full"});

    assert_eq!(server.call("handoff_dispatch", start)["id"], "W1");
    server.call("handoff_dispatch", json!({"action": "update", "id": "W1", "state": "returned"}));
    server.call("handoff_transfer", offer);
    let token = server.call("handoff_recover", json!({}))["ownership"]["token"].clone();
    server.call("handoff_transfer", json!({"action": "accept", "token": token, "as": "second"}));

    project.recover().has("/ownership/owner", "second");
    server.refused("handoff_checkpoint", json!({"next": "Go on"}), "not-owner");
}
