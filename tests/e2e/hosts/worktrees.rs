//! Sessions that work in several worktrees, and sessions that only stand by.

use super::assert_holds;
use crate::sandbox::{NEXT, Sandbox};

fn start(project: &Sandbox, session: &str, task: &str) -> Sandbox {
    let own = project.with_env("CLAUDE_CODE_SESSION_ID", session);
    own.ok(format!(
        "checkpoint {task} --objective O --next 'Go on with {task}' --limit 'No {task} on main'"
    )
    .as_str());
    own
}

#[test]
fn a_session_gets_its_own_task_wherever_the_host_stands() {
    let main = Sandbox::new();
    let tree = main.worktree("csv");
    start(&tree, "one", "csv");
    let root = tree.dir().to_str().unwrap();
    assert_holds(
        &main.session("claude", "one").compact(),
        &["Go on with csv", "No csv on main", root],
    );
    assert!(!main.exists(".wtk-handoff"));

    start(&main, "two", "release");
    let told = main.session("claude", "one").compact();
    assert!(told.contains("Go on with csv") && !told.contains("release"), "{told}");

    let one = main.with_env("CLAUDE_CODE_SESSION_ID", "one");
    one.recover().has("/task/name", "csv").has("/task/checkout", root);
    one.json("-C . recover").has("/task/name", "release");
    one.refuses("checkpoint --next Other", 5, "ambiguous").says(root);
}

#[test]
fn a_session_with_no_task_gets_a_whole_brief_only_on_that_tasks_branch() {
    let project = Sandbox::new();
    project.git("switch --quiet --create feature");
    start(&project, "one", "csv");
    assert_holds(
        &project.session("claude", "two").compact(),
        &["may or may not want continued", "Go on with csv"],
    );

    project.git("switch --quiet --create hotfix");
    for place in [&project, &project.worktree("beside")] {
        let told = place.session("claude", "two").compact();
        assert!(
            told.contains("csv") && !told.contains("Go on") && told.lines().count() == 1,
            "{told}"
        );
    }
}

#[test]
fn a_write_with_no_name_keeps_off_the_task_of_another_session() {
    let project = Sandbox::new();
    start(&project, "one", "csv");
    let finished = start(&project, "two", "login");
    finished.ok("checkpoint --done");
    finished.refuses("checkpoint --next Typo", 5, "ambiguous").has("/candidates/0/name", "csv");
    project.session("claude", "two").after_running("wtk-handoff checkpoint --next Typo");
    finished.refuses("approve --scope Push --source chat", 5, "ambiguous");

    let restarted = project.with_env("CLAUDE_CODE_SESSION_ID", "three");
    project.git("switch --quiet --create other");
    restarted.refuses("checkpoint --next Elsewhere", 5, "ambiguous");
    project.git("switch --quiet main");
    restarted.ok("checkpoint --next 'Go further'");
    finished.ok("checkpoint csv --next 'By name'");
}

#[test]
fn the_top_of_a_monorepo_tells_of_the_work_below() {
    let root = Sandbox::new();
    let api = root.inside("packages/api");
    api.add_code()
        .add_lean("api")
        .with_env("CLAUDE_CODE_SESSION_ID", "one")
        .ok("checkpoint --next Release");
    assert_holds(&root.session("claude", "one").compact(), &["Release", "the folder packages/api"]);
    assert_holds(
        &root.session("claude", "two").start("startup"),
        &["api in the folder packages/api"],
    );
}

#[test]
fn when_git_is_too_slow_the_record_comes_unchecked() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --limit 'No deploy' --ask Publish");
    let told = project.with_git_as("exec sleep 8").session("claude", "one").start("compact");
    assert_holds(&told, &["UNCHECKED", NEXT, "No deploy", "A1 pending"]);
    assert!(!told.contains("READY"), "{told}");
}

#[test]
fn a_session_whose_worktree_is_gone_does_not_take_up_anothers_task() {
    let main = Sandbox::new();
    start(&main, "one", "release");
    start(&main.worktree("csv"), "two", "csv");
    main.git("worktree remove ../csv");
    main.with_env("CLAUDE_CODE_SESSION_ID", "two").refuses("checkpoint --done", 5, "ambiguous");
    assert!(!main.session("claude", "two").compact().contains("Go on with release"));

    main.git("switch --quiet csv");
    assert_holds(&main.session("claude", "two").compact(), &["Go on with csv"]);
}
