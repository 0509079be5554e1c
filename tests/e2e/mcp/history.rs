//! The search tools.

use std::fs;
use std::os::unix::fs::MetadataExt as _;

use serde_json::json;

use crate::sandbox::Sandbox;
use crate::search::logs::Agent::Codex;
use crate::search::logs::{AGENTS, CANARY, jsonl};

/// An agent is told "continue retry-policy". `tools` is the prefix of the tools' names.
fn resume_retry_policy(project: &Sandbox, provider: &str, tools: &str) {
    let [search, filter, show] = ["search", "filter", "show"].map(|it| format!("{tools}_{it}"));
    let cite = |turn| format!("{provider}/synthetic-retry-policy{turn}");
    let mut server = project.mcp();
    let task = "retry-policy";

    let about = json!({"source": provider, "query": task, "match_regex": task, "save": "recovery"});
    let mut found = server.found(&search, about);
    found.sort();
    assert_eq!(found, ["-old/1", "/1", "/2", "/3"].map(cite));
    let since = json!({"source": "@recovery", "since": "2026-01-02T00:00:00Z", "save": "current"});
    assert_eq!(server.found(&filter, since), ["/3", "/2", "/1"].map(cite));
    let newest = server.found(&search, json!({"source": provider, "match_regex": "color-theme"}));
    assert_eq!(newest, [format!("{provider}/synthetic-color-theme/1")]);

    drop(server);
    let mut server = project.mcp();

    for (index, turn, fact) in [
        (1, "/3", "add a cancellation case"),
        (2, "/2", "3 passed; 0 failed"),
        (3, "/1", "cap 2, keep exponential backoff"),
    ] {
        let shown =
            server.call(&show, json!({"source": format!("@current[{index}]"), "mode": "full"}));
        assert_eq!(shown["anchors"], json!([cite(turn)]));
        let content = shown["contents"][0]["content"].as_str().unwrap();
        assert_eq!(content.matches(fact).count(), 1, "{content}");
        assert!(!content.contains(CANARY), "{content}");
    }
    server.refused(&show, json!({"source": "@last"}), "unknown-set");
    assert_eq!(server.call(&search, json!({"match_regex": CANARY}))["total"], 0);
    assert_eq!(server.call(&search, json!({"source": "agent", "query": task}))["count"], 8);
}

#[test]
fn the_current_thread_is_found_saved_and_cited_after_a_kill() {
    let project = Sandbox::new();
    for agent in AGENTS {
        project.retry_policy_logs(agent);
    }
    for agent in AGENTS {
        resume_retry_policy(&project, agent.name(), "handoff");
        resume_retry_policy(&project, agent.name(), "sivtr");
    }
}

#[test]
fn the_shared_scenario_passes_in_both_formats() {
    let Some(scenario) = wtk_skip::unless_sample("scenarios/retry-policy") else { return };
    let project = Sandbox::new();
    let logs = project.beside("logs");
    for file in walkdir::WalkDir::new(&scenario).into_iter().map(Result::unwrap) {
        if file.file_type().is_file() {
            let text = fs::read_to_string(file.path()).unwrap();
            let text = text.replace("@CWD@", project.dir().to_str().unwrap());
            logs.write(file.path().strip_prefix(&scenario).unwrap(), text);
        }
    }
    let project = project.with_env("CODEX_HOME", logs.path("codex"));
    let project = project.with_env("CLAUDE_CONFIG_DIR", logs.path("claude"));

    for agent in AGENTS {
        resume_retry_policy(&project, agent.name(), "sivtr");
    }
}

#[test]
fn two_servers_and_the_command_line_each_have_their_own_last() {
    let project = Sandbox::new();
    project.session_log(Codex, "s", &Codex.turns(&["apple", "berry", "cherry"]));
    project.ok("search --query cherry");

    std::thread::scope(|scope| {
        for (word, own) in [("apple", "codex/s/1"), ("berry", "codex/s/2")] {
            let mut server = project.mcp();
            scope.spawn(move || {
                for _ in 0..50 {
                    server.call("handoff_search", json!({"query": word}));
                    assert_eq!(server.found("handoff_show", json!({"source": "@last"})), [own]);
                }
            });
        }
    });

    assert_eq!(project.found("show @last"), ["codex/s/3"]);
}

