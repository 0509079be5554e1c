//! `continuity init`.

use regex::Regex;

use super::{GOAL, STATE, filled, fresh};
use crate::sandbox::{Restricted, Sandbox};

#[test]
fn a_fresh_state_has_agentits_layout_and_modes() {
    let project = Sandbox::new();

    let output = project.continuity("init '  Retry failed' 'uploads '");

    output.has("/action", "init").has("/path", project.absolute(STATE)).has("/outcome", "created");
    let date = Regex::new(r"\d{4}-\d\d-\d\d").unwrap();
    insta::assert_snapshot!(date.replace(&project.read(STATE), "DATE"));
    assert_eq!([".agentit", STATE].map(|it| project.permission_bits(it)), [0o700, 0o600]);
    project.assert_nothing_to_stage();
}

#[test]
fn with_no_goal_the_work_is_not_started_and_nothing_is_guessed() {
    let project = Sandbox::new();

    project.continuity("init --apply").has("/outcome", "created");

    let state = project.read(STATE);
    assert!(state.contains("**Status:** not started\n"), "{state}");
    assert!(state.contains("## Goal\n(describe what is being built/changed and why)\n"), "{state}");
    project.recover().verdict("blocked").explains("contract-missing", "objective");
}

#[test]
fn a_state_that_is_there_is_kept_and_the_answer_says_so() {
    let project = filled();
    let before = project.snapshot();

    let output = project.continuity("init 'Another goal'").has("/path", project.absolute(STATE));

    output.has("/outcome", "kept").says("the new goal was not used");
    before.assert_unchanged();
}

#[test]
fn a_folder_that_agentit_made_is_hidden_and_its_other_files_are_left_alone() {
    let project = Sandbox::new();
    project.write(STATE, "# Agentit state\n").write(".agentit/verify/run.json", "{}");
    let before = project.snapshot();

    project.continuity("init");

    assert_eq!(before.changed(), [".agentit/.gitignore"]);
    assert_eq!(project.permission_bits(".agentit"), 0o700);
    project.assert_nothing_to_stage();
}

#[test]
fn a_replaced_state_can_be_put_back_with_its_record() {
    let project = filled();
    project.ok("checkpoint --next 'Add jitter' --limit 'No push'");
    let old = project.bytes(STATE);

    let output = project.continuity("init 'Another goal' --app").has("/outcome", "replaced");

    let backup = output.text("/backup").to_owned();
    assert_eq!(project.bytes(&backup), old);
    assert_eq!([STATE, &backup].map(|it| project.permission_bits(it)), [0o600; 2]);
    output.says("still binds");
    let recovery = project.recover().verdict("stale").has("/objective/text", "Another goal");
    recovery.has("/limits/0/text", "No push").finding("block-missing");
    project.assert_nothing_to_stage();

    project.sh(&format!("cp '{backup}' {STATE}")).exits(0);
    project.recover().verdict("ready").has("/objective/text", GOAL).finds(&[]);
}

#[test]
fn each_replaced_state_is_kept_whatever_its_bytes() {
    let project = fresh();
    let replace = |old: &[u8]| {
        project.write(STATE, old).continuity("init Again --apply").text("/backup").to_owned()
    };
    let states: [&[u8]; 2] = [b"\xff\xff\0\x01", b"second"];

    assert_eq!(states.map(replace).map(|backup| project.bytes(backup)), states);
}

#[test]
fn a_new_goal_is_not_done_because_the_last_one_was() {
    for start_over in ["init Compress --apply", "init Compress"] {
        let project = filled();
        project.ok("checkpoint --next Ship --limit 'No push' --enabled-mcp github");
        project.ok("checkpoint --done --because 'It shipped'");
        if !start_over.ends_with("--apply") {
            project.remove(STATE);
        }

        project.continuity(start_over);

        let recovery = project.recover().verdict("stale").finds(&["no-checkpoint"]);
        assert!(recovery.each("limits", "id").is_empty());
        recovery.has("/objective/text", "Compress").has("/cleanup/0/name", "github");
    }
}

#[test]
fn a_state_that_is_on_offer_is_not_replaced() {
    let project = filled();
    project.ok("checkpoint --next Ship");
    project.ok("--as ann transfer offer --to builder --reason 'Out of context'");

    project.refuses("continuity init Other --apply", 2, "frozen");
}

#[test]
fn a_goal_stays_text() {
    let project = Sandbox::new();

    project.continuity("init '- Ship ü\n## Next actions\n```'");

    project.continuity("").has("/resumable", true).has("/untouched", true);
    assert_eq!(project.read(STATE).matches("\n## ").count(), 10);
}

#[test]
fn the_folder_is_taken_as_given_with_no_search_upward() {
    let project = fresh();
    let below = project.inside("src");

    below.continuity("").has("/resumable", false).has("/verdict", "empty");
    below.continuity("init Below").has("/path", below.absolute(STATE));

    for (from, flags) in [(&project, "--project src"), (&project, "-C src"), (&below, "--proj=.")] {
        from.continuity(&format!("status {flags}")).has("/path", below.absolute(STATE));
    }
    project.assert_nothing_to_stage();
}

#[test]
fn a_read_only_state_is_not_replaced() {
    for modes in [format!("a-w {STATE}"), "-R a-w .".to_owned()] {
        let project = filled();
        let old = project.bytes(STATE);
        let Some(user) = Restricted::new(&project, &modes) else { return };

        let refusal = user.run("continuity init Other --apply").exits(2);

        refusal.has("/error/code", "read-only").says(STATE);
        assert_eq!(project.bytes(STATE), old);
        assert!(!project.exists(".agentit/replaced") && !project.exists(".wtk-handoff"));
    }
}

#[test]
fn a_goal_may_start_with_todo_unless_that_asks_for_the_goal() {
    for goal in ["TODO lists sync offline", "TODO: remove the legacy endpoint"] {
        let project = Sandbox::new();
        project.ok(["continuity", "init", goal]);
        project.recover().verdict("stale").has("/objective/text", goal);
    }
    for prompt in ["TODO", "TODO: describe the goal", "TODO - goal goes here", "TODO: <goal>"] {
        let project = Sandbox::new();
        project.ok(["continuity", "init", prompt]);
        project.recover().verdict("blocked").explains("contract-missing", "objective");
    }
}
