//! What counts as a turn, in logs that are damaged, moved, forked or still growing.

use serde_json::json;

use super::logs::Agent::{Claude, Codex};
use super::logs::{AGENTS, CANARY, claude_line, codex_line, jsonl, with};
use crate::sandbox::Sandbox;

#[test]
fn a_damaged_line_hides_nothing_else_and_is_counted() {
    let damaged: [&[u8]; 3] =
        [b"{\"type\":\"user\",\"text\":\"cu\n", b"{\"type\":\"\xE2\x82\n", b"{\"type\":\n"];
    for agent in AGENTS {
        let project = Sandbox::new();
        project.session_log(agent, "s", &agent.turns(&["before"]));
        project.extend_log(agent, "s", damaged.concat());
        project.extend_log(agent, "s", jsonl(&[json!({"type": "new"}), agent.prompt(2, "after")]));

        let found = project.json("search").has("/skipped/lines", 3);

        assert_eq!(found.each("items", "title"), ["after", "before"]);
        project.ok("search").says("Skipped 3 cut, invalid or oversized lines.");
    }
}

#[test]
fn a_line_of_50_megabytes_hides_nothing_else() {
    let project = Sandbox::new();
    let huge = format!("{{\"type\":\"user\",\"message\":\"{}\"}}\n", "A".repeat(50 << 20));
    project.session_log(Claude, "s", &Claude.turns(&["before"]));
    project.extend_log(Claude, "s", huge + &jsonl(&[Claude.prompt(2, "after")]));

    project.json("search").has("/count", 2).has("/skipped/lines", 1);
}

#[test]
fn a_line_that_is_being_written_is_found_once_it_is_whole() {
    let project = Sandbox::new();
    let line = jsonl(&[Codex.prompt(2, "second")]);
    let (start, rest) = line.split_at(40);
    project.session_log(Codex, "s", &Codex.turns(&["first"])).extend_log(Codex, "s", start);
    assert_eq!(project.found("search"), ["codex/s/1"]);

    project.extend_log(Codex, "s", rest);

    assert_eq!(project.found("search"), ["codex/s/2", "codex/s/1"]);
}

#[test]
fn a_turn_with_no_answer_keeps_its_number_and_its_calls() {
    for agent in AGENTS {
        let project = Sandbox::new();
        let stopped = [vec![agent.prompt(1, "build")], agent.shell(1, "make", 0, "half")].concat();
        project.session_log(agent, "s", &[stopped, agent.turn(2, "stop", "Stopped.")].concat());

        project.ok("show agent/s/1").says("/s/1  interrupted").says("$ make");
        project.ok("show agent/s/2").says("Stopped.");
    }
}

#[test]
fn credentials_are_masked_and_reasoning_is_never_read() {
    let secret = "q8Zr3LmX7vT1cB5nK9wD2yH6jF4sG0aPeUoI";
    for agent in AGENTS {
        let project = Sandbox::new();
        let turn = agent.turn(1, &format!("use ghp_{secret}"), "Done.");
        project.session_log(agent, "s", &[turn, agent.unspoken(1)].concat());

        for command in ["search", "show agent/s/1"] {
            project.ok(command).says("use ").never_says(secret).never_says(CANARY);
        }
        for hidden in [secret, CANARY] {
            project.json(["search", "--match-regex", hidden]).has("/total", 0);
        }
    }
}

/// A zstd frame with one block that is stored as it is.
fn zstd_frame(text: &str) -> Vec<u8> {
    const MAGIC_AND_WINDOW: [u8; 6] = [0x28, 0xB5, 0x2F, 0xFD, 0x00, 0x38];
    let last_raw_block = (text.len() << 3 | 1).to_le_bytes();
    [&MAGIC_AND_WINDOW, &last_raw_block[..3], text.as_bytes()].concat()
}

#[test]
fn archived_and_compressed_codex_sessions_are_read() {
    let project = Sandbox::new();
    let log = |id| jsonl(&[Codex.header(id, &project), Codex.prompt(1, "hello")]);
    let packed = project.log_path(Codex, "packed").with_extension("jsonl.zst");
    project.write(packed, zstd_frame(&log("packed")));
    project.write(project.home().join(".codex/archived_sessions/old.jsonl"), log("old"));

    assert_eq!(project.found("search --query hello"), ["codex/old/1", "codex/packed/1"]);
}

