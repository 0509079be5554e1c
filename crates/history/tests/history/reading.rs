//! What becomes a record, and what does not.

use std::fs;

use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Value, json};
use wtk_history::{Skipped, TurnState};
use wtk_model::{Digest, Layout, TaskId};
use wtk_store::JournalEntry;

use crate::world::Agent::{Claude, Codex};
use crate::world::{
    AGENTS, World, append, at, claude_line, codex_line, jsonl, request, with, write,
};

fn item(payload: &Value) -> Value {
    codex_line(1, "response_item", payload)
}

fn event(payload: &Value) -> Value {
    codex_line(1, "event_msg", payload)
}

#[test]
fn a_damaged_line_hides_nothing_else_and_is_counted() {
    for agent in AGENTS {
        let world = World::new();
        let path = world.log(agent, "s", &[agent.prompt(1, "first")]);
        append(
            &path,
            b"{\"type\":\"user\",\"mess\n{\"text\":\"\xff\xfe\"}\n\n{\"type\":\"new-kind\"}\n",
        );
        append(&path, format!("{{\"cut\":\"sho{}\n", agent.prompt(2, "fused } \\\" {")));
        append(&path, format!("\0\0\0{}\r\n", agent.prompt(3, "after padding")));
        append(&path, jsonl(&[agent.prompt(4, "lone SURROGATE")]).replace("SURROGATE", "\\ud83d"));
        append(&path, format!("{{\"image\":\"{}\"}}\n", "A".repeat(17 << 20)));
        append(&path, jsonl(&[agent.prompt(5, "last")]) + "{\"still\":\"being writ");

        let found = world.search(json!({"sort": "oldest"}));

        let titles: Vec<_> = found.items.unwrap().into_iter().map(|item| item.title).collect();
        let titles: Vec<_> =
            titles.iter().map(|title| title.trim_end_matches('\u{fffd}')).collect();
        assert_eq!(titles, ["first", "fused } \\\" {", "after padding", "lone ", "last"]);
        assert_eq!(found.skipped, Some(Skipped { lines: 5, files: 0 }));
        assert_eq!(found.notes, ["Skipped 5 cut, invalid or oversized lines."]);
    }
}

#[test]
fn a_turn_with_no_reply_keeps_its_number_and_its_calls() {
    for agent in AGENTS {
        let world = World::new();
        let lines = [agent.prompt(1, "one"), agent.command(2, "c", "make"), agent.prompt(3, "two")];
        world.log(agent, "s", &lines);

        let contents = world.show("agent/s").unwrap().contents.unwrap();

        assert_eq!((contents[0].content.as_str(), contents[0].state), ("two", None));
        assert_eq!(contents[1].reference, format!("{}/s/1", agent.name()));
        assert_eq!(contents[1].content, "one\n\n$ make");
        assert_eq!(contents[1].state, Some(TurnState::Interrupted));
    }
}

#[test]
fn a_rolled_back_turn_keeps_its_number_and_is_marked() {
    let world = World::new();
    let rollback = event(&json!({"type": "thread_rolled_back", "num_turns": 2}));
    let lines = [Codex.turns(&["a", "b", "c"]), vec![rollback, Codex.prompt(999, "d")]];
    world.log(Codex, "s", &lines.concat());

    let items = world.search(json!({"sort": "oldest"})).items.unwrap();

    let states: Vec<_> = items.iter().map(|item| item.state).collect();
    assert_eq!(states, [None, Some(TurnState::RolledBack), Some(TurnState::RolledBack), None]);
}

#[test]
fn overlapping_calls_are_shown_with_their_own_output() {
    let world = World::new();
    let lines = [
        Claude.prompt(1, "go"),
        Claude.command(2, "a", "ls"),
        Claude.call(2, "b", "Edit", &json!({"new": "x\ny", "path": "a.rs"})),
        Claude.output(3, "b", 0, "edited<system-reminder>CANARY</system-reminder>"),
        Claude.output(4, "a", 0, "\x1b[1;32mgreen\x1b[0m\r\n\x07files"),
    ];
    world.log(Claude, "s", &lines);

    let expected = "go\n\n$ ls\n\ngreen\nfiles\n\n\
        <:tool:Edit call:>\nnew: x\ny\npath: a.rs\n<:/tool:Edit call:>\n\n\
        <:tool:Edit result:>\nedited\n<:/tool:Edit result:>";
    assert_eq!(world.read("claude/s/1"), [expected]);
}

