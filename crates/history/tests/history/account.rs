//! What a session's log says of the agent's own work.

use serde_json::{Value, json};
use wtk_history::{Account, Provider, Transcript};

use crate::world::Agent::{self, Claude, Codex};
use crate::world::{AGENTS, World, claude_line, codex_line, with};

fn account(agent: Agent, lines: &[Value]) -> Account {
    let world = World::new();
    world.log(agent, "s", &[&[agent.prompt(1, "go")], lines].concat());
    let account = world.account(agent.name(), "s", None);
    assert!(account.runs.iter().all(|run| world.read(&run.reference)[0].contains(&run.command)));
    account
}

fn script(source: &str) -> Value {
    let call =
        json!({"type": "custom_tool_call", "call_id": "js", "name": "exec", "input": source});
    codex_line(2, "response_item", &call)
}

fn completed(item: &Value) -> Value {
    codex_line(3, "event_msg", &json!({"type": "item_completed", "item": item}))
}

#[test]
fn only_edits_that_were_made_are_listed() {
    let edit = |id, path| Claude.call(2, id, "Edit", &json!({"file_path": path}));
    let patch = "*** Begin Patch\n*** Add File: a\n+x\n*** End Patch";
    let change = |status, path: &str| {
        completed(
            &json!({"type": "FileChange", "id": path, "status": status, "changes": {path: {"type": "update"}}}),
        )
    };
    for (agent, lines, expected) in [
        (Claude, vec![edit("1", "a"), edit("2", "b"), edit("3", "a")], vec!["b", "a"]),
        (Claude, vec![edit("1", "a"), edit("2", "b"), Claude.output(3, "1", 1, "")], vec!["b"]),
        (Claude, vec![with(edit("1", "a"), "isSidechain", true)], vec![]),
        (Claude, vec![Claude.call(2, "1", "Read", &json!({"file_path": "a"}))], vec![]),
        (
            Codex,
            vec![Codex.command(2, "1", &format!("apply_patch <<EOF\n{patch}\nEOF"))],
            vec!["a"],
        ),
        (Codex, vec![script(&format!("await tools.apply_patch({})", json!(patch)))], vec!["a"]),
        (Codex, vec![change("completed", "a"), change("failed", "b")], vec!["a"]),
    ] {
        let paths: Vec<_> = account(agent, &lines).edits.into_iter().map(|it| it.path).collect();
        assert_eq!(paths, expected, "{lines:?}");
    }
}

#[test]
fn the_last_list_or_plan_stands() {
    let todos = |text| json!({"todos": [{"content": text, "status": "pending"}]});
    let create = |id, subject| Claude.call(2, id, "TaskCreate", &json!({"subject": subject}));
    let update =
        |key, status| Claude.call(4, "u", "TaskUpdate", &json!({"taskId": key, "status": status}));
    let plan = Claude.call(2, "p", "ExitPlanMode", &json!({"plan": "All of it"}));
    let steps = json!({"plan": [{"step": "a", "status": "in_progress"}]});
    for (agent, lines, expected) in [
        (
            Claude,
            ["a", "b"].map(|it| Claude.call(2, it, "TodoWrite", &todos(it))).to_vec(),
            vec!["pending b"],
        ),
        (
            Claude,
            vec![
                create("1", "a"),
                Claude.output(3, "1", 0, "Task #7 created successfully: a"),
                create("2", "b"),
                create("3", "c"),
                update("7", "completed"),
                update("3", "deleted"),
            ],
            vec!["completed a", "pending b"],
        ),
        (Claude, vec![plan.clone()], vec!["plan All of it"]),
        (Claude, vec![plan, Claude.output(3, "p", 1, "Rejected")], vec![]),
        (Codex, vec![Codex.call(2, "1", "update_plan", &steps)], vec!["in_progress a"]),
        (
            Codex,
            vec![script(
                "await tools.update_plan({plan: [{step: 'next step', \"status\": 'pending'}]})",
            )],
            vec!["pending next step"],
        ),
    ] {
        let todo = account(agent, &lines).todo;
        assert_eq!(
            todo.iter().map(|it| format!("{} {}", it.status, it.text)).collect::<Vec<_>>(),
            expected
        );
    }
}

