//! The user's messages after an instant.

use serde_json::json;
use wtk_model::recap::Message;

use crate::world::Agent::{self, Claude};
use crate::world::{AGENTS, World, at};

fn after(world: &World, agent: Agent, second: i64) -> Vec<Message> {
    world.account(agent.name(), "s", Some(second)).messages
}

fn titles(messages: &[Message]) -> Vec<&str> {
    messages.iter().map(|message| message.text.lines().next().unwrap()).collect()
}

#[test]
fn a_short_log_gives_numbered_refs() {
    for agent in AGENTS {
        let world = World::new();
        world.log(agent, "s", &agent.turns(&["one", "two", "/model large", "three"]));

        let recent = after(&world, agent, 60);

        assert_eq!(titles(&recent), ["two", "three"]);
        assert_eq!(recent[0].reference, format!("{}/s/2", agent.name()));
        assert!(after(&world, agent, 240).is_empty());
    }
}

#[test]
fn a_long_log_gives_offsets_that_show_resolves() {
    for agent in AGENTS {
        let world = World::new();
        let prompts: Vec<_> = (1..=12).map(|n| format!("step {n}")).collect();
        let turn = |(prompt, n): (&String, u16)| {
            let (second, padding) = (i64::from(n) * 10, usize::from(n % 5).pow(4) * 3_000);
            [
                agent.prompt(second, &format!("{prompt}\n{}", "x ".repeat(padding / 90))),
                agent.command(second + 1, "c", "make"),
                agent.output(second + 2, "c", 0, &"y ".repeat(padding)),
            ]
        };
        world.log(agent, "s", &prompts.iter().zip(1..).flat_map(turn).collect::<Vec<_>>());

        for recorded in [0, 3, 4, 11, 12] {
            let recent = after(&world, agent, i64::try_from(recorded).unwrap() * 10 + 1);
            assert_eq!(titles(&recent), prompts[recorded..]);
        }
        let reference = &after(&world, agent, 105)[0].reference;
        assert!(reference.contains("/s/b"), "{reference}");
        assert_eq!(world.show(reference).unwrap().anchors, [format!("{}/s/11", agent.name())]);
    }
}

#[test]
fn a_prompt_logged_late_hides_no_later_one() {
    let world = World::new();
    let prompt = "typed early\n".to_owned() + &"pasted ".repeat(90_000);
    let queued = json!({"type": "queued_command", "commandMode": "prompt", "prompt": prompt});
    let queued = json!({"type": "attachment", "timestamp": at(5), "attachment": queued});
    world.log(Claude, "s", &[Claude.reply(9, "before"), Claude.prompt(20, "after"), queued]);

    assert_eq!(titles(&after(&world, Claude, 10)), ["after"]);
}
