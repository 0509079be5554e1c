//! Gemini CLI's chats.

use serde_json::{Value, json};
use sha2::{Digest as _, Sha256};
use wtk_history::TurnState;

use crate::world::{World, at, jsonl, title, with, write};

const ID: &str = "cbb498c0-0e47-449f-ba3c-41eabe5e6430";

fn user(second: i64, texts: &[&str]) -> Value {
    let parts: Vec<_> = texts.iter().map(|text| json!({"text": text})).collect();
    json!({"id": format!("m{second}"), "timestamp": at(second), "type": "user", "content": parts})
}

fn model(second: i64, text: &str) -> Value {
    with(with(with(user(second, &[]), "type", "gemini"), "content", text), "model", "gemini")
}

/// A message of the model's that the host wrote out itself.
fn written(second: i64, text: &str) -> Value {
    with(user(second, &[text]), "type", "gemini")
}

fn calling(message: Value, second: i64, tool: &str, args: &Value, output: &str) -> Value {
    let result = json!([{"functionResponse": {"id": "c", "response": {"output": output}}}]);
    let call = json!({"id": "c", "name": tool, "args": args, "result": result, "status": "success", "timestamp": at(second)});
    with(message, "toolCalls", json!([call]))
}

fn chat(lines: &[Value]) -> World {
    let world = World::new();
    let folder = world.home.path().join("gemini/.gemini/tmp/app");
    let header = json!({"sessionId": ID, "projectHash": "0", "kind": "main"});
    write(&folder.join(".project_root"), world.project.to_str().unwrap());
    write(
        &folder.join("chats/session-2026-01-01T00-00-cbb498c0.jsonl"),
        jsonl(&[header]) + &jsonl(lines),
    );
    world
}

fn turns(world: &World) -> Vec<String> {
    world.search(json!({"source": "gemini", "sort": "oldest"}));
    world.read("@last")
}

#[test]
fn a_turn_holds_what_was_said_and_done_once() {
    let reply = with(model(3, "Building."), "thoughts", json!([{"description": "CANARY"}]));
    let result = json!([{"functionResponse": {"response": {"output": "CANARY"}}}]);
    let world = chat(&[
        user(1, &["<session_context>CANARY</session_context>"]),
        user(
            2,
            &[
                "<hook_context>CANARY</hook_context>\n\nBuild it",
                "<hook_context>CANARY</hook_context>",
            ],
        ),
        json!({"$set": {"lastUpdated": at(2)}}),
        reply.clone(),
        calling(
            reply,
            4,
            "run_shell_command",
            &json!({"command": "make"}),
            "Output: no\nExit Code: 2",
        ),
        with(user(5, &[]), "content", result),
        with(model(6, "CANARY"), "type", "info"),
        with(user(7, &["CANARY from a hook"]), "displayContent", json!([{"text": "Build it"}])),
        user(8, &["Read @a.rs", "\n--- Content from referenced files ---", "CANARY"]),
    ]);

    let first = "Build it\n\nBuilding.\n\n$ make\n\nOutput: no\nExit Code: 2";
    assert_eq!(turns(&world), [first, "Read @a.rs"]);
    assert_eq!(world.search(json!({"exit_code": 2})).anchors, [format!("gemini/{ID}/1")]);
}

#[test]
fn a_compression_adds_no_turn_and_ends_none() {
    let world = chat(&[
        user(1, &["go on"]),
        model(2, "One."),
        user(3, &["<session_context>"]),
        user(4, &["A summary in any words"]),
        written(5, "Got it. Thanks for the additional context!"),
        user(6, &["go on"]),
        written(7, "One."),
        json!({"$patch": {"removeIds": ["m1", "m2"]}}),
        model(8, "Two."),
        user(9, &["go on"]),
    ]);

    assert_eq!(turns(&world), ["go on\n\nOne.\n\nTwo.", "go on"]);
}

#[test]
fn a_rewound_turn_keeps_its_number() {
    let world = chat(&[
        user(1, &["a"]),
        model(2, "A"),
        user(3, &["b"]),
        json!({"$rewindTo": "m3"}),
        user(4, &["c"]),
    ]);

    let items = world.search(json!({"sort": "oldest"})).items.unwrap();

    let states: Vec<_> = items.iter().map(|item| item.state).collect();
    assert_eq!(states, [None, Some(TurnState::RolledBack), None]);
}

#[test]
fn an_answer_and_a_hint_are_the_users_messages() {
    let question = json!({"questions": [{"question": "Drop it?"}]});
    let world = chat(&[
        user(1, &["go"]),
        calling(model(2, ""), 20, "ask_user", &question, r#"{"answers":{"0":"No"}}"#),
        user(21, &["User steering update:\n<user_input>\nuse tabs\n</user_input>\nInternal"]),
    ]);

    let recent = world.account("gemini", ID, Some(10)).messages;

    let titles: Vec<_> = recent.iter().map(title).collect();
    assert_eq!(titles, ["No (asked: Drop it?)", "use tabs"]);
}

#[test]
fn a_chat_with_no_marker_is_the_projects_by_its_digest_unless_it_is_a_subagents() {
    let world = World::new();
    let own = hex::encode(Sha256::digest(world.project.to_str().unwrap()));
    for (id, digest, kind) in
        [("own", &*own, "main"), ("other", "0", "main"), ("sub", &own, "subagent")]
    {
        let header = json!({"sessionId": id, "projectHash": digest, "kind": kind});
        let path = format!("gemini/.gemini/tmp/app/chats/session-2026-01-01T00-00-{id}.jsonl");
        write(&world.home.path().join(path), jsonl(&[header, user(1, &["go"])]));
    }

    assert_eq!(world.search(json!({})).anchors, ["gemini/own/1"]);
}