#[test]
fn each_test_command_has_its_last_result_however_far_back() {
    for agent in AGENTS {
        let run =
            |id, command, code| [agent.command(2, id, command), agent.output(3, id, code, "said")];
        let chatter = vec![agent.reply(4, &"- ".repeat(20_000)); 30];
        let runs = [
            run("1", "pytest", 1),
            run("2", "ls", 2),
            run("3", "pytest a", 1),
            run("4", "pytest", 0),
        ];
        let unfinished = vec![agent.command(5, "5", "pytest b")];

        let runs = account(agent, &[runs.concat(), chatter, unfinished].concat()).runs;

        let found: Vec<_> = runs.iter().map(|it| (&*it.command, it.exit_code)).collect();
        assert_eq!(found, [("pytest a", Some(1)), ("pytest", Some(0)), ("pytest b", None)]);
    }
}

#[test]
fn a_test_that_a_script_ran_is_seen() {
    let ran = json!({"type": "CommandExecution", "id": "x", "command": ["sh", "-lc", "pytest"], "exit_code": 3});

    let runs =
        account(Codex, &[script("await tools.exec_command({cmd: 'pytest'})"), completed(&ran)])
            .runs;

    assert_eq!(
        runs.iter().map(|it| (&*it.command, it.exit_code)).collect::<Vec<_>>(),
        [("pytest", Some(3))]
    );
}

#[test]
fn what_the_user_took_back_or_never_wrote_is_no_message() {
    let after = |parent: &str, text| with(Claude.prompt(2, text), "parentUuid", parent);
    let rollback =
        codex_line(3, "event_msg", &json!({"type": "thread_rolled_back", "num_turns": 1}));
    let escape =
        "<user_shell_command><command>ls</command><result>secret.txt</result></user_shell_command>";
    for (agent, lines, expected) in [
        (
            Claude,
            vec![after("x", "drop it"), after("y", "now"), after("x", "keep it")],
            vec!["go", "keep it"],
        ),
        (Codex, vec![Codex.prompt(2, "drop it"), rollback], vec!["go"]),
        (Codex, vec![Codex.prompt(2, escape)], vec!["go", "! ls"]),
        (
            Codex,
            vec![Codex.prompt(2, "Another language model started to solve this problem.")],
            vec!["go"],
        ),
        (
            Codex,
            vec![Codex.prompt(2, "wtk-handoff: A record. It is not a new order.\nNext")],
            vec!["go"],
        ),
        (Claude, vec![with(Claude.prompt(2, "The summary"), "isCompactSummary", true)], vec!["go"]),
    ] {
        let texts: Vec<_> = account(agent, &lines).messages.into_iter().map(|it| it.text).collect();
        assert_eq!(texts, expected);
    }
}

#[test]
fn context_use_comes_from_the_latest_figures_alone() {
    let used = |tokens: u32| {
        let mut line = claude_line(2, "assistant", &json!("Done"));
        line["message"]["usage"] = json!({"input_tokens": 10, "cache_read_input_tokens": tokens - 10, "output_tokens": 99});
        line
    };
    let boundary = json!({"type": "system", "subtype": "compact_boundary"});
    let count = json!({"type": "token_count", "info": {"last_token_usage": {"total_tokens": 100}, "model_context_window": 1_000}});
    let count = codex_line(2, "event_msg", &count);
    let record = codex_line(3, "token_usage_record", &json!({"usage": {"total_tokens": 900}}));
    for (agent, lines, window, expected) in [
        (
            Claude,
            vec![used(100), used(850), Claude.reply(3, &"- ".repeat(50_000))],
            Some(1_000),
            Some(85.0),
        ),
        (Claude, vec![used(850)], None, None),
        (Claude, vec![used(850), boundary], Some(1_000), None),
        (Claude, vec![used(100), with(used(850), "isSidechain", true)], Some(1_000), Some(10.0)),
        (Codex, vec![count.clone()], None, Some(10.0)),
        (Codex, vec![count.clone(), record.clone()], None, Some(90.0)),
        (Codex, vec![count, record, codex_line(4, "compacted", &json!({}))], None, None),
    ] {
        let world = World::new();
        let path = world.log(agent, "s", &lines);
        let provider: Provider = agent.name().parse().unwrap();

        let percent =
            Transcript { provider, path: Some(&path), session: None }.context_percent(window);

        assert_eq!(percent, expected);
    }
}
