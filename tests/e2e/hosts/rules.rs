//! The project's own rules, in a repository with a state file or with none.

use serde_json::json;

use super::assert_holds;
use crate::sandbox::Sandbox;

const RULE: &str = "checkpoint project --limit 'Never push' --guard 'git push'";

#[test]
fn rules_need_no_file_reach_every_brief_and_are_no_work() {
    let project = Sandbox::new();

    project.ok(RULE).says("private").never_says("EMPTY");

    assert_eq!(project.sh("git status --porcelain").stdout, "");
    let session = project.session("claude", "s");
    assert!(!session.may_push());
    project.run("recover").exits(5).says("Never push");
    project.json("recover project").verdict("empty").has("/limits/0/guards", json!(["git push"]));
    project.json("status").has("/tasks", json!([]));
    project.ok("audit --release");
    assert_holds(&session.start("startup"), &["Never push", "`git push`"]);
    session.appends([session.prompt("2100-01-01T00:00:00Z", "Add a retry")]);
    assert_holds(&session.compact(), &["Never push", "Add a retry"]);

    project.ok("checkpoint fix --objective O --next N");
    project.run("recover").exits(0).says("Never push");
    project.ok("checkpoint --done");
    project.run("recover fix").says("Never push");
    project.refuses("checkpoint project --next N", 2, "usage");
    project.refuses("checkpoint project --done", 2, "usage");
}

#[test]
fn every_worktree_has_the_private_rules_and_may_change_them() {
    let project = Sandbox::new();
    project.git("worktree add -q ../other -b other");
    let other = project.beside("other");
    assert!(other.session("codex", "s").may_push());

    project.ok(RULE);
    project.git("clean -qxdf");
    assert!(!other.session("codex", "s").may_push());
    other.json("checkpoint project --constraint 'Keep it small'").has("/added", json!(["K1"]));
    project.run("recover").says("Never push").says("Keep it small");

    other.ok("checkpoint project --drop L1 --because 'The user lifted it'");
    assert!(project.session("codex", "s").may_push());
    project.ok("log").says("Dropped L1").says("Denied");
}

#[test]
fn recording_a_rule_leaves_a_session_its_task() {
    let project = Sandbox::new();
    let agent = project.with_env("CLAUDE_CODE_SESSION_ID", "s");
    project.ok("checkpoint other --objective P --next M");
    agent.ok("checkpoint mine --objective O --next N");

    agent.ok(RULE);
    project.session("claude", "s").after_running(&format!("wtk-handoff {RULE}"));

    agent.recover().verdict("ready").has("/task/name", "mine");
}

#[test]
fn the_projects_request_is_granted_once_with_no_task_named() {
    let project = Sandbox::new();
    project.ok("checkpoint project --ask Push --guard 'git push'");
    let session = project.session("gemini", "s");
    assert!(!session.may_push());

    project.ok("approve --id A1 --source chat --once");

    assert_eq!([session.may_push(), session.may_push()], [true, false]);
}

#[test]
fn a_state_file_takes_the_rules_in_and_they_are_still_no_work() {
    let project = Sandbox::new();
    project.ok(RULE);
    project.write(".specs/STATE.md", "# State\n");
    project.run("recover").exits(5).says("Never push");

    project.ok("checkpoint project --constraint 'Keep it small'");

    assert_holds(&project.read(".specs/STATE.md"), &["Never push", "Keep it small"]);
    project.run("recover").exits(5).says("Never push");
    assert!(!project.session("claude", "s").may_push());
}

#[test]
fn a_package_has_the_rules_of_the_root_and_keeps_its_own() {
    let project = Sandbox::new();
    let package = project.inside("web");
    package.add_lean("login");
    project.ok(RULE);
    package.ok("checkpoint project --limit 'No release' --guard 'npm publish'");

    package.run("recover").says("Never push").says("No release");
    assert!(!package.session("claude", "s").may_push());
    assert!(package.session("claude", "s").tries("npm publish").is_some());
    assert_eq!(project.session("claude", "s").tries("npm publish"), None);
}

#[test]
fn a_drop_with_no_name_says_how_to_reach_the_projects_rule() {
    let project = Sandbox::new();
    project.ok(RULE);
    project.run("checkpoint --drop L1 --because Lifted").exits(5).says("`project`");
    project.ok("checkpoint fix --objective O --next N --limit 'No deploy'");

    project.ok("checkpoint --drop L1 --because Lifted").says("checkpoint project --drop L1");

    assert!(!project.session("claude", "s").may_push());
}