#[test]
fn credentials_are_neither_shown_nor_found_nor_saved() {
    let secret = "a1B2".repeat(9);
    let text = format!("use {}_{secret}", "ghp");
    for agent in AGENTS {
        let world = World::new();
        let lines = [
            agent.prompt(1, &text),
            agent.command(2, "c", &text),
            agent.output(3, "c", 0, &text),
            agent.call(4, "d", "fetch", &json!({"headers": [{"note": text}]})),
        ];
        world.log(agent, "s", &lines);

        assert_eq!(world.search(json!({"query": secret})).total, 0);
        assert_eq!(world.search(json!({"match_regex": "a1B2a1"})).total, 0);
        let found = world.search(json!({"query": "masked", "save": "kept"}));
        let shown = world.read("@kept").concat();
        assert_eq!(shown.matches("use [masked]").count(), 4);
        let saved = fs::read_to_string(world.store.path("sets/kept.json")).unwrap();
        assert!(!format!("{found:?}{shown}{saved}").contains(&secret));
    }
}

#[test]
fn codex_turns_hold_what_was_said_and_done_and_nothing_else() {
    let world = World::new();
    let text = |text: &str| json!({"type": "input_text", "text": text});
    let picture =
        [text("<image>"), json!({"type": "input_image"}), text("</image>"), text("why red?")];
    let old_output = json!({"output": "old style", "metadata": {"exit_code": 7}}).to_string();
    let lines = [
        Codex.prompt(1, "<environment_context>CANARY"),
        item(&json!({"type": "message", "role": "user", "content": picture})),
        event(&json!({"type": "user_message", "message": "why red?"})),
        item(&json!({"type": "reasoning", "summary": [text("CANARY")]})),
        event(
            &json!({"type": "item_completed", "item": {"type": "Reasoning", "content": ["CANARY"]}}),
        ),
        item(&json!({"type": "message", "role": "developer", "content": [text("CANARY")]})),
        item(
            &json!({"type": "message", "role": "assistant", "phase": "commentary", "content": [text("Looking.")]}),
        ),
        Codex.call(1, "a", "shell", &json!({"command": ["git", "diff"]})),
        item(
            &json!({"type": "function_call_output", "call_id": "a", "output": [text("in an array")]}),
        ),
        item(&json!({"type": "local_shell_call", "call_id": "b", "action": {"command": ["ls"]}})),
        item(&json!({"type": "function_call_output", "call_id": "b", "output": old_output})),
        codex_line(1, "compacted", &json!({"message": "CANARY"})),
        Codex.reply(2, "Fixed.<oai-mem-citation>CANARY</oai-mem-citation>"),
        Codex.prompt(3, "# Context: CANARY\n## My request for Codex:\nrename it"),
    ];
    world.log(Codex, "s", &lines);

    let first = "why red?\n\nLooking.\n\n$ git diff\n\nin an array\n\n$ ls\n\nold style\n\nFixed.";
    assert_eq!(world.read("codex"), ["rename it", first]);
    assert_eq!(world.search(json!({"exit_code": 7})).anchors, ["codex/s/1"]);
    assert_eq!(world.search(json!({"query": "canary"})).total, 0);
}

#[test]
fn codex_events_stand_in_when_a_file_has_no_messages() {
    let world = World::new();
    let lines = [
        event(&json!({"type": "user_message", "message": "hello"})),
        event(&json!({"type": "agent_message", "message": "hi"})),
    ];
    world.log(Codex, "s", &lines);

    assert_eq!(world.read("codex/s/1"), ["hello\n\nhi"]);
}