#[test]
fn a_kill_during_a_save_leaves_the_old_set_or_the_new() {
    const TURNS: usize = 600;
    const SET: &str = ".wtk-handoff/sets/kept.json";
    let project = Sandbox::new();
    project.session_log(Codex, "s", &Codex.turns(&["again"; TURNS]));
    let save = json!({"name": "handoff_search", "arguments": {"limit": TURNS, "save": "kept"}});
    // A temporary file, a write in place and a rename each change this.
    let on_disk = || {
        let set = fs::metadata(project.path(SET)).ok();
        let files = walkdir::WalkDir::new(project.path(".wtk-handoff")).into_iter().count();
        (set.map(|set| (set.ino(), set.len())), files)
    };

    for _ in 0..10 {
        let mut server = project.mcp();
        server.call("handoff_search", json!({"limit": 1, "save": "kept"}));
        let (before, old) = (on_disk(), project.read(SET));
        let old_file = fs::File::open(project.path(SET)).unwrap();
        server.send("tools/call", &save);
        assert!((0..10_000_000).any(|_| on_disk() != before), "the set was never saved");
        drop(server);

        // Wherever the kill fell, no byte of the old file was touched.
        assert_eq!(std::io::read_to_string(old_file).unwrap(), old);
        let shown = project.json("show @kept --refs").exits(0);
        assert!([json!(1), json!(TURNS)].contains(shown.at("/count")), "{shown}");
        assert_eq!(project.json("sets").each("sets", "name"), ["kept"]);
    }
}

#[test]
fn a_call_sees_what_was_logged_since_the_one_before() {
    let project = Sandbox::new();
    let mut server = project.session_log(Codex, "s", &Codex.turns(&["one"])).mcp();
    assert_eq!(server.found("handoff_search", json!({})), ["codex/s/1"]);

    project.extend_log(Codex, "s", jsonl(&[Codex.prompt(2, "two")]));
    project.session_log(Codex, "t", &[Codex.prompt(3, "three")]);

    assert_eq!(server.found("handoff_search", json!({})), ["codex/t/1", "codex/s/2", "codex/s/1"]);
    assert_eq!(server.call("sivtr_status", json!({}))["providers"][0]["sessions"], 2);
}

#[test]
fn a_long_record_comes_in_pieces_that_add_up_to_it() {
    let project = Sandbox::new();
    let prompt = "é \"quoted\" line\n".repeat(10_000) + "end";
    let mut server = project.session_log(Codex, "s", &[Codex.prompt(1, &prompt)]).mcp();

    let (mut read, mut offset) = (String::new(), json!(0));
    while !offset.is_null() {
        let shown = server.call("handoff_show", json!({"source": "codex/s/1", "offset": offset}));
        assert!(shown.to_string().len() <= 60_000);
        read += shown["contents"][0]["content"].as_str().unwrap();
        offset = shown["contents"][0]["next_offset"].clone();
        assert_eq!(offset.is_null(), shown["notes"].is_null());
    }

    assert!(read == prompt);
}

#[test]
fn a_long_list_is_cut_says_how_to_go_on_and_is_saved_whole() {
    let project = Sandbox::new();
    let mut server = project.session_log(Codex, "s", &Codex.turns(&["a b c d e f g h"; 500])).mcp();

    let found = server.call("handoff_search", json!({"match_regex": ".", "limit": 500}));

    assert!(found.to_string().len() <= 60_000);
    let rest = format!("@last[{}..500]", found["count"].as_u64().unwrap() + 1);
    assert!(found["notes"].to_string().contains(&rest), "{}", found["notes"]);
    let rest = server.found("handoff_show", json!({"source": rest, "mode": "refs"}));
    assert_eq!(rest.last().unwrap(), "codex/s/1");
}

#[test]
fn a_record_may_be_named_by_the_key_that_results_give_it() {
    let project = Sandbox::checkpointed();
    let (mut server, reference) = (project.mcp(), "handoff/retry-policy/1");

    for tool in ["handoff_show", "handoff_zoom"] {
        assert_eq!(server.found(tool, json!({ "ref": reference })), [reference]);
    }
}
