//! Conditions, orders, selectors and bounds.

use std::fs::File;
use std::sync::Mutex;
use std::time::SystemTime;

use serde_json::json;
use wtk_history::{History, Progress, Search};

use crate::world::Agent::{Claude, Codex};
use crate::world::{AGENTS, World, append, code, jsonl, request, write};

#[test]
fn each_condition_keeps_its_records() {
    for agent in AGENTS {
        let world = World::new();
        let lines = [
            agent.prompt(60, "Draft the retry-policy"),
            agent.command(61, "a", "cargo test"),
            agent.output(62, "a", 101, "deadline FAILED"),
            agent.reply(63, "Proposed cap 5."),
            agent.prompt(120, "Settle the retry limit"),
            agent.command(121, "b", "make check"),
            agent.output(122, "b", 0, "cargo is happy"),
            agent.reply(123, "Chose cap 2. 重试策略已定"),
            agent.prompt(180, "Darken the theme"),
            agent.call(181, "c", "WebFetch", &json!({"url": "palette"})),
        ];
        world.log(agent, "sid", &lines);
        for (arguments, turns) in [
            (json!({"query": "RETRY policy"}), "1"),
            (json!({"query": "ret"}), ""),
            (json!({"query": "cap 2"}), "2"),
            (json!({"query": "策略"}), "2"),
            (json!({"query": "策"}), "2"),
            (json!({"query": "试略"}), ""),
            (json!({"query": "webfetch"}), "3"),
            (json!({"query": "", "exclude": ""}), "3 2 1"),
            (json!({"match_regex": "^\\$ CARGO"}), "1"),
            (json!({"match_regex": "cargo"}), "2 1"),
            (json!({"match_regex": "^cargo", "in_field": "command"}), "1"),
            (json!({"match_regex": "draft|chose", "in_field": "input"}), "1"),
            (json!({"match_regex": "draft|chose", "in_field": "output"}), "2"),
            (json!({"match_regex": "theme|cap", "in_field": "title"}), "3"),
            (json!({"match_regex": "^sid$", "in_field": "session"}), "3 2 1"),
            (json!({"exclude": "cap 5"}), "3 2"),
            (json!({"kind": "tool"}), "3"),
            (json!({"status": "failure"}), "1"),
            (json!({"status": "success"}), "2"),
            (json!({"status": "unknown"}), "3"),
            (json!({"exit_code": 101}), "1"),
            (json!({"since": "2026-01-01T00:02:03Z"}), "3 2"),
            (json!({"until": "2026-01-01 01:02:03"}), "2 1"),
            (json!({"since": "2026-01-01", "last": "1437 min"}), "3"),
            (json!({"latest": 2, "sort": "oldest"}), "2 3"),
            (json!({"latest": 2, "sort": "oldest", "limit": 1}), "2"),
            (json!({"parts": true, "query": "cap"}), "1/p4 2/p4"),
            (json!({"source": "agent/si/1,3"}), "3 1"),
            (json!({"source": "all/*/2-9"}), "3 2"),
            (json!({"source": "agent/nobody"}), ""),
        ] {
            let anchors = world.search(arguments.clone()).anchors.join(" ");
            let prefix = format!("{}/sid/", agent.name());
            assert_eq!(anchors.replace(&prefix, ""), turns, "{agent:?} {arguments}");
        }
        assert_eq!(world.read("agent/sid/2/p2"), ["$ make check"]);
    }
}