#[test]
fn claude_turns_hold_what_was_said_and_done_and_nothing_else() {
    let world = World::new();
    let slash = "<command-message>x</command-message><command-args>the PR</command-args>\
        <command-name>/review</command-name>";
    let queued = json!({"type": "queued_command", "commandMode": "prompt", "prompt": "also lint"});
    let lines = [
        Claude.prompt(1, slash),
        with(Claude.prompt(1, "CANARY"), "isMeta", true),
        claude_line(2, "assistant", &json!([{"type": "thinking", "thinking": "CANARY"}])),
        with(Claude.prompt(2, "CANARY"), "isSidechain", true),
        with(Claude.prompt(2, "CANARY"), "isCompactSummary", true),
        Claude.prompt(2, "<task-notification>CANARY"),
        Claude.reply(3, "Reviewed."),
        json!({"type": "attachment", "timestamp": at(4), "attachment": queued}),
        Claude.prompt(5, "<bash-input>pwd</bash-input>"),
        Claude.prompt(6, "<bash-stdout>/app</bash-stdout><bash-stderr></bash-stderr>"),
        Claude.prompt(7, "[Request interrupted by user]"),
    ];
    world.log(Claude, "s", &lines);

    assert_eq!(world.read("claude"), ["! pwd\n\n/app", "also lint", "/review the PR\n\nReviewed."]);
    assert_eq!(world.search(json!({"query": "canary"})).total, 0);
}

#[test]
fn archived_and_compressed_sessions_are_read_and_the_plain_form_wins() {
    let world = World::new();
    let pack =
        |lines: &[Value]| compress_to_vec(jsonl(lines).as_bytes(), CompressionLevel::Fastest);
    let archived =
        world.home.path().join("codex/archived_sessions/rollout-2025-01-01T00-00-00-old.jsonl.zst");
    write(&archived, pack(&[Codex.header("old", &world.project), Codex.prompt(1, "needle one")]));
    append(&archived, pack(&[Codex.prompt(2, "needle in a second frame")]));
    let plain = world.log(Codex, "both", &[Codex.prompt(3, "needle plain")]);
    let outdated = [Codex.header("both", &world.project), Codex.prompt(3, "needle outdated")];
    write(&plain.with_added_extension("zst"), pack(&outdated));
    write(&world.path(Codex, "broken").with_added_extension("zst"), "not zstd");

    let found = world.search(json!({"query": "needle", "sort": "newest"}));

    assert_eq!(found.anchors, ["codex/both/1", "codex/old/2", "codex/old/1"]);
    assert_eq!(found.skipped, Some(Skipped { lines: 0, files: 1 }));
    assert_eq!(world.read("codex/both/1"), ["needle plain"]);
}

#[test]
fn no_subagent_fork_or_revert_displaces_a_codex_session() {
    let world = World::new();
    let parent = Codex.header("parent", &world.project);
    world.log(Codex, "parent", &[Codex.prompt(1, "own")]);
    world.log(Codex, "fork", &[parent.clone(), Codex.prompt(2, "forked")]);
    write(&world.path(Codex, "parent_2"), jsonl(&[parent.clone(), Codex.prompt(3, "reverted")]));
    let mut child = Codex.header("child", &world.project);
    child["payload"]["source"] = json!({"subagent": "review"});
    write(&world.path(Codex, "child"), jsonl(&[child, parent, Codex.prompt(4, "delegated")]));

    assert_eq!(
        world.search(json!({})).anchors,
        ["codex/parent_2/1", "codex/fork/1", "codex/parent/1"]
    );
    assert_eq!(world.read("codex/parent/1"), ["own"]);
    assert_eq!(world.read("codex/parent"), ["reverted", "own"]);
}

