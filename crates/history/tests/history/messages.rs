//! What the user says inside a turn, and what a script runs there.

use serde_json::{Value, json};

use crate::world::Agent::{self, Claude, Codex};
use crate::world::{World, at, claude_line, codex_line, goal, queue, title, with};

fn result(text: &str, beside: &[&str]) -> Value {
    let mut blocks = vec![json!({"type": "tool_result", "tool_use_id": "c", "content": text})];
    blocks.extend(beside.iter().map(|text| json!({"type": "text", "text": text})));
    claude_line(22, "user", &blocks.into())
}

fn item(payload: &Value) -> Value {
    codex_line(22, "response_item", payload)
}

/// Lines that follow a checkpoint at second 10, and the titles of the user's messages among them.
fn cases() -> Vec<(&'static str, Agent, Vec<Value>, &'static [&'static str])> {
    let question = json!({"questions": [{"id": "drop", "question": "Drop it?"}]});
    let answered = with(result("", &[]), "toolUseResult", json!({"answers": {"Drop it?": "No"}}));
    let mut rejected = result(
        "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nuse tabs",
        &[],
    );
    rejected["message"]["content"][0]["is_error"] = true.into();
    let typed = || vec![queue(20, "enqueue", Some("never push")), queue(21, "remove", None)];
    let attached = |mode: &str| {
        let prompt = json!({"type": "queued_command", "commandMode": mode, "prompt": "never push"});
        vec![json!({"type": "attachment", "timestamp": at(20), "attachment": prompt})]
    };
    let scheduled = Claude.call(15, "c", "CronCreate", &json!({"prompt": "never push"}));
    let verified = json!({"type": "verified_answer", "call_id": "c", "questions": [{"question": "Drop it?", "answer": "No"}]});
    let verified = codex_line(21, "retained_context", &verified);
    let output = json!({"answers": {"drop": {"answers": ["No"]}}}).to_string();
    let output = item(&json!({"type": "function_call_output", "call_id": "c", "output": output}));
    let asks = Codex.call(15, "c", "request_user_input", &question);
    let answer: &[&str] = &["No (asked: Drop it?)"];
    vec![
        (
            "an answer",
            Claude,
            vec![Claude.call(15, "c", "AskUserQuestion", &question), answered.clone()],
            answer,
        ),
        (
            "another tool's answers",
            Claude,
            vec![Claude.call(15, "c", "quiz", &question), answered],
            &[],
        ),
        ("a reason for a rejection", Claude, vec![rejected], &["use tabs"]),
        (
            "beside a result",
            Claude,
            vec![result("", &["page it", "<hook>no</hook>", "Tool loaded."])],
            &["page it"],
        ),
        ("only queued", Claude, typed(), &["never push"]),
        ("queued and attached", Claude, [typed(), attached("prompt")].concat(), &["never push"]),
        ("queued by a task", Claude, [typed(), attached("task-notification")].concat(), &[]),
        ("scheduled", Claude, [vec![scheduled], typed()].concat(), &[]),
        ("a hook", Claude, vec![Claude.prompt(20, "Stop hook feedback:\nGo on")], &[]),
        (
            "a peer",
            Claude,
            vec![with(Claude.prompt(20, "Push"), "origin", json!({"kind": "peer"}))],
            &[],
        ),
        ("a verified answer", Codex, vec![verified.clone()], answer),
        ("an answer as output", Codex, vec![asks.clone(), output.clone()], answer),
        ("an answer logged twice", Codex, vec![asks, verified, output.clone()], answer),
        (
            "another tool's answers",
            Codex,
            vec![Codex.call(15, "c", "quiz", &question), output],
            &[],
        ),
        (
            "a goal",
            Codex,
            vec![goal(20, "Retry uploads"), goal(21, "Retry uploads")],
            &["Retry uploads"],
        ),
        ("an old goal", Codex, vec![goal(20, "Be quick")], &[]),
        (
            "the agent's goal",
            Codex,
            vec![
                Codex.call(15, "c", "create_goal", &json!({"objective": "Mine"})),
                goal(20, "Mine"),
            ],
            &[],
        ),
    ]
}

#[test]
fn the_users_words_are_listed_once_and_nobody_elses() {
    for (case, agent, lines, expected) in cases() {
        // A long log is read from its end, and cited by offset.
        for padding in [0, 300_000] {
            let world = World::new();
            let before = [
                agent.prompt(1, "go"),
                goal(1, "Be quick"),
                agent.reply(2, &"- ".repeat(padding)),
                agent.reply(3, "Checkpointed."),
            ];
            world.log(agent, "s", &[&before, &lines[..], &[agent.reply(30, "Done.")]].concat());

            let turns = world.account(agent.name(), "s", Some(10)).messages;

            assert_eq!(turns.iter().map(title).collect::<Vec<_>>(), expected, "{case}");
            for turn in turns.iter().filter(|_| padding == 0) {
                let words = turn.text.lines().next().unwrap();
                let found = world.search(json!({"query": words, "kind": "user", "parts": true}));
                assert_eq!(found.total, 1, "{case}");
                assert!(world.read(&turn.reference)[0].contains(words), "{case}");
            }
            assert!(turns.iter().all(|turn| world.show(&turn.reference).is_ok()), "{case}");
        }
    }
}

#[test]
fn an_aside_changes_no_number_and_no_digest() {
    let world = World::new();
    let log = |beside| {
        let first = [Claude.prompt(1, "go"), result("ok", beside), Claude.reply(30, "Done.")];
        world.log(Claude, "s", &[&first[..], &[Claude.prompt(40, "next")]].concat());
    };
    log(&[]);
    world.search(json!({"parts": true, "sort": "oldest", "save": "before"}));
    let before = world.read("@before");

    log(&["page it"]);

    assert_eq!(world.read("@before"), before);
    assert_eq!(world.read("claude/s/1"), ["go\n\nok\n\npage it\n\nDone."]);
    assert_eq!(
        [world.read("claude/s/1/p3"), world.read("claude/s/1/a1")],
        [["Done."], ["page it"]]
    );
}

#[test]
fn what_precedes_the_first_prompt_is_cited_by_its_offset() {
    for (agent, opening) in
        [(Claude, Claude.reply(1, "The culprit")), (Codex, goal(1, "The culprit"))]
    {
        let world = World::new();
        world.log(agent, "s", &[opening, agent.reply(2, "More."), agent.prompt(3, "first")]);

        let found = world.search(json!({"query": "culprit"}));

        assert!(found.anchors[0].contains("/s/b"), "{found:?}");
        assert_eq!(
            [world.read("@last"), world.read(&found.anchors[0])],
            [["The culprit\n\nMore."]; 2]
        );
        assert_eq!(world.read("agent/s/1"), ["first"]);
    }
}

#[test]
fn a_scripts_commands_are_read_once_with_their_exit_codes() {
    let input = r#"text(await tools.exec_command({"cmd": "make; exit 3"}));"#;
    let script =
        item(&json!({"type": "custom_tool_call", "call_id": "c", "name": "exec", "input": input}));
    let printed =
        ["Script completed\nOutput:\n", r#"{"exit_code":3}"#].map(|it| json!({"text": it}));
    let printed =
        item(&json!({"type": "custom_tool_call_output", "call_id": "c", "output": printed}));
    let ran = |id: &str| {
        let command = ["/bin/bash", "-lc", "make; exit 3"];
        let ran = json!({"type": "CommandExecution", "id": id, "command": command, "exit_code": 3});
        codex_line(22, "event_msg", &json!({"type": "item_completed", "item": ran}))
    };
    for lines in [
        vec![script.clone(), ran("exec-1"), printed.clone()],
        vec![script, printed],
        vec![Codex.command(2, "d", "make; exit 3"), ran("d"), Codex.output(23, "d", 3, "")],
    ] {
        let world = World::new();
        world.log(Codex, "s", &[vec![Codex.prompt(1, "go")], lines].concat());

        assert_eq!(world.search(json!({"exit_code": 3, "parts": true})).total, 1);
        world.search(json!({"match_regex": "make", "in_field": "command", "parts": true}));
        assert_eq!(world.read("@last"), ["$ make; exit 3"]);
    }
}