#[test]
fn bad_input_is_refused_and_writes_nothing() {
    let world = World::new();
    world.log(Codex, "abc1", &Codex.turns(&["one"]));
    world.log(Codex, "abc2", &Codex.turns(&["two"]));
    for (arguments, expected) in [
        (json!({"source": "cursor"}), "invalid-source"),
        (json!({"source": "codex/abc1/0"}), "invalid-source"),
        (json!({"source": "codex/abc1/3-1"}), "invalid-source"),
        (json!({"source": "codex/abc1/1..2"}), "invalid-source"),
        (json!({"source": "codex/abc1/2"}), "unknown-record"),
        (json!({"source": "codex/abc1/1/p9"}), "unknown-record"),
        (json!({"source": "codex/abc/1"}), "ambiguous-session"),
        (json!({"source": "@nothing"}), "unknown-set"),
        (json!({"source": "@../x"}), "invalid-set-name"),
        (json!({"source": "@x[0]"}), "invalid-index"),
        (json!({"source": "@x[1..]"}), "invalid-index"),
        (json!({"source": "@x[1, 2]"}), "invalid-index"),
        (json!({"source": "terminal"}), "unsupported"),
        (json!({"source": "laptop:agent"}), "unsupported"),
        (json!({"semantic": true}), "unsupported"),
        (json!({"hybrid": true}), "unsupported"),
        (json!({"kind": "reasoning"}), "unsupported"),
        (json!({"save": "@x"}), "invalid-set-name"),
        (json!({"save": "last"}), "invalid-set-name"),
        (json!({"match_regex": "("}), "invalid-regex"),
        (json!({"query": "?"}), "invalid-query"),
        (json!({"since": "soon"}), "invalid-time"),
        (json!({"last": "5"}), "invalid-time"),
        (json!({"since": "today", "until": "yesterday"}), "invalid-time"),
        (json!({"cwd": world.home.path()}), "other-project"),
    ] {
        assert_eq!(
            code(world.history().search(&request(arguments.clone()))),
            expected,
            "{arguments}"
        );
    }
    assert!(!world.store.exists());
    let unknown = serde_json::from_value::<Search>(json!({"qurey": "x"})).unwrap_err();
    assert!(unknown.to_string().contains("qurey"));
}

#[test]
fn a_whole_id_wins_over_a_longer_one_and_a_unique_prefix_is_enough() {
    for agent in AGENTS {
        let world = World::new();
        world.log(agent, "retry", &[agent.prompt(1, "new")]);
        world.log(agent, "retry-old", &[agent.prompt(0, "old")]);

        assert_eq!(world.read("agent/retry"), ["new"]);
        assert_eq!(
            world.show("agent/retry-/1").unwrap().anchors,
            [format!("{}/retry-old/1", agent.name())]
        );
    }
}

#[test]
fn the_scope_is_the_project_with_its_subfolders_and_worktrees() {
    let world = World::new();
    for (id, cwd) in [("a", "app/src"), ("b", "worktree"), ("other", "app-two")] {
        let header = Claude.header(id, &world.home.path().join(cwd));
        write(&world.path(Claude, id), jsonl(&[header, Claude.prompt(1, "hello")]));
    }

    assert_eq!(world.search(json!({"query": "hello"})).anchors, ["claude/a/1", "claude/b/1"]);
    assert_eq!(world.search(json!({"all_projects": true})).total, 3);
    assert_eq!(world.search(json!({"source": "all:claude"})).total, 3);
    assert_eq!(world.read("claude/other/1"), ["hello"]);
    assert_eq!(code(world.show("claude/oth/1")), "unknown-record");
}

#[test]
fn the_current_session_is_the_one_named_or_else_the_last_written() {
    let world = World::new();
    let idle = world.log(Codex, "idle", &Codex.turns(&["one"]));
    world.log(Codex, "busy", &Codex.turns(&["two"]));
    File::open(idle).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    let arguments = json!({"exclude_current": true});

    assert_eq!(world.search(arguments.clone()).anchors, ["codex/idle/1"]);
    let history = History { current_sessions: vec!["idle".into()], ..world.history() };
    assert_eq!(history.search(&request(arguments)).unwrap().anchors, ["codex/busy/1"]);
}

#[test]
fn the_best_match_comes_first_and_shows_where_it_matched() {
    let world = World::new();
    let long = format!("{}needs Jitter here{}", "é word ".repeat(90), " more".repeat(90));
    let lines = [
        Codex.prompt(1, "jitter, jitter and jitter"),
        Codex.prompt(2, "Explain"),
        Codex.reply(3, &long),
    ];
    world.log(Codex, "s", &lines);

    let items = world.search(json!({"query": "jitter"})).items.unwrap();

    assert_eq!(items[0].highlights, [0..6, 8..14, 19..25]);
    assert_eq!(&items[1].snippet[items[1].highlights[0].clone()], "Jitter");
    assert!(items[1].snippet.len() < 210 && items[1].snippet.starts_with('…'));
    assert_eq!(items[1].time, Some(crate::world::at(3)));
}

