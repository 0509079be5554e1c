//! The plans that no task follows.

use serde_json::json;

use super::{CHANGE, FEATURE, GSD, spec_kit};
use crate::sandbox::Sandbox;

#[test]
fn unfinished_plans_are_listed_with_a_command_and_none_is_chosen() {
    let project = spec_kit();
    project.add_change(CHANGE).add_change("openspec/changes/archive/2026-01-05-old");
    project.write(".kiro/specs/done/tasks.md", "- [x] 1. All\n").write(GSD, b"\0\0\0\0");
    let before = project.snapshot();

    let recovery =
        project.recover().verdict("empty").has("/plans/0/steps", json!({"total": 2, "ticked": 1}));

    assert_eq!(recovery.each("plans", "path"), [CHANGE, FEATURE]);
    project.ok("status").says(CHANGE);
    project
        .feed("hook claude", r#"{"hook_event_name": "SessionStart", "source": "compact"}"#)
        .never_says("retry");
    assert!(before.changed().iter().all(|path| path.starts_with(".git/")));

    let below = project.inside("specs");
    below.sh(below.recover().text("/plans/0/follow")).exits(0);
    assert_eq!(
        project.json("status").has("/tasks/0/name", "add-retry").each("plans", "path"),
        [FEATURE]
    );
}

#[test]
fn a_clone_shows_the_few_that_were_committed_last() {
    let project = Sandbox::new();
    for (year, name) in (2001..).zip(["g", "a", "f", "c", "e", "d", "b"]) {
        let dated = project.with_env("GIT_COMMITTER_DATE", format!("{year}-01-01T00:00:00Z"));
        dated.add_change(&format!("openspec/changes/{name}")).commit(name);
    }
    let clone = project.clone_to("clone", "");

    let listed = clone.recover();

    let names: String =
        listed.each("plans", "path").iter().map(|path| &path[path.len() - 1..]).collect();
    assert_eq!(names, "bdecfag");
    clone.run("recover").says("changes/f").never_says("changes/a").says("2 more");
}

#[test]
fn the_plan_that_its_workflow_calls_current_comes_first() {
    let project = spec_kit();
    project.sh("cp -r specs/001-retry specs/002-cap").exits(0);
    project.recover().has("/plans/0/path", "specs/002-cap").never_says("named_by");

    project.git("switch -c 001-retry-again");
    project
        .recover()
        .has("/plans/0/path", FEATURE)
        .has("/plans/0/named_by", "the branch 001-retry-again");
    project.write(".specify/feature.json", r#"{"feature_directory": "specs/002-cap"}"#);
    project.recover().has("/plans/0/path", "specs/002-cap");

    let project = Sandbox::new();
    project.write(GSD, "<task>\n").write(".planning/STATE.md", "Phase: 1 of 4 (Upload)\n");
    project.run("recover").says("It is the current one, says .planning/STATE.md");
}
