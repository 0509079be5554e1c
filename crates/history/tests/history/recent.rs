//! The user's turns after an instant.

use serde_json::json;
use wtk_history::{Provider, RecentTurns, Transcript, turns_after};

use crate::world::Agent::{self, Claude, Codex};
use crate::world::{AGENTS, World, at, with};

fn after(world: &World, agent: Agent, second: i64, limit: usize) -> RecentTurns {
    let provider = if agent == Codex { Provider::Codex } else { Provider::Claude };
    let (roots, path) = (world.history().roots, world.path(agent, "s"));
    let [by_path, by_id] =
        [(Some(path.as_path()), None), (None, Some("s"))].map(|(path, session)| {
            turns_after(&roots, Transcript { provider, path, session }, at(second), limit).unwrap()
        });
    assert_eq!(by_path, by_id);
    by_path
}

fn titles(recent: &RecentTurns) -> Vec<&str> {
    recent.turns.iter().map(|turn| turn.title.as_str()).collect()
}

#[test]
fn a_short_log_gives_numbered_refs() {
    for agent in AGENTS {
        let world = World::new();
        assert_eq!(after(&world, agent, 0, 5), RecentTurns::default());
        world.log(agent, "s", &agent.turns(&["one", "two", "three"]));

        let recent = after(&world, agent, 60, 5);

        assert_eq!((titles(&recent), recent.has_more), (vec!["two", "three"], false));
        assert_eq!(recent.turns[0].reference, format!("{}/s/2", agent.name()));
        assert_eq!(after(&world, agent, 180, 5), RecentTurns::default());
    }
}

#[test]
fn a_long_log_gives_offsets_that_show_resolves() {
    for agent in AGENTS {
        let world = World::new();
        let prompts: Vec<_> = (1..=12).map(|n| format!("step {n}")).collect();
        let turn = |(prompt, n): (&String, u16)| {
            let (second, padding) = (i64::from(n) * 10, usize::from(n % 5).pow(4) * 700);
            [
                agent.prompt(second, &format!("{prompt}\n{}", "x ".repeat(padding / 9))),
                agent.command(second + 1, "c", "make"),
                agent.output(second + 2, "c", 0, &"y ".repeat(padding)),
            ]
        };
        world.log(agent, "s", &prompts.iter().zip(1..).flat_map(turn).collect::<Vec<_>>());

        for recorded in [0, 3, 4, 11, 12] {
            let recent = after(&world, agent, i64::try_from(recorded).unwrap() * 10 + 1, 99);
            assert_eq!(titles(&recent), prompts[recorded..]);
        }
        let recent = after(&world, agent, 0, 2);
        assert_eq!((titles(&recent), recent.has_more), (vec!["step 11", "step 12"], true));
        let reference = &recent.turns[0].reference;
        assert!(reference.contains("/s/b"), "{reference}");
        assert_eq!(world.show(reference).unwrap().anchors, [format!("{}/s/11", agent.name())]);
    }
}

#[test]
fn a_prompt_logged_late_hides_no_later_one() {
    let world = World::new();
    let prompt = "typed early\n".to_owned() + &"pasted ".repeat(9000);
    let queued = json!({"type": "queued_command", "commandMode": "prompt", "prompt": prompt});
    let queued = json!({"type": "attachment", "timestamp": at(5), "attachment": queued});
    world.log(Claude, "s", &[Claude.reply(9, "before"), Claude.prompt(20, "after"), queued]);

    assert_eq!(titles(&after(&world, Claude, 10, 5)), ["after"]);
}

#[test]
fn acknowledgements_give_way_to_instructions() {
    let prompts =
        ["never push", "tak", "use tabs", "mach mal weiter", "ok", "mach mal weiter", "yes"];
    for agent in AGENTS {
        for padding in [0, 50_000] {
            let world = World::new();
            let reply = agent.reply(1, &"- ".repeat(padding));
            let turn = |text: &str| {
                [agent.prompt(9, text), with(reply.clone(), "timestamp", json!(at(9)))]
            };
            world.log(agent, "s", &prompts.map(turn).concat());

            let recent = after(&world, agent, 0, 5);

            assert_eq!(
                titles(&recent),
                ["never push", "tak", "use tabs", "mach mal weiter", "yes"]
            );
            assert!(recent.has_more);
        }
    }
}
