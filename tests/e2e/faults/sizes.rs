//! Input past the limits, and deep input: a refusal or a result, and never a crash.

use super::JOURNAL;
use crate::sandbox::{CHECKS, NEXT, Output, PLAN, Sandbox};

const FILE_LIMIT: usize = 16 << 20;
const DEPTH: usize = 50_000;

/// Runs the binary with a minute of processor time and, where that can be capped, 1 GiB of data.
fn capped(project: &Sandbox, args: &str) -> Output {
    project.sh(&format!("ulimit -t 60; ulimit -d 1048576; exec wtk-handoff {args}"))
}

fn nested(open: &str, close: &str) -> String {
    open.repeat(DEPTH) + "a" + &close.repeat(DEPTH)
}

#[test]
fn a_text_may_have_four_thousand_characters_and_no_more() {
    let project = Sandbox::checkpointed();
    let longest = "🦀".repeat(4_000);
    for flag in ["--next", "--limit", "--ask"] {
        project.ok(["checkpoint", flag, &longest]);
        project.run(["checkpoint", flag, &format!("{longest}x")]).exits(2).says("4,000");
    }
    project.recover().has("/next/text", longest);
}

#[test]
fn a_write_that_would_take_a_file_past_the_limit_is_refused() {
    let project = Sandbox::lean();
    let room = FILE_LIMIT - project.bytes(CHECKS).len();
    project.append(CHECKS, &format!("\n```\n{}\n```\n", "x".repeat(room - 100)));
    let before = project.bytes(CHECKS);

    project.run("checkpoint --next Go").exits(2).says("16 MiB").says(CHECKS);

    assert!(project.bytes(CHECKS) == before);
}

#[test]
fn input_that_never_ends_is_refused() {
    let project = Sandbox::checkpointed();
    project.sh("yes | wtk-handoff checkpoint --input -").exits(2).says("16 MiB");
    project.remove(PLAN).sh(&format!("mkfifo {PLAN}")).exits(0);
    project.run("recover retry-policy").exits(2).says("not a regular file");
}

#[test]
fn deep_markdown_is_read_and_written_around() {
    let pairs = [("> ", ""), ("- ", ""), ("[", "](b)"), ("*a **", "** a*"), ("<div>", "</div>")];
    for (open, close) in pairs {
        let (project, deep) = (Sandbox::lean(), nested(open, close));
        project.append(PLAN, &format!("\n{deep}\n"));
        project.append(CHECKS, &format!("\n## Handoff\n\n{deep}\n"));

        capped(&project, "checkpoint --next Go").exits(0);

        let recovery = capped(&project, "recover --json").verdict("ready");
        assert_eq!(recovery.each("checks", "id"), ["C1", "C2", "C3"], "{open}");
        assert!(capped(&project, "recover").exits(0).stdout.len() <= 8_000, "{open}");
    }
}

#[test]
fn deep_or_swelling_input_is_refused() {
    let project = Sandbox::checkpointed();
    let long = "x".repeat(1 << 20);
    for input in [
        nested(r#"{"next":"#, "}"),
        format!("limits: {}", nested("[", "]")),
        format!("limits: {}", nested("[']', ", "]")),
        format!("limits: {}", nested("{a: '}', b: ", "}")),
        format!("limits:\n{}", nested("- ", "")),
        format!("limits:\n  {}", nested("? ", "")),
        format!("limits: [&a {long}{}]", ", *a".repeat(DEPTH)),
    ] {
        project.write("../input", &input);
        let refusal = capped(&project, "checkpoint --input ../input").exits(2);
        assert!(refusal.stderr.len() < 10_000, "{}", &input[..20]);
    }
    project.recover().has("/revision", 1);
}

#[test]
fn deep_settings_are_refused_by_their_file() {
    let project = Sandbox::checkpointed();
    for settings in [format!("a = {}", nested("[", "]")), nested("a.", "") + " = 1"] {
        project.write(".config/wtk-handoff.toml", settings);
        let refusal = capped(&project, "recover").exits(2).says("wtk-handoff.toml");
        assert!(refusal.stderr.len() < 10_000);
    }
}

#[test]
fn deep_json_in_the_block_is_damage_that_restore_mends() {
    let project = Sandbox::checkpointed();
    project.replace(CHECKS, r#"{"task""#, &format!(r#"{{"a":{},"task""#, nested("[", "]")));

    let recovery = capped(&project, "recover --json").finds(&["block-damaged"]);

    project.repair(&recovery, "block-damaged");
    project.recover().verdict("ready").has("/next/text", NEXT);
}

#[test]
fn deep_json_in_a_private_file_is_passed_over() {
    let project = Sandbox::checkpointed();
    let line = format!("{{\"v\":1,\"intent\":{}}}\n", nested(r#"{"a":"#, "}"));
    project.append(JOURNAL, &line);

    capped(&project, "checkpoint --limit A").exits(0);

    project.recover_in_order().has("/revision", 2);
}

#[test]
fn thousands_of_questions_are_each_reported_and_can_be_set_aside() {
    const QUESTIONS: usize = 10_000;
    let project = Sandbox::lean();
    let rows: Vec<_> = (0..QUESTIONS).map(|it| format!("| blocks | Queue {it}? |\n")).collect();
    project.append(
        PLAN,
        &format!("\n## Unresolved\n\n| Kind | Question |\n| - | - |\n{}", rows.concat()),
    );
    let all_but_one: Vec<_> = (1..QUESTIONS).map(|number| format!("Q{number}")).collect();

    let command = format!("checkpoint --next Go --independent-of {}", all_but_one.join(","));
    capped(&project, &command).exits(0).says("must wait for Q10000.");

    assert!(capped(&project, "recover").exits(4).says("-Q10000").stdout.len() <= 8_000);
}
