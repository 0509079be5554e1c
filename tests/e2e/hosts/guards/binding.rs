//! Which sessions a task's guards bind.

use serde_json::json;

use super::NO_PUSH;
use crate::sandbox::Sandbox;

fn as_session(project: &Sandbox, id: &str) -> Sandbox {
    project.with_env("CLAUDE_CODE_SESSION_ID", id)
}

#[test]
fn a_session_is_bound_by_what_it_wrote_or_else_by_all_unfinished_work() {
    let project = Sandbox::new();
    as_session(&project, "a").ok(format!("checkpoint one --objective O --next N {NO_PUSH}"));
    as_session(&project, "b").ok("checkpoint two --objective P --next N");
    let may_push = || ["a", "b", "new"].map(|id| project.session("claude", id).may_push());
    assert_eq!(may_push(), [false, true, false]);

    as_session(&project, "a").ok("checkpoint one --done");
    as_session(&project, "a").ok("checkpoint three --objective Q --next N");
    assert_eq!(may_push(), [false, true, true]);

    project.git("clean -qxdf");
    assert!(!project.session("claude", "a").may_push());
    project.ok("checkpoint one --drop L1 --because 'The user lifted it'");
    assert_eq!(may_push(), [true, true, true]);
}

#[test]
fn a_subagent_is_bound_as_its_parent_is() {
    let project = Sandbox::new();
    as_session(&project, "a").ok(format!("checkpoint one --objective O --next N {NO_PUSH}"));

    for host in ["claude", "codex"] {
        let session = project.session(host, "a");
        let event = session.before_tool(
            "Bash",
            &json!({ "command": "git push" }),
            json!({ "agent_id": "x" }),
        );
        assert!(session.asks(&event).is_some());
    }
}

#[test]
fn a_session_takes_its_guards_to_another_worktree_and_a_bystander_there_has_none() {
    let project = Sandbox::new();
    project.git("worktree add -q ../other -b other");
    let other = project.beside("other");
    let start = "checkpoint one --objective O --next N --guard 'edit:src/**'";
    as_session(&other, "a").ok(format!("{start} {NO_PUSH}"));

    assert!(!project.session("claude", "a").may_push());
    assert!(project.session("claude", "a").tries("rm src/a").is_some());
    assert!(project.session("claude", "b").may_push());
    assert!(!other.inside("src").session("claude", "b").may_push());
}

#[test]
fn a_packages_task_binds_from_the_root_and_its_globs_start_in_the_package() {
    let project = Sandbox::new();
    let package = project.inside("web");
    package.add_lean("login");
    package.ok(format!("checkpoint --next N {NO_PUSH} --guard 'edit:dist/**'"));
    let session = project.session("claude", "s");

    assert!(!session.may_push());
    assert!(session.tries("rm web/dist/a").is_some());
    assert_eq!(session.tries("rm dist/a"), None);
}

#[test]
fn a_project_with_nothing_of_ours_gets_no_file() {
    let project = Sandbox::new();
    let before = project.snapshot();

    assert!(project.session("claude", "s").may_push());

    before.assert_unchanged();
}

#[test]
fn a_cleaned_checkout_still_knows_each_sessions_own_task() {
    let project = Sandbox::new();
    as_session(&project, "a").ok(format!("checkpoint one --objective O --next N {NO_PUSH}"));
    as_session(&project, "b").ok("checkpoint two --objective P --next N");

    project.git("clean -qxdf");

    assert!(project.session("claude", "b").may_push());
    as_session(&project, "b").recover().has("/task/name", "two");
}

#[test]
fn a_subagent_in_a_worktree_is_bound_by_the_work_in_its_parents_checkout() {
    let project = Sandbox::new();
    project.ok(format!("checkpoint one --objective O --next N {NO_PUSH}"));
    let worktree = project.worktree("side").with_env("CLAUDE_PROJECT_DIR", project.dir());
    let call =
        json!({"tool_name": "Bash", "tool_input": {"command": "git push"}, "agent_id": "sub"});

    worktree
        .feed("hook claude", worktree.session("claude", "s").event("PreToolUse", call))
        .says("deny");
}
