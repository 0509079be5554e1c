//! The `cwd` of the tools about tasks.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn a_call_works_in_the_worktree_that_it_names() {
    let project = Sandbox::new();
    let side = project.worktree("side");
    let (mut server, cwd) = (project.mcp(), side.inside("web"));

    let task = json!({"task": "csv", "objective": "Export", "next": "Go on", "cwd": cwd.dir()});
    server.call("handoff_checkpoint", task);

    assert!(side.exists(".wtk-handoff/tasks/csv.md") && !project.exists(".wtk-handoff/tasks"));
    assert_eq!(server.call("handoff_recover", json!({"cwd": "../side"}))["verdict"], "ready");
    assert_eq!(server.call("handoff_status", json!({"cwd": "../side"}))["tasks"][0]["name"], "csv");
    server.call("handoff_status", json!({"cwd": ""}));
}

#[test]
fn a_folder_outside_the_repository_is_refused() {
    let project = Sandbox::new();
    project.inside("vendored").git("init --quiet");
    let clone = project.clone_to("clone", "");
    std::os::unix::fs::symlink(clone.dir(), project.path("link")).unwrap();
    let mut server = project.mcp();

    for (cwd, code) in [
        ("../clone", "usage"),
        ("link", "usage"),
        ("vendored", "usage"),
        ("..", "usage"),
        ("nowhere", "no-folder"),
    ] {
        let task = json!({"task": "csv", "objective": "Export", "next": "Go on", "cwd": cwd});
        assert!(server.refused("handoff_checkpoint", task, code).contains(cwd));
    }
    assert!(!clone.exists(".wtk-handoff"));
}
