//! The sets that sivtr saved.

use serde_json::{Value, json};

use crate::world::Agent::Codex;
use crate::world::{World, at, code, request, write};

fn message(seq: usize, role: &str, text: &str) -> Value {
    json!({"seq": seq, "kind": "message", "role": role, "content": {"Text": {"content": text}}})
}

fn record(reference: &str, id: &str, parts: &[Value]) -> Value {
    let time = json!({"started_at": at(120), "ended_at": at(129)});
    json!({"work_ref": reference, "session": {"canonical_id": id}, "time": time, "parts": parts})
}

fn save(world: &World, name: &str, records: &[Value], anchors: &[&str]) {
    let set = json!({"schema_version": 2, "created_at": at(0), "cwd": world.project, "records": records, "anchors": anchors});
    write(&world.home.path().join(format!("sivtr/sets/{name}.json")), format!("{set:#}"));
}

#[test]
fn a_record_that_is_still_logged_is_cited_by_our_numbers() {
    let world = World::new();
    world.log(Codex, "session", &Codex.turns(&["retry", "retry"]));
    let parts = [
        message(1, "user", "retry"),
        message(2, "reasoning", "hm"),
        message(3, "assistant", "Done."),
    ];
    save(
        &world,
        "old",
        &[record("codex/sess/1", "session", &parts)],
        &["codex/sess/1/p3", "codex/sess/1"],
    );

    assert_eq!(world.show("@old").unwrap().anchors, ["codex/session/2/p2", "codex/session/2"]);
}

#[test]
fn the_copy_stands_in_for_a_log_that_is_gone() {
    let world = World::new();
    let secret = format!("ghp_{}", "a1B2".repeat(9));
    let shell = json!({
        "seq": 3, "kind": "action", "target": "Shell", "exit_code": 2,
        "input": {"Text": {"content": "make"}}, "output": [{"content": {"Text": {"content": secret}}}],
    });
    let chat = [message(1, "user", "retry"), message(2, "reasoning", "CANARY"), shell];
    let older =
        [json!({"kind": "command", "content": "ls"}), json!({"kind": "output", "content": "a"})];
    save(
        &world,
        "old",
        &[record("claude/s/4", "s", &chat), record("terminal/t/1", "t", &older)],
        &[],
    );

    assert_eq!(world.read("@old"), ["retry\n\n$ make\n\n[masked]", "$ ls\n\na"]);
    let failed = world.search(json!({"source": "@old", "exit_code": 2, "save": "failed"}));
    assert_eq!(failed.anchors, ["claude/s/4"]);
    assert_eq!(world.read("@failed"), world.read("@old[1]"));
}

#[test]
fn our_own_sets_come_first_and_sivtrs_are_never_changed() {
    let world = World::new();
    let records = [record("codex/s/1", "s", &[message(1, "user", "retry")])];
    for name in ["both", "last", "theirs"] {
        save(&world, name, &records, &[]);
    }
    write(&world.home.path().join("sivtr/sets/cut.json"), "{\"records\": [");
    assert_eq!(code(world.show("@last")), "unknown-set");
    assert_eq!(code(world.show("@cut")), "damaged-set");

    world.search(json!({"save": "both"}));

    let sets = |arguments| world.history().sets(&request(arguments));
    assert_eq!(code(sets(json!({"delete": "theirs"}))), "unknown-set");
    let listed: Vec<_> =
        sets(json!({})).unwrap().sets.into_iter().map(|it| (it.name, it.items)).collect();
    assert_eq!(listed, [("both".into(), 0), ("last".into(), 0), ("theirs".into(), 1)]);
}
