//! The project's own limits reach every other task.

use serde_json::json;

use crate::sandbox::{STATE, Sandbox};

const LIMIT: &str = "Never touch production";

/// A project with [`LIMIT`], whose state file was then written anew without its block.
fn rewritten() -> Sandbox {
    let project = Sandbox::tracked();
    project.ok([
        "checkpoint",
        "project",
        "--active",
        "retry-policy",
        "--next",
        "Go",
        "--limit",
        LIMIT,
    ]);
    project.commit("Set a limit").ok("recover retry-policy").says(LIMIT);
    project
        .add_decisions()
        .append(STATE, "\n## Handoff\n\nNew notes.\n")
        .commit("Rewrite the state");
    project
}

#[test]
fn they_outlive_a_rewritten_state_file() {
    let project = rewritten();

    for checkout in [&project, &project.worktree("side"), &project.clone_to("mate", "")] {
        let recovery = checkout.json("recover retry-policy");
        let titles = recovery.each("binding", "title");
        assert!(titles.iter().any(|title| title.contains(LIMIT)), "{recovery}");
    }
}

#[test]
fn the_brief_after_a_compaction_has_them() {
    let event = json!({"hook_event_name": "SessionStart", "source": "compact"});

    rewritten().feed("hook claude", event.to_string()).exits(0).says(LIMIT);
}

#[test]
fn one_that_was_dropped_does_not_come_back_with_an_older_state_file() {
    let project = Sandbox::tracked();
    project.record(&format!("checkpoint project --next Go --limit '{LIMIT}'"));
    project.record("checkpoint project --drop L1 --because Lifted");

    project.git("revert HEAD");

    let recovery = project.json("recover retry-policy");
    let titles = recovery.each("binding", "title");
    assert!(!titles.iter().any(|title| title.contains(LIMIT)), "{recovery}");
}

#[test]
fn they_outlive_a_deleted_state_file_in_a_clone() {
    let project = rewritten();
    project.remove(STATE).commit("Remove the state");

    project.clone_to("mate", "").ok("recover retry-policy").says(LIMIT);
}
