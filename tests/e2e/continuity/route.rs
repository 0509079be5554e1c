//! The `agentit` route: our own commands on Agentit's state file.

use std::fs;

use serde_json::json;

use super::{GOAL, SETTINGS, STATE, filled};
use crate::sandbox::{Sandbox, only_inserts};

const TEAM: &str = "docs/agentit/STATE.md";

/// A repository whose state is a tracked document in Agentit's earlier layout, not yet named.
fn with_team_document() -> Sandbox {
    let project = filled();
    project.write(TEAM, project.read(STATE).replace("## Execution decision", "## Domain pack"));
    project.remove(".agentit").commit("Share the state");
    project
}

fn name_it(project: &Sandbox) -> &Sandbox {
    project.write(SETTINGS, format!("state_file = {TEAM:?}\n")).commit("Name the state")
}

#[test]
fn recover_reads_the_native_sections_and_believes_no_claim() {
    let project = filled();

    let recovery = project.recover().verdict("stale").finds(&["no-checkpoint"]);

    recovery
        .has("/task/name", "agentit")
        .has("/task/route", "agentit")
        .has("/objective", json!({"text": GOAL, "source": format!("{STATE}:9")}))
        .has("/constraints/0/text", "No new dependency")
        .has("/next/text", "Add the cancellation case")
        .has("/approach/risk", "low")
        .has("/claims/0/text", "Latest results: 12 passed")
        .has("/claims/0/status", "unsupported")
        .says("The user chose two retries");
}

#[test]
fn the_whole_goal_is_the_objective() {
    let project = filled();

    project.replace(STATE, GOAL, "Make uploads:\n\n1. retry\n2. back off.\n\nUsers lose files.");

    project.recover().has("/objective/text", "Make uploads: retry; back off. Users lose files.");
}

#[test]
fn a_native_blocker_holds_until_it_is_taken_out() {
    let project = filled();
    project.replace(STATE, "\n-\n", "\n- Which bucket?\n");
    project.ok("checkpoint --next Ship");
    project.recover().verdict("blocked").has("/blockers/0/text", "Which bucket?");

    project.replace(STATE, "- Which bucket?", "- None");

    project.recover().verdict("ready");
}

#[test]
fn the_branch_that_the_state_names_is_compared() {
    let project = filled();
    project.git("switch --quiet --create other");

    project.recover().explains("branch-changed", "names branch main; this is branch other");
}

#[test]
fn a_checkpoint_adds_only_our_block_and_agentit_still_finds_its_sections() {
    let project = filled();
    let (before, status) = (project.bytes(STATE), project.continuity(""));

    project.ok("checkpoint --next 'Add jitter\n## Goal' --limit 'No push'");

    assert!(only_inserts(&before, &project.bytes(STATE)));
    let after = project.continuity("");
    for key in ["/resumable", "/unfilled_sections", "/next_actions_preview", "/blockers_preview"] {
        assert_eq!(after.at(key), status.at(key));
    }
    assert_eq!(project.read(STATE).matches("\n## ").count(), 11);
    assert_eq!(project.permission_bits(STATE), 0o600);
    project.recover().verdict("ready").has("/next/text", "Add jitter ## Goal");
}

#[test]
fn a_checkpoint_hides_a_state_that_agentit_left_in_gits_sight() {
    let project = filled();
    project.remove(".agentit/.gitignore");

    project.ok("checkpoint --next Ship");

    project.assert_nothing_to_stage();
}

#[test]
fn a_reworded_goal_or_constraint_is_a_changed_contract() {
    for (old, new) in [(GOAL, "Drop failed uploads"), ("No new dependency", "Anything goes")] {
        let project = filled();
        project.ok("checkpoint --next Ship");

        project.replace(STATE, old, new);

        project.recover().verdict("stale").finding("contract-changed");
    }
}

#[test]
fn the_private_state_has_one_history_on_all_branches() {
    let project = filled();
    project.ok("checkpoint --next Ship");
    let first = project.read(STATE);
    project.git("switch --quiet --create other");
    project.ok("checkpoint --limit 'No push'");
    project.git("switch --quiet main");

    project.write(STATE, first);

    project.recover().verdict("stale").has("/limits/0/text", "No push").finding("block-missing");
}

#[test]
fn a_team_document_is_used_only_when_the_setting_names_it() {
    let project = with_team_document();
    project.recover().verdict("empty");
    project.continuity("").has("/resumable", false);

    name_it(&project).ok("checkpoint --next Ship");

    project.recover().verdict("ready").has("/task/handoff", TEAM).finds(&[]);
    assert_eq!(project.git("status --porcelain"), format!(" M {TEAM}"));
    project.commit("Checkpoint").clone_to("clone", "").recover().verdict("ready");
    let status = project.continuity("").has("/path", project.absolute(TEAM));
    status.has("/resumable", true).has("/verdict", "ready");
    let saved = project.read(project.continuity("checkpoint").text("/path"));
    assert!(saved.contains(GOAL) && !project.exists(STATE), "{saved}");
    project.assert_nothing_to_stage();
}

#[test]
fn a_team_document_is_never_created_or_replaced() {
    let project = with_team_document();
    name_it(&project).continuity("init Other").has("/outcome", "kept");
    project.refuses("continuity init Other --apply", 2, "team-document");

    project.remove(TEAM);

    project.refuses("continuity init Other", 2, "team-document");
    project.refuses("checkpoint agentit --objective Other --next Go", 4, "contract-missing");
    project.recover().verdict("blocked").explains("contract-missing", TEAM);
    project.continuity("").has("/reason", format!("no {TEAM}"));
}

#[test]
fn real_states_give_what_an_agent_needs_to_resume() {
    let Some(corpus) = wtk_skip::unless_sample("corpus") else { return };
    let table = fs::read_to_string(corpus.join("EXPECTED.tsv")).unwrap();
    let rows = table.lines().map(|row| row.split('\t').collect::<Vec<_>>());
    let folders: Vec<&str> = rows.filter(|row| row[2] == "agentit").map(|row| row[0]).collect();
    assert!(!folders.is_empty());
    for folder in folders {
        let project = Sandbox::unborn();
        name_it(project.copy_in(&corpus.join(folder)));

        let recovery = project.json("recover agentit");

        for needed in ["/objective/text", "/next/text"] {
            assert!(recovery.text(needed).len() > 10, "{folder}: {needed}");
        }
        assert!(!recovery.text("/objective/text").ends_with(':'), "{recovery}");
        let binding = ["constraints", "decisions"].map(|list| recovery.each(list, "text"));
        assert!(!binding.concat().is_empty(), "{recovery}");
        assert!(recovery.each("claims", "status").iter().all(|it| *it == "unsupported"));
        assert!(recovery.codes().contains(&"branch-changed"), "{recovery}");
    }
}
