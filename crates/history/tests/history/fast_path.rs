//! Rejecting logs and turns by their bytes never changes a result.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::world::Agent::{self, Claude, Codex};
use crate::world::{AGENTS, World, append, codex_line, goal, jsonl, queue, request};

/// Enough logs for a search to rule out single turns.
const MANY_LOGS: usize = 64;

const PIECES: &[&str] = &[
    "retry",
    "RETRY",
    "Café",
    "CAFÉ",
    "\u{212a}ey",
    "key",
    "ſet",
    "set",
    "ΟΔΟΣ",
    "οδος",
    "İs",
    "重试",
    "策略",
    "𐐀𐐨",
    "5",
    " ",
    " ",
    "-",
    "\"",
    "\\",
    "/",
    "\n",
    "\t",
    "\x1b[1m",
    "\r",
    "\\u0041",
];
const SHAPES: &[&str] =
    &["{0}", "{0}.?{1}", "({0}|{1})", "({0})?{1}", "^{0}|\\d", "({0})+ *{1}$", "(?-i){0}"];

fn text(most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 1..=most).prop_map(|pieces| pieces.concat())
}

/// Respells JSON as other encoders do: with non-ASCII text escaped, and perhaps some letters too.
fn respell(json: &str, style: usize) -> String {
    let mut respelled = String::new();
    for c in json.chars() {
        if (style > 0 && !c.is_ascii()) || (style > 1 && "yYkR".contains(c)) {
            for unit in c.encode_utf16(&mut [0; 2]) {
                write!(respelled, "\\u{unit:04X}").unwrap();
            }
        } else {
            respelled.push(c);
        }
    }
    respelled
}

/// One of the things that a log can hold, as it is written.
fn entry(agent: Agent, kind: usize, second: i64, word: &str) -> String {
    let line = |line: Value| jsonl(&[line]);
    let rollback = json!({"type": "thread_rolled_back", "num_turns": 1});
    match (kind, agent) {
        (0..3, _) => line(agent.prompt(second, word)),
        (3, _) => line(agent.command(second, "c", word)),
        (4, _) => line(agent.output(second, "c", 1, word)),
        (5, _) if second == 9 => {
            line(agent.reply(second, &format!("{word} {}", "-".repeat(140_000))))
        }
        (6, _) => line(agent.output(second, "c", 0, word)).trim_end_matches(['}', '\n']).to_owned(),
        (7, _) => respell(&line(agent.prompt(second, word)), 2).replace("user", "us\\u0065r"),
        (8, Codex) => line(codex_line(second, "event_msg", &rollback)),
        (8, Claude) => line(agent.prompt(second, "[Request interrupted by user]")),
        (9, Claude) => line(queue(second, "enqueue", Some(word))),
        (10, Claude) => line(queue(second, "remove", None)),
        (9, Codex) => line(goal(second, word)),
        _ => line(agent.reply(second, word)),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 8,
        max_shrink_iters: 32,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn passing_over_turns_changes_no_result(
        logs in prop::collection::vec(
            prop::collection::vec((0..12_usize, select(&["alpha", "beta", "other", "more"][..])), 0..14),
            MANY_LOGS,
        ),
    ) {
        let world = World::new();
        for (n, entries) in logs.iter().enumerate() {
            let agent = AGENTS[n % 2];
            let entries = entries.iter().zip(1..).map(|((kind, word), at)| entry(agent, *kind, at, word));
            append(&world.log(agent, &format!("s{n}"), &[]), entries.collect::<String>());
        }
        world.search(json!({"limit": 9999, "save": "everything"}));

        for (query, parts) in [("alpha", false), ("alpha beta", false), ("beta", true)] {
            let [fast, plain] = ["agent", "@everything"].map(|source| {
                let found = world.search(json!({"source": source, "query": query, "parts": parts, "limit": 9999}));
                (found.total, found.items)
            });
            prop_assert_eq!(fast, plain, "{}", query);
        }
    }

    /// A set's members are parsed one and all, so a filter of everything is the plain way.
    #[test]
    fn the_prefilter_finds_what_a_plain_parse_finds(
        sessions in prop::collection::vec((select(&AGENTS[..]), 0..4, 0..3_usize, text(6)), 16),
        searches in prop::collection::vec((text(2), text(1), select(SHAPES)), 6),
    ) {
        let world = World::new();
        for (n, (agent, place, style, text)) in sessions.iter().enumerate() {
            let path = world.log(*agent, &format!("s{n}"), &[agent.prompt(1, "go")]);
            let mut line = match place {
                0 => agent.prompt(2, text),
                1 => agent.output(2, "c", 0, text),
                2 => agent.command(2, "c", text),
                _ => agent.call(2, "c", "tool", &json!({"nested": [text]})),
            };
            if let Some(arguments) = line.pointer_mut("/payload/arguments") {
                *arguments = respell(arguments.as_str().unwrap(), *style).into();
            }
            append(&path, respell(&line.to_string(), *style));
        }
        prop_assert_eq!(world.search(json!({"limit": 99, "save": "everything"})).skipped, None);

        for (first, second, shape) in searches {
            let regex = shape.replace("{0}", &regex::escape(&first)).replace("{1}", &regex::escape(&second));
            for (key, value) in [("query", first.to_uppercase()), ("query", second), ("match_regex", regex)] {
                let [fast, plain] = ["agent", "@everything"].map(|source| {
                    let arguments = json!({"source": source, key: value, "limit": 99});
                    world.history().search(&request(arguments)).ok()
                });
                prop_assert_eq!(fast, plain, "{} {:?}", key, value);
            }
        }
    }
}

#[test]
fn words_far_apart_in_a_long_log_are_found_together() {
    for agent in AGENTS {
        let world = World::new();
        let filler = agent.reply(2, &"filler ".repeat(30_000));
        world.log(agent, "s", &[agent.prompt(1, "alpha"), filler, agent.reply(3, "omega")]);

        assert_eq!(world.search(json!({"query": "alpha omega"})).total, 1);
    }
}

#[test]
fn a_cut_line_is_counted_in_a_turn_that_is_passed_over() {
    let world = World::new();
    for n in 0..MANY_LOGS {
        let path = world.log(Codex, &format!("s{n}"), &Codex.turns(&["alpha", "beta"]));
        append(&path, "{\"still\":\"being writ");
    }

    let found = world.search(json!({"query": "alpha"}));

    assert_eq!((found.total, found.skipped.unwrap().lines), (MANY_LOGS, MANY_LOGS));
}
