//! Earlier choices, settled decisions, reviews and cleanup, on every route.

use serde_json::json;

use super::{STATE, filled};
use crate::sandbox::Sandbox;

/// A checkpointed task of each route.
fn on_every_route() -> [Sandbox; 5] {
    let planned = Sandbox::new();
    planned.add_plan("retry");
    let private = Sandbox::with_private_task();
    let projects = [Sandbox::lean(), Sandbox::modular(), planned, filled(), private];
    for project in &projects {
        project.ok("checkpoint --next Ship");
    }
    projects
}

#[test]
fn what_was_used_comes_back_as_a_choice_to_make_afresh() {
    let kinds = ["pack", "skill", "tool", "reference", "worker", "mcp"];
    for project in on_every_route() {
        project.ok(format!("checkpoint {}", kinds.map(|it| format!("--used {it}=x")).join(" ")));
        project.ok("checkpoint --next Rest --used skill=x --decision 'The user chose SQLite'");

        let recovery = project.recover().verdict("ready").has("/cleanup", json!([]));

        let reselect = recovery.at("/reselect").as_array().unwrap();
        let used: Vec<_> = reselect.iter().filter(|it| it["name"] == "x").cloned().collect();
        assert_eq!(used, kinds.map(|kind| json!({"kind": kind, "name": "x"})));
        let brief = project.ok("recover").says("not active now; choose afresh");
        brief.says("D1 The user chose SQLite");
    }
}

#[test]
fn the_states_own_selections_are_history_and_owe_nothing() {
    let recovery = filled().recover().has("/cleanup", json!([]));

    assert_eq!(recovery.each("reselect", "kind"), ["pack", "skill", "mcp"]);
    assert_eq!(recovery.each("reselect", "name"), ["backend", "tdd", "github"]);
}

#[test]
fn a_material_change_makes_the_review_stale_until_there_is_a_new_one() {
    let project = Sandbox::with_private_task();
    let approach = "--complexity bounded --risk low --topology direct";
    project.ok(format!("checkpoint {approach}"));
    project.recover().verdict("ready").has("/approach/complexity", "bounded");
    project.ok("checkpoint --review Clear");
    project.ok(format!("checkpoint {approach} --next Rest --limit 'No push' --used skill=tdd"));
    project.recover().verdict("ready").has("/approach/review", "Clear");

    for change in [
        "--complexity structural",
        "--risk 'data loss'",
        "--topology 'two writers'",
        "--decision 'Use SQLite'",
        "--drop D1 --because 'Too slow'",
    ] {
        project.ok(format!("checkpoint {change}"));
        project.ok("checkpoint --next Ship");

        let recovery = project.recover().verdict("stale").finds(&["review-stale"]);

        project.repair(&recovery, "review-stale");
        project.recover().verdict("ready");
    }
}

#[test]
fn a_change_in_the_states_own_fields_makes_the_review_stale() {
    for (old, new) in [("Risk: low", "Risk: high"), ("two retries", "five retries")] {
        let project = filled();
        project.ok("checkpoint --next Ship --review Clear");

        project.replace(STATE, old, new);

        project.recover().verdict("stale").finding("review-stale");
    }
}

#[test]
fn an_unknown_complexity_or_kind_is_refused_with_the_known_ones() {
    let project = Sandbox::with_private_task();

    project.refuses("checkpoint --complexity huge", 2, "usage").says("substantial");
    project.refuses("checkpoint --used plugin=x", 2, "unknown-kind").says("pack, skill");
}

#[test]
fn a_server_that_was_turned_on_is_owed_until_it_is_dropped_with_a_reason() {
    let project = Sandbox::with_private_task();
    project.write(".mcp.json", "{\"mcpServers\": {\"github\": {}}}\n").commit("Add a server");
    project.ok("checkpoint --enabled-mcp github");
    project.ok("checkpoint --next Ship");

    project.recover().verdict("ready").has("/cleanup", json!([{"id": "M1", "name": "github"}]));
    project.refuses("checkpoint --done", 4, "unfinished").says("M1 github");
    project.refuses("checkpoint --drop M1", 2, "missing-because");

    project.ok("checkpoint --drop M1 --because 'The host unloads it only at a restart'");

    project.recover().has("/cleanup", json!([]));
    project.ok("log").says("only at a restart");
    project.ok("checkpoint --done");
    project.assert_nothing_to_stage();
    assert_eq!(project.home().read_dir().unwrap().count(), 0);
}

#[test]
fn a_task_that_is_ended_all_the_same_still_names_what_it_owes() {
    let project = Sandbox::with_private_task();
    project.ok("checkpoint --enabled-mcp github");

    project.ok("checkpoint --done --because 'Out of time'").says("M1 github");

    project.ok("recover uploads").says("M1 Turn the MCP server github off");
}