#[test]
fn a_claude_forks_copies_are_found_only_once_the_parent_is_gone() {
    let world = World::new();
    let shared = Claude.prompt(1, "shared");
    let copy = with(shared.clone(), "forkedFrom", json!({"sessionId": "parent"}));
    let parent = world.log(Claude, "parent", &[shared]);
    world.log(Claude, "fork", &[copy, Claude.prompt(2, "new")]);
    let delegated = [Claude.header("parent", &world.project), Claude.prompt(3, "delegated")];
    write(&parent.with_extension("").join("subagents/agent-1.jsonl"), jsonl(&delegated));

    assert_eq!(world.search(json!({})).anchors, ["claude/fork/2", "claude/parent/1"]);
    fs::remove_file(parent).unwrap();
    assert_eq!(world.search(json!({})).anchors, ["claude/fork/2", "claude/fork/1"]);
}

#[test]
fn a_session_is_named_by_its_header_whatever_its_file_is_called() {
    for agent in AGENTS {
        let world = World::new();
        let path = world.log(agent, "real", &[agent.prompt(1, "hello")]);
        fs::rename(&path, path.with_file_name("copy.jsonl")).unwrap();

        assert_eq!(world.read("agent/real/1"), ["hello"]);
    }
}

#[test]
fn the_journal_has_a_record_for_each_revision() {
    let world = World::new();
    let task = TaskId::new(Layout::Private, "retry");
    let lock = world.store.lock(std::time::Duration::ZERO).unwrap();
    for (revision, next) in [(1, "Draft it"), (2, r"Rename retry\_cap")] {
        let id = Digest::of([next]);
        let entry = JournalEntry {
            id,
            parent: None,
            revision,
            at: at(revision.cast_signed()),
            branch: None,
            by: None,
            command: "checkpoint".into(),
            changes: Vec::new(),
            block: format!(
                "<!-- wtk-handoff:begin v1 -->\n- Next: {next}\n<!-- wtk-handoff:end -->\n"
            ),
            ..JournalEntry::default()
        };
        lock.settle(&world.store.journal("", &task).unwrap(), id, Some(entry)).unwrap();
    }

    assert_eq!(world.search(json!({"match_regex": "retry_cap"})).anchors, ["handoff/retry/2"]);
    assert_eq!(world.read("@last"), ["retry revision 2: checkpoint\n\n- Next: Rename retry_cap"]);
    assert_eq!(world.search(json!({"source": "agent"})).total, 0);
    let status = world.history().status(&request(json!({}))).unwrap();
    assert_eq!(status.providers.iter().map(|one| one.sessions).collect::<Vec<_>>(), [0, 0, 0, 1]);
}

#[test]
fn what_codex_writes_to_itself_is_no_prompt() {
    let world = World::new();
    let own = "Notes\n## My request:\nkeep it";
    let prompts = [
        "# Files mentioned by the user:\n## a.png: a.png\n## My request:\ncrop it",
        "Warning: apply_patch was requested via exec_command.",
        own,
    ];
    world.log(Codex, "s", &prompts.map(|text| Codex.prompt(1, text)));
    let source = json!({"internal": "memory_consolidation"});
    let header = json!({"id": "m", "cwd": world.project, "source": source});
    let lines = [codex_line(0, "session_meta", &header), Codex.prompt(1, "Merge the memories")];
    write(&world.path(Codex, "m"), jsonl(&lines));

    assert_eq!([world.read("codex/s/1"), world.read("codex/s/2")], [["crop it"], [own]]);
    assert_eq!(world.read("codex").len(), 2);
}

#[test]
fn deep_or_wide_json_is_shown_at_about_its_own_size() {
    let deep = "[{\"a\":".repeat(50_000) + "1" + &"}]".repeat(50_000);
    let wide = json!({"k".repeat(5_000): vec![1; 5_000]}).to_string();
    for (agent, input) in AGENTS.into_iter().flat_map(|agent| [(agent, &deep), (agent, &wide)]) {
        let world = World::new();
        let path = world.log(agent, "s", &[agent.prompt(1, "go")]);
        let call = jsonl(&[agent.call(2, "c", "tool", &json!({"a": 123_456}))]);
        let spelled = if agent == Codex { input.replace('"', "\\\"") } else { input.clone() };
        append(&path, call.replace("123456", &spelled));

        assert!(world.read("agent/s/1")[0].len().abs_diff(input.len()) < 100);
    }
}
