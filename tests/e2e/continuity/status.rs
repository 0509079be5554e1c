//! `continuity status`.

use serde_json::{Value, json};

use super::{CHECKPOINTS, STATE, filled, fresh};
use crate::sandbox::{Sandbox, texts};

/// A checkpoint file as Agentit writes it.
const AGENTITS_OWN: &str = r#"{"created_at": "2026-01-02T10:00:00.123456+00:00", "label": "a",
    "payload": {"anything": [1]}, "schema_version": 1}"#;

#[test]
fn with_no_state_or_no_folder_it_says_what_to_do_and_creates_nothing() {
    let project = Sandbox::new();
    for args in ["", "status", "--project nowhere"] {
        let status = project.continuity(args).has("/resumable", false).has("/verdict", "empty");

        let status = status.has("/reason", "no .agentit/STATE.md").has("/checkpoints", json!([]));
        assert_eq!(texts(status.at("/actions")).len(), 2);
        for key in ["path", "missing_sections", "protocol", "next_actions_preview"] {
            assert_eq!(status.json().get(key), None, "{key}");
        }
    }
    assert!(!project.exists(".agentit") && !project.exists(".wtk-handoff"));
}

#[test]
fn an_untouched_template_is_told_from_a_real_state() {
    let project = fresh();
    let before = project.snapshot();

    let status = project.continuity("status").has("/resumable", true).has("/untouched", true);

    let status = status.has("/path", project.absolute(STATE)).has("/missing_sections", json!([]));
    let status = status.has("/next_actions_preview", "1.").has("/blockers_preview", "-");
    assert_eq!(["/protocol", "/unfilled_sections"].map(|it| texts(status.at(it)).len()), [6, 9]);
    assert_eq!(["reason", "actions"].map(|key| status.json().get(key)), [None; 2]);
    before.assert_unchanged();

    let unfilled = json!(["Current status", "Open questions / blockers", "Recovery"]);
    filled().continuity("").has("/untouched", false).has("/unfilled_sections", unfilled);
}

#[test]
fn a_preview_is_the_first_500_characters() {
    let project = fresh();
    project.replace(STATE, "\n-\n", &format!("\n\n{}\n", "é".repeat(600)));
    project.write(STATE, project.read(STATE).replace('\n', "\r\n"));

    project.continuity("").has("/resumable", true).has("/blockers_preview", "é".repeat(500));
}

#[test]
fn missing_sections_are_named_and_the_rest_still_reads() {
    let project = filled();
    project.replace(STATE, "## Open questions / blockers", "").replace(STATE, "## Verif", "verif");
    let missing = ["Verification", "Open questions / blockers"];

    let status = project.continuity("").has("/resumable", false).has("/blockers_preview", "");

    status.has("/missing_sections", json!(missing));
    let recovery = project.recover().explains("contract-problem", &missing.join(", "));
    recovery.has("/next/text", "Add the cancellation case");
}

#[test]
fn the_twenty_newest_files_are_listed_and_a_broken_one_hides_no_other() {
    let project = filled();
    let name = |n: u32| format!("{CHECKPOINTS}/20260102T1000{n:02}Z-a.json");
    for n in 0..25 {
        project.write(name(n), if n == 24 { "{\"created" } else { AGENTITS_OWN });
    }
    project.write(format!("{CHECKPOINTS}/notes.txt"), "");
    let before = project.snapshot();

    let status = project.continuity("").has("/resumable", true);

    let newest: Vec<String> = (5..25).rev().map(|n| project.absolute(&name(n))).collect();
    let problems = texts(status.at("/problems"));
    assert!(matches!(problems[..], [only] if only.starts_with(&newest[0])), "{status}");
    let status = status.has("/last_checkpoint/path", &*newest[1]).has("/checkpoints", newest);
    status.has("/last_checkpoint/moved", Value::Null);
    before.assert_unchanged();
}

#[test]
fn the_last_checkpoints_branch_and_commit_are_compared_with_the_checkout() {
    let project = filled();
    project.continuity("checkpoint z");
    project.continuity("").has("/last_checkpoint/moved", false);

    project.commit("Go on").continuity("").has("/last_checkpoint/moved", true);
    project.continuity("checkpoint a");
    project.continuity("").has("/last_checkpoint/moved", false);

    project.git("switch --quiet --create other");
    project.continuity("").has("/last_checkpoint/moved", true);
}

#[test]
fn the_verdict_is_that_of_recover_and_the_exit_code_stays_zero() {
    let project = filled();
    project.continuity("").has("/verdict", "stale").finds(&["no-checkpoint"]);

    project.ok("checkpoint --next Ship");
    project.continuity("").has("/verdict", "ready").finds(&[]);

    project.ok("checkpoint --ask 'Push to main'");
    project.continuity("").has("/verdict", "blocked").has("/resumable", true);
}

#[test]
fn a_broken_repository_costs_only_the_verdict() {
    let project = filled();
    project.remove(".git").write(".git", "gitdir: ../gone\n");

    let status = project.continuity("").has("/resumable", true).has("/verdict", "blocked");

    assert!(status.text("/problems/0").contains(".git"), "{status}");
    assert!(project.continuity("checkpoint").text("/problems/0").contains(".git"));
}

#[test]
fn flags_of_agentits_other_commands_change_nothing() {
    let project = filled();
    let plain = project.continuity("status").stdout;
    for args in [
        "status --format text --force --session x --apply",
        "--format ids --format json status",
        "--profile=core --form=json --json",
    ] {
        assert_eq!(project.continuity(args).stdout, plain, "{args}");
    }
}
