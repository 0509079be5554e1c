//! Rejecting logs by their bytes never changes a result.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::world::{AGENTS, World, append, request};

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

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 8,
        max_shrink_iters: 32,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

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