#[test]
fn codex_commentary_array_outputs_and_prompts_with_a_picture_are_read() {
    let project = Sandbox::new();
    let text = |text| json!({"type": "input_text", "text": text});
    let picture = json!([text("<image>"), {"type": "input_image"}, text("</image>"), text("why")]);
    let note = json!([{"type": "output_text", "text": "looking"}]);
    let items = [
        json!({"type": "message", "role": "user", "content": picture}),
        json!({"type": "message", "role": "assistant", "phase": "commentary", "content": note}),
        json!({"type": "function_call_output", "call_id": "c", "output": [text("listed")]}),
    ];
    project.session_log(Codex, "s", &items.map(|item| codex_line(1, "response_item", &item)));

    project.json("show codex/s/1").has("/contents/0/content", "why\n\nlooking\n\nlisted");
}

#[test]
fn claudes_queued_prompts_and_slash_commands_are_turns_and_its_summaries_are_not() {
    let project = Sandbox::new();
    let slash = "<command-name>/review</command-name><command-args>the cap</command-args>";
    let queued = json!({"type": "queued_command", "commandMode": "prompt", "prompt": "no push"});
    let lines = [
        claude_line(1, "user", &json!(slash)),
        with(Claude.prompt(2, "Summary of the session"), "isCompactSummary", true),
        with(claude_line(3, "attachment", &json!(null)), "attachment", queued),
    ];
    project.session_log(Claude, "s", &lines);

    assert_eq!(project.json("search").each("items", "title"), ["no push", "/review the cap"]);
}

#[test]
fn a_subagent_never_displaces_its_parent() {
    let project = Sandbox::new();
    for agent in AGENTS {
        project.session_log(agent, "parent", &agent.turns(&["own"]));
    }
    let mut child = Codex.header("child", &project);
    child["payload"]["source"] = json!({"subagent": "review"});
    let replayed = [child, Codex.header("parent", &project), Codex.prompt(2, "delegated")];
    project.write(project.log_path(Codex, "child"), jsonl(&replayed));
    let side_chain = [Claude.header("parent", &project), Claude.prompt(2, "delegated")];
    let side_chain = side_chain.map(|line| with(line, "isSidechain", true));
    project.write(project.log_path(Claude, "agent-1"), jsonl(&side_chain));

    assert_eq!(project.json("search").each("items", "title"), ["own", "own"]);
    project.ok("show agent/parent").never_says("delegated");
}

#[test]
fn the_turns_that_a_codex_fork_copied_are_found_once() {
    let project = Sandbox::new();
    let mut header = Codex.header("fork", &project);
    header["payload"]["forked_from_id"] = json!("parent");
    // A copy may carry the time of the fork, and a later turn may repeat the parent's words.
    let turns =
        [(7, "shared"), (8, "new"), (9, "later")].map(|(at, it)| Codex.turn(at, it, "Done."));
    let fork = jsonl(&[header, Codex.header("parent", &project)]) + &jsonl(&turns.concat());
    project.write(project.log_path(Codex, "fork"), fork);
    project.session_log(Codex, "parent", &Codex.turns(&["shared", "later"]));

    let own = ["codex/fork/3", "codex/fork/2"];
    assert_eq!(project.found("search"), [own, ["codex/parent/2", "codex/parent/1"]].concat());
    project.ok("show codex/fork/1").says("shared");

    project.beside("other").session_log(Codex, "parent", &Codex.turns(&["shared"]));
    assert_eq!(project.found("search --query shared"), ["codex/fork/1"]);
    project.remove(project.log_path(Codex, "parent"));
    assert_eq!(project.found("search --query shared"), ["codex/fork/1"]);
}

#[test]
fn a_session_that_began_through_a_link_is_the_projects() {
    let project = Sandbox::new();
    let link = project.scratch().join("link");
    std::os::unix::fs::symlink(project.dir(), &link).unwrap();
    project.session_log(Codex, "s", &Codex.turns(&["retry"]));

    let [real, link] = [project.dir(), &link].map(|path| path.to_str().unwrap());
    project.replace(project.log_path(Codex, "s").to_str().unwrap(), real, link);

    assert_eq!(project.found("search --query retry"), ["codex/s/1"]);
}