#[test]
fn a_cut_result_gives_the_total_and_keeps_the_best_of_all_files() {
    let world = World::new();
    for n in 1..=30 {
        world.log(Claude, &format!("s{n}"), &[Claude.prompt(n, "common")]);
    }
    let seen = Mutex::new(Vec::new());
    let progress = |progress| seen.lock().unwrap().push(progress);
    let history = History { progress: &progress, ..world.history() };

    let found = history.search(&request(json!({"query": "common", "limit": 2}))).unwrap();

    assert_eq!(found.anchors, ["claude/s30/1", "claude/s29/1"]);
    assert_eq!((found.count, found.total), (2, 30));
    assert!(found.notes[0].starts_with("Kept 2 of 30"));
    assert!(seen.lock().unwrap().contains(&Progress { done: 30, total: 30 }));
}

#[test]
fn a_budget_cuts_a_result_and_the_rest_can_be_read() {
    let world = World::new();
    let long = "né ".repeat(500) + "end";
    world.log(
        Codex,
        "s",
        &[Codex.prompt(1, &long), Codex.prompt(2, &long), Codex.prompt(3, &long)],
    );
    let history = History { budget: Some(502), ..world.history() };

    let found = history.search(&Search::default()).unwrap();
    assert_eq!((found.count, found.total), (1, 3));
    assert_eq!(found.notes.last().unwrap(), "Show `@last[2..3]` for the rest.");

    let (mut text, mut next) = (String::new(), Some(0));
    while let Some(offset) = next {
        let found =
            history.show(&request(json!({"source": "@last[3]", "offset": offset}))).unwrap();
        let content = &found.contents.unwrap()[0];
        assert!(content.content.len() <= 502);
        text += &content.content;
        next = content.next_offset;
    }
    assert_eq!(text, long);
    for source in ["@last", "@last[1]"] {
        let arguments = json!({"source": source, "offset": 9999});
        assert_eq!(code(history.show(&request(arguments))), "invalid-offset");
    }
}

#[test]
fn zoom_lists_each_window_in_turn_order_without_repeats() {
    let world = World::new();
    world.log(Claude, "s", &Claude.turns(&["a", "hit", "c", "hit", "e", "f"]));
    world.search(json!({"query": "hit"}));

    let found = world.history().zoom(&request(json!({"context": 1}))).unwrap();

    assert_eq!(found.anchors.join(" ").replace("claude/s/", ""), "3 4 5 1 2");
    assert_eq!(world.show("@last").unwrap().anchors, found.anchors);
    let arguments = json!({"source": "claude/s/2", "after": 0});
    assert_eq!(
        world.history().zoom(&request(arguments)).unwrap().anchors,
        ["claude/s/1", "claude/s/2"]
    );
}

#[test]
fn a_line_is_found_as_soon_as_it_is_written() {
    let world = World::new();
    let path = world.log(Codex, "s", &Codex.turns(&["one"]));
    assert_eq!(world.search(json!({"query": "fresh"})).total, 0);

    append(&path, jsonl(&[Codex.prompt(99, "fresh")]));

    assert_eq!(world.search(json!({"query": "fresh"})).anchors, ["codex/s/2"]);
}

#[test]
fn a_result_has_the_keys_of_its_detail_and_no_nulls() {
    let world = World::new();
    world.log(Codex, "s", &Codex.turns(&["one"]));
    let json = |arguments| serde_json::to_value(world.search(arguments)).unwrap();
    let item = json!({
        "ref": "codex/s/1", "title": "one", "time": "2026-01-01T00:01:09Z",
        "source": "codex", "snippet": "Done.",
    });

    let refs = json!({"count": 1, "total": 1, "anchors": ["codex/s/1"], "saved_as": "x"});
    assert_eq!(json(json!({"detail": "refs", "save": "x"})), refs);
    assert_eq!(json(json!({}))["items"], json!([item]));
    assert_eq!(json(json!({"detail": "workset"}))["workset"]["records"], json!([item]));
}

#[test]
fn a_cancelled_search_reads_no_further_and_saves_nothing() {
    let world = World::new();
    for n in 0..5 {
        world.log(Claude, &format!("s{n}"), &[Claude.prompt(n, "common")]);
    }
    let read = Mutex::new(0);
    let progress = |_| *read.lock().unwrap() += 1;
    let is_cancelled = || *read.lock().unwrap() >= 2;
    let history = History { progress: &progress, is_cancelled: &is_cancelled, ..world.history() };

    let found = history.search(&request(json!({"save": "half"})));

    assert!(matches!(found, Err(wtk_history::Error::Cancelled)));
    assert_eq!(*read.lock().unwrap(), 2);
    assert!(history.sets(&request(json!({}))).unwrap().sets.is_empty());
}
