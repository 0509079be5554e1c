//! WorkSets across restarts, servers and changing logs.

use std::fs;

use serde_json::json;
use wtk_history::{History, Last, Loss, Sets};

use crate::world::Agent::Codex;
use crate::world::{AGENTS, World, append, code, jsonl, request, write};

#[test]
fn the_current_thread_is_found_kept_and_cited_after_a_restart() {
    let Some(scenario) = wtk_skip::unless_sample("scenarios/retry-policy") else { return };
    let world = World::new();
    for entry in walkdir::WalkDir::new(&scenario).into_iter().flatten() {
        if let Ok(text) = fs::read_to_string(entry.path()) {
            let copy = world.home.path().join(entry.path().strip_prefix(&scenario).unwrap());
            write(&copy, text.replace("@CWD@", world.project.to_str().unwrap()));
        }
    }
    for provider in ["codex", "claude"] {
        let (server, restarted) = (Last::in_memory(), Last::in_memory());
        let history = History { last: &server, ..world.history() };
        let words = "retry-policy";
        let search =
            json!({"source": provider, "query": words, "match_regex": words, "save": "recovery"});
        assert_eq!(history.search(&request(search)).unwrap().count, 4);
        let filter =
            json!({"source": "@recovery", "since": "2026-01-02T00:00:00Z", "save": "current"});
        let current = [3, 2, 1].map(|turn| format!("{provider}/synthetic-retry-policy/{turn}"));
        assert_eq!(history.filter(&request(filter)).unwrap().anchors, current);

        let history = History { last: &restarted, ..world.history() };
        let shown = history.show(&request(json!({"source": "@current[3]"}))).unwrap();
        let decision = "Settle the retry-policy limit for the upload client.\n\n\
            Decision for retry-policy: cap 2, keep exponential backoff.";
        assert_eq!(shown.contents.unwrap()[0].content, decision);
    }
    assert_eq!(world.search(json!({"source": "agent", "query": "retry-policy"})).count, 8);
    assert!(!world.read("all").concat().contains("CANARY"));
}

#[test]
fn show_keeps_the_saved_order_and_the_order_of_picks() {
    let world = World::new();
    world.log(Codex, "s", &Codex.turns(&["a", "b", "c"]));
    world.search(json!({"sort": "oldest", "save": "all"}));

    assert_eq!(world.show("@all").unwrap().anchors, ["codex/s/1", "codex/s/2", "codex/s/3"]);
    assert_eq!(
        world.show("@all[3,1..3]").unwrap().anchors,
        ["codex/s/3", "codex/s/1", "codex/s/2"]
    );
    assert_eq!(code(world.show("@all[2..99999999999]")), "invalid-index");
    assert_eq!(world.history().filter(&request(json!({}))).unwrap().anchors[0], "codex/s/3");
}

#[test]
fn a_grown_turn_is_the_same_record_and_no_other_is_ever_substituted() {
    for agent in AGENTS {
        let world = World::new();
        let path =
            world.log(agent, "s", &[agent.prompt(1, "go on"), agent.command(2, "c", "make")]);
        world.log(agent, "t", &[agent.prompt(0, "older")]);
        world.search(json!({"save": "kept"}));

        append(&path, jsonl(&[agent.output(3, "c", 0, "built"), agent.prompt(4, "newer")]));
        assert!(world.read("@kept[1]")[0].ends_with("built"));

        world.log(agent, "s", &[agent.prompt(7, "go on"), agent.command(8, "c", "make")]);
        assert_eq!(code(world.show("@kept[1]")), "record-altered");

        fs::remove_file(&path).unwrap();
        assert_eq!(code(world.show("@kept[1]")), "record-gone");
        assert_eq!(world.read("@kept[2]"), ["older"]);
        let found = world.show("@kept").unwrap();
        assert_eq!(
            (found.count, found.missing[0].index, found.missing[0].reason),
            (1, 1, Loss::Gone)
        );
    }
}

#[test]
fn each_server_has_its_own_last() {
    let world = World::new();
    world.log(Codex, "s", &Codex.turns(&["left", "right"]));
    let lasts = [Last::in_memory(), Last::in_memory()];
    let [left, right] = lasts.each_ref().map(|last| History { last, ..world.history() });
    let last = request(json!({"source": "@last"}));

    left.search(&request(json!({"query": "left"}))).unwrap();
    assert_eq!(code(right.show(&last)), "unknown-set");
    right.search(&request(json!({"query": "right"}))).unwrap();

    assert_eq!(left.show(&last).unwrap().anchors, ["codex/s/1"]);
    assert_eq!(right.show(&last).unwrap().anchors, ["codex/s/2"]);
    assert!(!world.store.exists());
}

#[test]
fn a_save_replaces_the_file_and_never_writes_into_it() {
    let world = World::new();
    world.log(Codex, "s", &Codex.turns(&["left", "right"]));
    world.search(json!({"query": "left", "save": "x"}));
    fs::hard_link(world.store.path("sets/x.json"), world.store.path("sets/old.json")).unwrap();

    world.search(json!({"query": "right", "save": "x"}));

    assert_eq!(world.show("@old").unwrap().anchors, ["codex/s/1"]);
    assert_eq!(world.show("@x").unwrap().anchors, ["codex/s/2"]);
}

#[test]
fn sets_belong_to_one_project_and_can_be_listed_and_deleted() {
    let world = World::new();
    world.log(Codex, "s", &Codex.turns(&["one"]));
    world.search(json!({"save": "x"}));
    let names = |history: History<'_>, delete: Option<&str>| {
        let list = history.sets(&Sets { delete: delete.map(Into::into) });
        list.map(|list| list.sets.into_iter().map(|set| set.name).collect::<Vec<_>>().join(" "))
    };

    assert_eq!(names(world.history(), None).unwrap(), "last x");
    assert_eq!(names(History { project: "web", ..world.history() }, None).unwrap(), "");
    assert_eq!(names(world.history(), Some("x")).unwrap(), "last");
    assert_eq!(code(names(world.history(), Some("x"))), "unknown-set");
}

#[test]
fn a_damaged_or_newer_set_is_named_as_such() {
    let world = World::new();
    write(&world.store.path("sets/cut.json"), r#"{"v":1,"mem"#);
    write(&world.store.path("sets/new.json"), r#"{"v":2}"#);

    assert_eq!(code(world.show("@cut")), "damaged-set");
    assert_eq!(code(world.show("@new")), "newer-format");
    assert_eq!(code(world.history().search(&request(json!({"save": "new"})))), "newer-format");
}

#[test]
fn a_search_answers_when_last_cannot_be_written() {
    let world = World::new();
    world.log(Codex, "s", &Codex.turns(&["one"]));
    write(&world.store.path("sets"), "a file in the folder's place");

    let found = world.search(json!({}));

    assert_eq!(found.count, 1);
    assert!(found.notes[0].starts_with("This result did not become @last"));
}
