//! Nothing that a user, a file or Git says can steer a terminal.

use crate::sandbox::{CHECKS, Output, PLAN, SOURCE, Sandbox};

/// It would clear the screen, set the title, overwrite the line and turn the text around.
const STEERING: &str = "a\u{1b}[2Jb\u{1b}]0;c\u{7}d\u{9b}2Je\u{8}f\u{7f}\u{202e}g";

#[track_caller]
fn assert_inert(output: &Output) {
    let steers = |c: char| (c.is_control() && !"\n\t".contains(c)) || c == '\u{202e}';
    assert!(!output.stdout.contains(steers) && !output.stderr.contains(steers), "{output}");
    assert!(output.stdout.len() + output.stderr.len() > 0 && output.exit != 101, "{output}");
}

#[test]
fn no_command_passes_on_the_escapes_in_files_names_and_commits() {
    let project = Sandbox::checkpointed();
    project.replace(PLAN, "flooding", STEERING).replace(CHECKS, "exponentially", STEERING);
    project.replace(CHECKS, "cancellation case", STEERING).append(CHECKS, &format!("\n{STEERING}"));
    project.git(["switch", "--quiet", "--create", "a\u{9b}2J\u{202e}b"]);
    project.append(SOURCE, "x").commit(STEERING).write(STEERING, "x").add_lean(STEERING);

    for command in [
        "status",
        "recover project",
        "recover retry-policy --full",
        "checkpoint retry-policy --dry-run",
        "checkpoint retry-policy",
        "prove retry-policy",
        "audit --release",
        "log retry-policy --patch",
        "search handoff",
        "show handoff --mode full",
        "doctor",
        "restore retry-policy --revision 1",
    ] {
        assert_inert(&project.run(command));
        assert_inert(&project.json(command));
    }
}

#[test]
fn escapes_in_a_text_come_back_as_typed_and_are_never_raw_in_the_file() {
    let project = Sandbox::lean();

    assert_inert(&project.ok(["--as", STEERING, "checkpoint", "--next", STEERING]));

    assert_inert(&project.sh(&format!("cat {CHECKS}")));
    assert_inert(&project.ok("log"));
    assert_inert(&project.recover().has("/next/text", STEERING));
}

#[test]
fn no_hook_or_agentit_state_passes_on_an_escape() {
    let project = Sandbox::new();
    project.ok(["continuity", "init", STEERING]);
    project.ok(["checkpoint", "--phase", STEERING, "--next", STEERING]);
    let event = r#"{"hook_event_name":"SessionStart","source":"compact"}"#;

    for command in ["continuity status", "hook claude", "statusline"] {
        assert_inert(&project.feed(command, event).exits(0));
    }
}

#[test]
fn no_error_passes_on_an_escape() {
    let project = Sandbox::checkpointed();
    project.write("../input", format!("{STEERING}: x"));
    for args in [
        &[STEERING][..],
        &["recover", STEERING],
        &["-C", STEERING, "recover"],
        &["recover", "--max-bytes", STEERING],
        &["checkpoint", "--drop", STEERING, "--because", "x"],
        &["checkpoint", "--input", "../input"],
    ] {
        assert_inert(&project.run(args).exits(2));
        assert_inert(&project.json(args).exits(2));
    }
    project.write(".config/wtk-handoff.toml", format!("state_file = {STEERING}"));
    assert_inert(&project.run("recover").exits(2));
}
